"""The catalog's rows: what each page shows, completed by what can be inferred."""

from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from indexes.traits.inference import Inferred, Page, infer_traits
from kb_build.parts import Part
from kb_build.tables import Tables
from kb_build.traits.links import LinkEvidence
from kb_build.traits.type_nouns import choose_nouns
from textcore.executors import Executor
from textcore.garbage import cycles_ignored

COLUMNS = (
    *("id", "title", "page_id", "qid", "description", "gender", "number", "types", "is_name"),
    *Inferred._fields,
)
_CATALOG = """
    SELECT entity, pages.title, page_id, qid, coalesce(description, '') AS description, gender,
        number, coalesce(types, '') AS types
    FROM entities JOIN pages USING (page) ORDER BY entity
"""
_BATCH = 4000


class _Batch(NamedTuple):
    rows: list[tuple]
    is_name: list[bool]
    link_scores: NDArray
    link_nouns: list[list[str]]


def catalog_rows(
    tables: Tables,
    parts: list[Part],
    is_name: NDArray[np.bool_],
    executor: Executor,
    *,
    is_english: bool,
) -> Iterator[tuple]:
    """Rows of `COLUMNS`. Only English pages have traits."""
    tables.save("catalog", _CATALOG)
    links = LinkEvidence(tables, parts, executor) if is_english else None
    rows = tables.rows("SELECT * EXCLUDE (file_row_number) FROM catalog")
    if not links:
        named = zip(rows, is_name.tolist(), strict=True)
        return ((*row, is_named, "other", None) for row, is_named in named)
    return chain.from_iterable(executor.map(_complete, _batches(rows, is_name, links)))


def _batches(
    rows: Iterator[tuple], is_name: NDArray[np.bool_], links: LinkEvidence
) -> Iterator[_Batch]:
    for first in range(0, len(is_name), _BATCH):
        batch = list(islice(rows, _BATCH))
        ids = slice(first, first + len(batch))
        yield _Batch(batch, is_name[ids].tolist(), links.scores(ids), links.nouns(ids))


@cycles_ignored()
def _complete(batch: _Batch) -> list[tuple]:
    pages = [
        Page(title, description, types.split(), is_name, gender)
        for (_, title, _, _, description, gender, _, types), is_name in zip(
            batch.rows, batch.is_name, strict=True
        )
    ]
    inferred, completed = infer_traits(pages, batch.link_scores), []
    for row, page, traits, nouns in zip(batch.rows, pages, inferred, batch.link_nouns, strict=True):
        types = " ".join(choose_nouns(page, traits.category, nouns))
        number = "singular" if traits.category == "person" else row[-2]
        completed.append((*row[:-2], number, types, page.is_name, *traits))
    return completed
