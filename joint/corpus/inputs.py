"""Reads documents from files, folders and standard input, one at a time."""

import io
import json
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from copy import copy
from dataclasses import dataclass
from pathlib import Path
from typing import cast

from textcore.errors import CoreflinkError
from textcore.files import content_suffix, open_text

STANDARD_INPUT = Path("-")

# JSON may spell one character as two \uXXXX escapes.
_LONGEST_ESCAPE = 12


@dataclass(frozen=True)
class Record:
    id: str | int | None
    text: str


class Corpus:
    """The records of some inputs, in order. A bad one goes to `report` and is skipped."""

    def __init__(
        self,
        *,
        paths: list[Path],
        max_characters: int,
        report: Callable[[str], None],
        all_jsonl: bool = False,
        output: Path | None = None,
    ) -> None:
        self.paths = paths
        self.max_characters = max_characters
        self.all_jsonl = all_jsonl
        self.skipped = 0
        self._report = report
        self._output = output.resolve() if output else None
        for path in paths:
            if path != STANDARD_INPUT and not path.exists():
                raise CoreflinkError(f"no such file: {path} (to annotate a string, use --text)")
            if path.resolve() == self._output:
                raise CoreflinkError(f"--output would overwrite the input {path}")
            if path.is_dir() and next(self._files_under(path), None) is None:
                raise CoreflinkError(f"the folder {path} holds no files")

    def __iter__(self) -> Iterator[Record]:
        for path in self.paths:
            for file in self._files_under(path) if path.is_dir() else [path]:
                try:
                    yield from self._read(file)
                except CoreflinkError as error:
                    self._skip(str(error))

    def count(self) -> int | None:
        """How many good records there are; None for a pipe, which can be read only once."""
        if not all(path.is_file() or path.is_dir() for path in self.paths):
            return None
        silent = copy(self)
        silent._report = lambda reason: None
        return sum(1 for _ in silent)

    def _skip(self, reason: str) -> None:
        self.skipped += 1
        self._report(reason)

    def _files_under(self, folder: Path) -> Iterator[Path]:
        def unreadable(error: OSError) -> None:
            self._skip(f"cannot read {error.filename}: {error.strerror}")

        for parent, folders, names in os.walk(folder, onerror=unreadable):
            folders[:] = sorted(name for name in folders if not name.startswith("."))
            files = (Path(parent, name) for name in sorted(names) if not name.startswith("."))
            yield from (file for file in files if file.resolve() != self._output)

    def _read(self, path: Path) -> Iterator[Record]:
        is_piped = path == STANDARD_INPUT
        name = "standard input" if is_piped else str(path)
        with nullcontext(sys.stdin) if is_piped else open_text(path) as opened:
            stream = cast(io.TextIOWrapper, opened)
            # Bad bytes are found later, so that they cost one record and not the whole file.
            stream.reconfigure(encoding="utf-8-sig", errors="surrogateescape", newline="")
            if self.all_jsonl or content_suffix(path) in (".jsonl", ".ndjson"):
                yield from self._read_lines(stream, name)
            else:
                text = stream.read(self.max_characters + 1)
                if _is_binary(text):
                    raise _not_utf8(name)
                check_text(text, name, self.max_characters)
                yield Record(None if is_piped else name, text)

    def _read_lines(self, stream: io.TextIOWrapper, name: str) -> Iterator[Record]:
        limit = _LONGEST_ESCAPE * self.max_characters + 1024
        for number, line in enumerate(iter(lambda: stream.readline(limit), ""), 1):
            if number == 1 and _is_binary(line):
                raise _not_utf8(name)
            if number == 1 and re.match(r"\s*\[\s*(\{|$)", line):
                raise CoreflinkError(f"{name} is a JSON array; write one object a line instead")
            if len(line) == limit:
                while line and not line.endswith(("\n", "\r")):
                    line = stream.readline(limit)
                self._skip(f"{name}:{number}: the line is longer than {limit:,} characters")
            elif line.strip():
                try:
                    yield self._parse(line, f"{name}:{number}")
                except CoreflinkError as error:
                    self._skip(str(error))

    def _parse(self, line: str, place: str) -> Record:
        try:
            # Files joined by `cat` keep their byte-order marks.
            fields = json.loads(line.removeprefix("\ufeff"))
        except (ValueError, RecursionError) as error:
            raise CoreflinkError(f"{place}: not JSON ({getattr(error, 'msg', error)})") from None
        if not isinstance(fields, dict) or not isinstance(fields.get("text"), str):
            raise CoreflinkError(f'{place}: expected one object a line, whose "text" is a string')
        identifier = fields.get("id")
        if identifier is not None and type(identifier) not in (str, int):
            raise CoreflinkError(f'{place}: "id" must be a string or a whole number')
        check_text(fields["text"], place, self.max_characters)
        if isinstance(identifier, str):
            check_text(identifier, place, self.max_characters)
        return Record(place if identifier is None else identifier, fields["text"])


def check_text(text: str, place: str, max_characters: int) -> None:
    """Refuse a text that is too long, or that came from bytes other than UTF-8 text."""
    try:
        text.encode()
    except UnicodeEncodeError:
        raise _not_utf8(place) from None
    if len(text) > max_characters:
        raise CoreflinkError(
            f"{place} is longer than {max_characters:,} characters; split it into documents"
        )


def _is_binary(text: str) -> bool:
    """UTF-16 and archives can be valid UTF-8, but are full of NULs."""
    return text.count("\0") > max(1, len(text) // 10)


def _not_utf8(place: str) -> CoreflinkError:
    return CoreflinkError(f"{place} is not UTF-8 text; save it as UTF-8")
