"""Reading the user's own entities from CSV or JSONL."""

import csv
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from indexes.additions import Addition
from indexes.catalog import Gender
from indexes.phrases import normalise
from textcore.errors import CoreflinkError
from textcore.files import content_suffix, open_text, read_jsonl

_FIELDS = {
    name: name for name in ("title", "description", "aliases", "id", "url", "gender", "type")
}
_FIELDS |= {"alias": "aliases", "types": "type", "qid": "id"}
_GENDERS: dict[str, Gender | None] = {
    "male": "male",
    "m": "male",
    "female": "female",
    "f": "female",
}
_GENDERS |= dict.fromkeys(["", "none", "unknown", "neuter", "other", "non-binary", "nonbinary"])
_HEADER_SEARCH_ROWS = 20
_NOT_TEXT = re.compile(r"[\x00-\x1f\x7f\ud800-\udfff]")


class EntityFile:
    """The rows of a file, all checked, and the names of the columns that were not used."""

    def __init__(self, path: Path) -> None:
        self.ignored_columns: set[str] = set()
        is_json = content_suffix(path) in (".jsonl", ".ndjson", ".json")
        rows: dict[str, tuple[int, Addition]] = {}
        for line, record in read_jsonl(path) if is_json else _read_csv(path):
            try:
                row = self._addition(record)
            except ValueError as error:
                raise CoreflinkError(f"{path}:{line}: {error}") from None
            first_line, first = rows.setdefault(row.title, (line, row))
            if first != row:
                raise CoreflinkError(
                    f"{path}:{line}: {row.title!r} is also the title on line {first_line}; "
                    "tell them apart with a qualifier, as in 'Ann Lee (sales)'"
                )
        self.rows = [row for _, row in rows.values()]
        if not self.rows:
            raise CoreflinkError(f"{path} holds no entities")
        sizes = normalise(list(rows)).pieces
        for (line, row), size in zip(rows.values(), sizes, strict=True):
            if not size:
                raise CoreflinkError(f"{path}:{line}: {row.title!r} has no letter or digit")

    def _addition(self, record: dict[str, Any]) -> Addition:
        fields = {}
        for name, value in record.items():
            if field := _FIELDS.get(name.strip().lower()):
                fields[field] = value
            elif value:
                self.ignored_columns.add(name or "(no name)")
        if not (title := _text(fields.get("title"), "title")):
            raise ValueError("the row has no title")
        if (gender := _text(fields.get("gender"), "gender").lower()) not in _GENDERS:
            raise ValueError(f"the gender is {gender!r}; write male, female or nothing")
        url = _text(fields.get("url"), "url")
        if url and not re.match(r"https?://\S+$", url, re.IGNORECASE):
            raise ValueError(f"the url {url!r} must start with http:// or https://, with no spaces")
        # Coreference compares head nouns, so "software company" counts as "company".
        types = [phrase.lower().split()[-1] for phrase in _texts(fields.get("type"), "type")]
        return Addition(
            title=title,
            description=_text(fields.get("description"), "description"),
            aliases=_texts(fields.get("aliases"), "aliases"),
            id=_text(fields.get("id"), "id") or None,
            url=url or None,
            gender=_GENDERS[gender],
            types=list(dict.fromkeys([*types, "person"] if _GENDERS[gender] else types)),
        )


def _text(value: Any, field: str) -> str:
    if isinstance(value, list | dict | bool):
        raise ValueError(f"the {field} must be text")
    text = "" if value is None else " ".join(str(value).split())
    if found := _NOT_TEXT.search(text):
        raise ValueError(f"the {field} holds U+{ord(found[0]):04X}, which is not text; remove it")
    return text


def _texts(value: Any, field: str) -> list[str]:
    """A JSON list, or one string with | or ; or line breaks between its items."""
    items = re.split(r"[|;\n]", value) if isinstance(value, str) else value
    texts = (_text(item, field) for item in (items if isinstance(items, list) else [items]))
    return list(dict.fromkeys(filter(None, texts)))


def _read_csv(path: Path) -> Iterator[tuple[int, dict[str, str]]]:
    with open_text(path) as stream:
        lines = stream.readlines()
    skipped, delimiter = _find_header(path, lines)
    reader = csv.reader(lines[skipped:], delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        header = next(reader)
        for cells in reader:
            line = skipped + reader.line_num
            if any(map(str.strip, cells[len(header) :])):
                raise CoreflinkError(
                    f"{path}:{line}: more cells than the header has; put quotes around a cell "
                    f"that holds {delimiter!r}"
                )
            if any(map(str.strip, cells)) and cells != header:
                yield line, dict(zip(header, cells, strict=False))
    except csv.Error as error:
        raise CoreflinkError(f"{path}:{skipped + reader.line_num}: not CSV ({error})") from None


def _find_header(path: Path, lines: list[str]) -> tuple[int, str]:
    """The first line with a `title` cell, and the delimiter that gives it one."""
    for number, line in enumerate(lines[:_HEADER_SEARCH_ROWS]):
        for delimiter in ",;\t|":
            if "title" in (cell.strip().strip('"').lower() for cell in line.split(delimiter)):
                return number, delimiter
    raise CoreflinkError(f"{path} needs a header row such as: title,description,aliases")
