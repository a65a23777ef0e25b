"""What the sentences that link to an entity tell of it, where its own page leaves doubt."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from indexes.traits.classifier import OUTPUTS, pool_contexts, score_features
from indexes.traits.features import Context, context_features
from kb_build.parts import Part
from kb_build.tables import Tables
from textcore.executors import Executor
from textcore.garbage import cycles_ignored

MAX_CONTEXTS = 6

_SAMPLE = f"""
    SELECT resolved.page, start, stop, entity
    FROM resolved
    JOIN (SELECT page AS destination, entity FROM entities JOIN pages USING (page)
          WHERE in_doubt IS NOT false) USING (destination)
    WHERE in_prose
    QUALIFY row_number() OVER (PARTITION BY entity ORDER BY resolved.page, start) <= {MAX_CONTEXTS}
    ORDER BY resolved.page, start
"""


class LinkEvidence:
    """The classifier's scores for the first few links to each entity in doubt, and their nouns."""

    def __init__(self, tables: Tables, parts: list[Part], executor: Executor) -> None:
        count = tables.count("entities")
        self._sums = np.zeros((count, OUTPUTS), np.float32)
        self._counts = np.zeros(count, np.int8)
        self._nouns: dict[int, list[str]] = defaultdict(list)
        for entities, scores, nouns in executor.map(_read_links, _sample_links(tables, parts)):
            np.add.at(self._sums, entities, scores)
            np.add.at(self._counts, entities, 1)
            for entity, noun in nouns:
                self._nouns[entity].append(noun)

    def scores(self, ids: slice) -> NDArray:
        return pool_contexts(self._sums[ids], self._counts[ids].astype(np.float32))

    def nouns(self, ids: slice) -> list[list[str]]:
        """Each entity's, the commonest first."""
        return [
            sorted(dict.fromkeys(nouns), key=nouns.count, reverse=True) if nouns else []
            for nouns in map(self._nouns.get, range(ids.start, ids.stop))
        ]


def _sample_links(tables: Tables, parts: list[Part]) -> Iterator[tuple[Part, dict[str, NDArray]]]:
    tables.save("contexts", _SAMPLE)
    query = "SELECT page, start, stop, entity FROM contexts WHERE page BETWEEN {} AND {}"
    for part in parts:
        links = tables.arrays(query.format(part.pages.start, part.pages.stop - 1))
        if len(links["page"]):
            yield part, links


@cycles_ignored()
def _read_links(
    task: tuple[Part, dict[str, NDArray]],
) -> tuple[NDArray, NDArray, list[tuple[int, str]]]:
    """The links' entities, their contexts' scores, and the nouns that describe an entity."""
    part, links = task
    texts = part.read_texts()
    pages, starts, stops, entities = (column.tolist() for column in links.values())
    contexts = list(map(Context.around, map(texts.__getitem__, pages), starts, stops))
    owned = zip(entities, contexts, strict=True)
    nouns = [(entity, noun) for entity, context in owned for noun in context.nouns]
    return links["entity"], score_features(list(map(context_features, contexts))), nouns
