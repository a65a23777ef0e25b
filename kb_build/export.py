"""The articles as JSONL: plain text with the spans and titles of its links."""

import json
from collections import defaultdict
from pathlib import Path

from kb_build.parts import Part
from kb_build.tables import Tables
from textcore.files import OPENERS, atomic_path

_MENTIONS = """
    SELECT resolved.page, start, stop, title
    FROM resolved JOIN entities ON entities.page = resolved.destination
    WHERE in_prose AND start < stop AND resolved.page BETWEEN {} AND {}
    ORDER BY resolved.page, start
"""
_TITLES = """
    SELECT page, page_id, title FROM titles JOIN entities USING (page)
    WHERE page BETWEEN {} AND {} ORDER BY page
"""


def export_articles(tables: Tables, parts: list[Part], path: Path) -> None:
    """Every entity's page that has a link in its prose, in the dump's order."""
    tables.use("titles", "resolved", "entities")
    opener = OPENERS.get(path.suffix.lower(), open)
    with atomic_path(path) as scratch, opener(scratch, "wt", encoding="utf-8") as file:
        for texts in filter(None, map(Part.read_texts, parts)):
            bounds = min(texts), max(texts)
            mentions = defaultdict(list)
            for page, start, end, title in tables.rows(_MENTIONS.format(*bounds)):
                mentions[page].append({"start": start, "end": end, "title": title})
            for page, page_id, title in tables.rows(_TITLES.format(*bounds)):
                if page in texts:
                    record = {"id": page_id, "title": title, "text": texts[page]}
                    record["mentions"] = mentions[page]
                    file.write(json.dumps(record, ensure_ascii=False) + "\n")
