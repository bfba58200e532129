"""The file that `--out` names."""

from __future__ import annotations

import os
from typing import BinaryIO

from collab.errors import CollabError
from collab.files import made_private
from collab.folders import contains, folder_key
from collab.i18n import _
from collab.places import Places


def open_chosen(places: Places, typed: str) -> BinaryIO:
    path = os.path.abspath(os.path.expanduser(typed))
    if contains(folder_key(places.bus), folder_key(os.path.dirname(os.path.realpath(path)))):
        raise CollabError(_("{file} is among collabd's own files. Choose another folder.", file=path))
    try:
        return open(path, "wb", opener=made_private)
    except OSError as error:
        raise CollabError(_("{file} cannot be written: {error}", file=path, error=error.strerror)) from None
