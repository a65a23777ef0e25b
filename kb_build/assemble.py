"""Stage 5: write the anchors, the senses and the catalog in the form that readers open."""

from collections.abc import Iterable, Iterator
from hashlib import sha256
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from indexes.anchors import ANCHOR, ANCHORS_FILE, KEYS_FILE, NAME, SENSE, SENSES_FILE
from indexes.arrays import open_array, write_array
from indexes.catalog import CATALOG_FILE, write_catalog
from kb_build.parts import Part
from kb_build.site import Site
from kb_build.tables import Tables
from kb_build.traits.completion import COLUMNS, catalog_rows
from textcore.executors import Executor
from textcore.garbage import cycles_ignored

_NAME_EVIDENCE = """
    SELECT entities.short_key, coalesce(name_votes, 0) + coalesce(link_votes, 0) AS votes,
        looks_like_name IS true AS certain, looks_like_name IS false AS unlikely
    FROM entities JOIN pages USING (page)
    LEFT JOIN (SELECT destination AS page, sum(2 * capitalised::INTEGER - 1)::BIGINT AS link_votes
               FROM resolved WHERE mid_sentence GROUP BY 1) USING (page)
    ORDER BY entity
"""


@cycles_ignored()
def assemble(
    tables: Tables, parts: list[Part], counts: NDArray, site: Site, executor: Executor, out: Path
) -> None:
    tables.use("resolved", "entities", "redirects", "senses", "anchors")
    evidence = tables.arrays(_NAME_EVIDENCE)
    rows = open_array(out / KEYS_FILE).searchsorted(evidence["short_key"])
    is_name = judge_names(evidence, counts.take(rows, mode="clip"))
    write_array(out / ANCHORS_FILE, ANCHOR, len(counts), _anchors(tables, counts))
    write_array(out / SENSES_FILE, SENSE, tables.count("senses"), _senses(tables, is_name))
    entities = catalog_rows(tables, parts, is_name, executor, is_english=site.is_english)
    redirects = tables.rows("SELECT title, entity FROM redirects")
    write_catalog(out / CATALOG_FILE, COLUMNS, entities, redirects)


def count_contents(tables: Tables) -> dict[str, int]:
    tables.use("titles", "edges", "inlinks", "entities", "redirects", "senses", "anchors")
    sources = {
        "entities": "entities",
        "entities_with_qid": "entities WHERE qid IS NOT NULL",
        "redirects": "redirects",
        "disambiguation_pages": "titles WHERE kind = 'disambiguation'",
        "set_index_pages": "titles WHERE kind = 'set index'",
        "list_pages": "titles WHERE kind = 'list'",
        "linking_pages": "(SELECT DISTINCT page FROM edges)",
        "links": "links",
        "inlinks": "inlinks",
        "anchors": "anchors",
        "senses": "senses",
    }
    return {name: tables.count(source) for name, source in sources.items()}


def fingerprint_titles(titles: Iterable[str]) -> str:
    digest = sha256()
    for title in titles:
        digest.update(f"{title}\n".encode())
    return digest.hexdigest()[:16]


def judge_names(evidence: dict[str, NDArray], uses: NDArray) -> NDArray[np.bool_]:
    """By the capitals of its links and own page; failing those, of its title's `uses` in prose."""
    in_prose = 2 * uses["capitalised"] >= uses["mid_sentence"]
    votes = evidence["votes"]
    return evidence["certain"] | np.where(votes, votes > 0, in_prose & ~evidence["unlikely"])


def _anchors(tables: Tables, counts: NDArray) -> Iterator[NDArray]:
    done = senses = 0
    for batch in tables.batches("anchors"):
        records = _records(ANCHOR, batch)
        for name in counts.dtype.names or ():
            records[name] = counts[name][done : done + len(records)]
        # A link text with a bracket in it is linked, yet never found as a phrase.
        records["pages_containing"] = np.maximum(
            records["pages_containing"], batch["pages_linking"]
        )
        records["first_sense"] = senses + np.cumsum(batch["senses"]) - batch["senses"]
        done, senses = done + len(records), senses + batch["senses"].sum()
        yield records


def _senses(tables: Tables, is_name: NDArray[np.bool_]) -> Iterator[NDArray]:
    for batch in tables.batches("senses"):
        records = _records(SENSE, batch)
        records["flags"][is_name[batch["entity"]]] |= NAME
        yield records


def _records(dtype: np.dtype, columns: dict[str, NDArray]) -> NDArray:
    records = np.zeros(len(columns["key"]), dtype)
    for name in columns.keys() & set(dtype.names or ()):
        records[name] = columns[name]
    return records
