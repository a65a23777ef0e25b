"""Writes results to standard output or a file, and picks up a file that was left unfinished."""

import io
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from joint.corpus.inputs import Record
from textcore.errors import CoreflinkError
from textcore.files import OPENERS, atomic_path

# A file name that is not UTF-8 becomes an escape in the document's id.
_TEXT_MODE = {"encoding": "utf-8", "errors": "backslashreplace", "newline": ""}
_LINE_OPENING = b'{"id": '


def is_resumable(path: Path | None, format_name: str) -> bool:
    return path is not None and format_name == "jsonl" and path.suffix.lower() not in OPENERS


@contextmanager
def open_output(
    path: Path | None, format_name: str, *, append: bool, stdout: IO[str]
) -> Iterator[IO[str]]:
    """Plain JSONL grows line by line, so that it can be resumed; other files appear when whole."""
    if path is None:
        if isinstance(stdout, io.TextIOWrapper):
            stdout.reconfigure(**_TEXT_MODE)  # type: ignore[arg-type]
        yield stdout
        return
    opener = OPENERS.get(path.suffix.lower(), open)
    is_device = path.exists() and not path.is_file()
    if is_device or is_resumable(path, format_name):
        path.parent.mkdir(parents=True, exist_ok=True)
        with opener(path, "at" if append else "wt", **_TEXT_MODE) as stream:
            yield stream
    else:
        with atomic_path(path.resolve()) as scratch, opener(scratch, "wt", **_TEXT_MODE) as stream:
            yield stream


def skip_finished(path: Path, records: Iterator[Record]) -> int:
    """Take from `records` those that `path` holds, cut off its half line, and count them."""
    if not path.is_file():
        return 0
    finished = size = 0
    with path.open("rb") as stream:
        for line in stream:
            if not line.endswith(b"\n") and _LINE_OPENING.startswith(line[: len(_LINE_OPENING)]):
                break
            written = _record_of(line)
            if written is None or written != next(records, None):
                raise CoreflinkError(
                    f"cannot resume: {path}:{finished + 1} was not written from these inputs; "
                    "leave out --resume to start again"
                )
            finished += 1
            size += len(line)
    os.truncate(path, size)
    return finished


def _record_of(line: bytes) -> Record | None:
    try:
        fields = json.loads(line)
        return Record(fields["id"], fields["text"]) if "entities" in fields else None
    except (ValueError, KeyError, TypeError):
        return None
