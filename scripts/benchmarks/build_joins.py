"""The builder's largest queries on synthetic tables of English Wikipedia's size.

They run under the real memory limit, on two threads. Links go to pages by a power law, and three
in ten have a text of their own, which gives about 30 million senses.
"""

import resource
from functools import partial
from pathlib import Path

from benchmarks._reference import cpu_seconds
from kb_build import dictionary, resolve
from kb_build.tables import open_tables
from kb_build.traits import completion, links

ARTICLES, REDIRECTS, LINKS = 7_000_000, 11_000_000, 250_000_000
_EDGES = LINKS * 4 // 5


def run(data: Path, scratch: Path) -> dict[str, float]:
    figures = {}
    with open_tables(scratch, threads=2) as tables:
        for name, query in _synthetic_tables().items():
            tables.save(name, query)
        steps = {
            "inlinks": partial(tables.save, "inlinks", resolve._INLINKS),
            "senses": partial(dictionary.count_senses, tables),
            "catalog": partial(tables.save, "catalog", completion._CATALOG),
            "contexts": partial(tables.save, "contexts", links._SAMPLE),
        }
        for name, step in steps.items():
            figures[f"{name}: CPU seconds"] = cpu_seconds(step)
            figures[f"{name}: million rows"] = tables.count(name) / 1e6
    figures["peak memory, GB"] = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    return figures


def _synthetic_tables() -> dict[str, str]:
    is_article = f"i < {ARTICLES}"
    destination = f"(pow((hash(i) % 1000000007) / 1000000007, 3) * {ARTICLES})::BIGINT"
    return {
        "pages": f"""
            SELECT i AS page, i AS page_id, 'Page number ' || i AS title,
                (hash(i) >> 1)::BIGINT AS title_hash, hash(i) AS key, 0::USMALLINT AS punctuation,
                hash(if(i % 5 = 0, i // 15, i)) AS short_key, 0::USMALLINT AS short_punctuation,
                if({is_article}, repeat(hash(i) || ' ', 15), NULL) AS description,
                'female' AS gender, 'singular' AS number, 'poet person' AS types
            FROM range({ARTICLES + REDIRECTS}) AS each(i)""",
        "titles": "SELECT page, page_id, title_hash FROM pages",
        "entities": f"""
            SELECT (row_number() OVER (ORDER BY title_hash) - 1)::INTEGER AS entity, page,
                page AS qid, title, short_key
            FROM pages WHERE page < {ARTICLES} ORDER BY entity""",
        "wanted": "SELECT entity FROM entities WHERE entity % 7 = 0",
        "redirects": f"""
            SELECT (title_hash % {ARTICLES})::INTEGER AS entity, key, punctuation
            FROM pages WHERE page >= {ARTICLES}""",
        "edges": f"""
            SELECT {destination} AS destination, i * {ARTICLES} // {_EDGES} AS page
            FROM range({_EDGES}) AS each(i)""",
        "resolved": f"""
            SELECT i * {ARTICLES} // {LINKS} AS page, {destination} AS destination,
                hash(destination + if(i % 10 < 3, {ARTICLES} * (3 + i // 10 % 2), 0)) AS key,
                (i % 4096)::INTEGER AS start, start + 9 AS stop, i % 3 > 0 AS in_prose,
                i % 4 > 0 AS capitalised, 0::USMALLINT AS punctuation
            FROM range({LINKS}) AS each(i)""",
    }
