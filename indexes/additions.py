"""The user's own entities, kept as rows of JSON beside the tables that a build writes."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path

from filelock import FileLock

from indexes.catalog import Gender
from textcore.errors import CoreflinkError
from textcore.files import atomic_path, read_jsonl

ADDITIONS_FILE = "added.jsonl"


@dataclass(frozen=True, kw_only=True)
class Addition:
    title: str
    description: str = ""
    aliases: list[str]
    id: str | None = None
    url: str | None = None
    gender: Gender | None = None
    types: list[str]


def read_additions(folder: Path) -> list[Addition]:
    path = folder / ADDITIONS_FILE
    try:
        return [Addition(**record) for _, record in read_jsonl(path)] if path.exists() else []
    except TypeError:
        raise CoreflinkError(f"{path} is damaged; delete it and run `kb add` again") from None


def save_additions(folder: Path, additions: Iterable[Addition]) -> None:
    """Add the rows. One with a title that was added before replaces it, and keeps its id."""
    with FileLock(folder / f".{ADDITIONS_FILE}.lock"):
        rows = {row.title: row for row in [*read_additions(folder), *additions]}
        lines = (json.dumps(asdict(row), ensure_ascii=False) + "\n" for row in rows.values())
        with atomic_path(folder / ADDITIONS_FILE) as path:
            path.write_text("".join(lines), encoding="utf-8")
