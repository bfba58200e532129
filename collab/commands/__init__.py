"""One module per verb. Only this package prints.

A command module has a `SUMMARY`, `EXAMPLES` and `run(args)`, which returns an exit code or None. It may
have `arguments(parser)`, and `bus_only(args)`, which says that this call only reads or writes the bus, so
that an agent may make it with no permission prompt. An option that names a file to read is `args.file`.
Modules whose names start with an underscore are shared by the verbs.
"""


def always(_args: object) -> bool:
    return True
