"""A process of collabd, from start to exit. Most of its short life goes on imports."""

import gc
import os
import sys

# What libraries import if they can, for features that we never use. Each expects the import to fail.
_EXTRAS = {
    # A tenth of `status`.
    "typing_extensions": "msgspec",
    # Its command line, with click and rich: a tenth of a lingering tick's memory.
    "httpx._main": "httpx",
    "anyio": "httpcore",
    "trio": "httpcore",
}


class _WithoutExtras:
    """Hides an extra only while its library is being imported, so that any other can still have it."""

    @staticmethod
    def find_spec(name: str, *_where: object) -> None:
        library = sys.modules.get(_EXTRAS.get(name, ""))
        if library and getattr(library.__spec__, "_initializing", False):
            raise ModuleNotFoundError(name, name=name)


def lighten_imports() -> None:
    # Imports make many objects and no garbage.
    gc.set_threshold(100_000)
    sys.meta_path.insert(0, _WithoutExtras)


def main() -> None:
    lighten_imports()
    from collab import cli

    # Every commit is on disk and every print is flushed, so there is nothing to gain by taking modules apart.
    os._exit(cli.main())


if __name__ == "__main__":
    main()
