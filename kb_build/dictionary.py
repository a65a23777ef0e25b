"""Stage 3: gather link texts, titles and redirects into anchors and their senses."""

from itertools import pairwise
from pathlib import Path

import numpy as np

from indexes.anchors import KEYS_FILE, REDIRECT, SHORT_TITLE, TITLE, prior_links
from indexes.arrays import write_array
from kb_build.dump import DumpError
from kb_build.tables import Tables

LINKS_AT_ONCE = 32_000_000
"""The senses of this many links can be counted and sorted within DuckDB's memory limit."""

_REDIRECTS = """
    SELECT pages.title, entity, key, punctuation
    FROM pages
    SEMI JOIN (SELECT page FROM titles WHERE kind = 'redirect') USING (page)
    JOIN destinations ON destinations.target = pages.title_hash
    JOIN (SELECT page AS destination, entity FROM entities) USING (destination)
    ORDER BY pages.title
"""
_PRIORS = prior_links(np.arange((TITLE | REDIRECT | SHORT_TITLE) + 1)).tolist()
_SENSES = f"""
    WITH named AS (
        SELECT entity, key, punctuation, pages.short_key, short_punctuation
        FROM entities JOIN pages USING (page))
    SELECT key, entity, sum(links)::UINTEGER AS links, sum(lower_links)::UINTEGER AS lower_links,
        bit_or(flags) AS flags, bit_or(punctuation) AS punctuation
    FROM (
        SELECT key, entity, 1 AS links, (NOT capitalised)::INTEGER AS lower_links, 0 AS flags,
            punctuation
        FROM resolved JOIN (SELECT page AS destination, entity FROM entities) USING (destination)
        UNION ALL SELECT key, entity, 0, 0, {TITLE}, punctuation FROM named
        UNION ALL SELECT key, entity, 0, 0, {REDIRECT}, punctuation FROM redirects
        UNION ALL SELECT short_key, entity, 0, 0, {SHORT_TITLE}, short_punctuation FROM named
            WHERE short_key != key
    ) AS named_senses
    WHERE key BETWEEN {{least}} AND {{greatest}}
    GROUP BY key, entity
    ORDER BY key, sum(named_senses.links) + {_PRIORS}[bit_or(named_senses.flags) + 1] DESC, entity
"""
_LINKED = """
    SELECT key, count(*) FILTER (in_prose) AS pages_linking, sum(missing) AS missing_links
    FROM (SELECT key, bool_or(in_prose) AS in_prose, count(*) - count(destination) AS missing
          FROM resolved GROUP BY key, page)
    GROUP BY key
"""
_ANCHORS = """
    SELECT key, senses, punctuation, coalesce(pages_linking, 0)::UINTEGER AS pages_linking,
        coalesce(missing_links, 0)::UINTEGER AS missing_links
    FROM (SELECT key, count(*) AS senses, bit_or(punctuation) AS punctuation
          FROM senses GROUP BY key)
    LEFT JOIN linked USING (key)
    ORDER BY key
"""


def collect_anchors(tables: Tables, out: Path) -> None:
    tables.use("titles", "destinations", "resolved", "entities")
    tables.save("redirects", _REDIRECTS)
    count_senses(tables)
    tables.save("linked", _LINKED)
    tables.save("anchors", _ANCHORS)
    if not (count := tables.count("anchors")):
        raise DumpError("no title or link in the dump has a letter or a digit")
    write_array(out / KEYS_FILE, "<u8", count, (rows["key"] for rows in tables.batches("anchors")))


def count_senses(tables: Tables) -> None:
    """Keys are hashes, so equal ranges of them share the work evenly. The key 0 is no phrase."""
    ranges = tables.count("resolved") // LINKS_AT_ONCE + 1
    bounds = [(2**64 - 1) * each // ranges for each in range(ranges + 1)]
    queries = [_SENSES.format(least=low + 1, greatest=high) for low, high in pairwise(bounds)]
    tables.save("senses", *queries)
