"""Writes a file so that a reader, or a full disk, leaves the old one or the new one, whole."""

import os
import shutil
from pathlib import Path
from uuid import uuid4


def replace(path: str | os.PathLike[str], contents: bytes) -> None:
    if os.path.exists(path) and not os.path.isfile(path):  # A device or a pipe is written to, never replaced.
        Path(path).write_bytes(contents)
        return
    target = Path(path).resolve()
    draft = target.with_name(f".planlib-{uuid4().hex}")
    try:
        with draft.open("xb") as file:
            file.write(contents)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None
    finally:
        draft.unlink(missing_ok=True)
