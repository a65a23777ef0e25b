"""Look into a knowledge base (KB), add your own entities to it, or finish its vectors.

coreflink kb info
coreflink kb lookup "mercury"
coreflink kb related "Paris" "France"
coreflink kb add staff.csv
coreflink kb embed --kb kb --time-limit 120
"""

import argparse
import math
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from textcore.errors import CoreflinkError

if TYPE_CHECKING:
    from indexes.anchors import Sense
    from indexes.catalog import Entity
    from indexes.knowledge_base import KnowledgeBase


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(required=True, metavar="ACTION")
    parsers = {}
    for name, action, summary, example in (
        ("info", _info, "show what the KB holds and was built from", ""),
        ("lookup", _lookup, "show the entities that a phrase can mean", " mercury"),
        ("related", _related, "show how related two entities are, from 0 to 1", " Paris France"),
        ("add", _add, "add your own entities from CSV or JSONL", " staff.csv"),
        ("embed", _embed, "carry on making the entity vectors", " --kb kb"),
    ):
        parsers[name] = actions.add_parser(
            name, help=summary, description=summary, epilog=f"example: coreflink kb {name}{example}"
        )
        parsers[name].set_defaults(action=action)
        parsers[name].add_argument(
            "--kb",
            type=Path,
            metavar="DIR",
            help="the KB (default: $COREFLINK_KB, else ./kb, else the starter KB)",
        )
    parsers["lookup"].add_argument("phrase", nargs="+", metavar="PHRASE")
    parsers["lookup"].add_argument("--all", action="store_true", help="list more than ten senses")
    for name in "ab":
        parsers["related"].add_argument(name, metavar=name.upper(), help="a title, QID or phrase")
    parsers["add"].add_argument(
        "file",
        type=Path,
        metavar="FILE",
        help="rows of title, description and aliases; optionally id, url, gender and type",
    )
    parsers["embed"].add_argument("--restart", action="store_true", help="drop the vectors first")
    add_embedding_arguments(parsers["embed"])


def add_embedding_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--ray", metavar="ADDRESS", help="run as tasks on a Ray cluster that shares these folders")
    add("--device", default="auto", help="where vectors are made: auto, cpu, cuda or cuda:N")
    add(
        "--time-limit",
        type=minutes,
        metavar="MINUTES",
        help="stop making vectors after this long; 0 is no limit (default: 60, and none on a GPU)",
    )


def minutes(value: str) -> float:
    if not float(value) >= 0:
        raise ValueError(value)
    return float(value) or math.inf


def embed(folder: Path, arguments: argparse.Namespace, *, restart: bool = False) -> None:
    from kb_build.embed import embed_entities
    from textcore.executors import open_executor

    seconds = arguments.time_limit and 60 * arguments.time_limit
    with open_executor(ray_address=arguments.ray) as executor:
        embed_entities(
            folder, device=arguments.device, time_limit=seconds, executor=executor, restart=restart
        )


def run(arguments: argparse.Namespace) -> int:
    from indexes.knowledge_base import KnowledgeBase
    from indexes.locate import find_kb

    kb = KnowledgeBase(find_kb(arguments.kb))
    print(f"KB: {'the starter KB' if kb.manifest.is_starter else kb.path}", file=sys.stderr)
    arguments.action(kb, arguments)
    return 0


def _info(kb: "KnowledgeBase", arguments: argparse.Namespace) -> None:
    from indexes.vectors import EntityVectors, has_vectors

    manifest = kb.manifest
    sample = ", a sample of it (the starter KB)" if manifest.is_starter else ""
    counts = manifest.counts | {
        "added_entities": len(kb.added),
        "vectors": len(EntityVectors.open(kb.path)) if has_vectors(kb.path) else 0,
        "skipped_pages": len(manifest.skipped_pages),
    }
    rows = {
        "folder": kb.path,
        "wiki": f"{manifest.wiki or 'unnamed'} ({manifest.language}){sample}",
        "built from": ", ".join(manifest.dumps),
        **{name.replace("_", " "): f"{count:,}" for name, count in counts.items()},
        "size": f"{sum(path.stat().st_size for path in kb.path.iterdir()) / 1e6:,.1f} MB",
    }
    for name, value in rows.items():
        print(f"{name:<22}{value}")


def _lookup(kb: "KnowledgeBase", arguments: argparse.Namespace) -> None:
    phrase = " ".join(arguments.phrase)
    if (anchor := kb.anchors.lookup(phrase)) is None:
        raise CoreflinkError(f"{phrase!r} is not in the KB; `coreflink kb add` can put it there")
    print(
        f"{phrase}: a link in {anchor.pages_linking:,} of the {anchor.pages_containing:,} pages "
        f"that contain it (link probability {anchor.link_probability:.3f})"
    )
    senses = anchor.senses if arguments.all else anchor.senses[:10]
    print(f"{'commonness':>10} {'links':>7}  entity")
    for sense, entity in zip(senses, kb.entities(each.entity for each in senses), strict=True):
        print(f"{sense.commonness:10.3f} {sense.links:7,}  {_describe(entity, sense)}")
    if rest := len(anchor.senses) - len(senses):
        print(f"and {rest} more; --all lists them")


def _describe(entity: "Entity", sense: "Sense") -> str:
    plural = "plural" if entity.number == "plural" else None
    added = "added by you" if sense.is_added else None
    facts = ", ".join(filter(None, [entity.qid, *entity.types, entity.gender, plural, added]))
    return f"{entity.title}  [{facts}]" if facts else entity.title


def _related(kb: "KnowledgeBase", arguments: argparse.Namespace) -> None:
    a, b = ids = [_find(kb, arguments.a), _find(kb, arguments.b)]
    for entity, count in zip(kb.entities(ids), kb.inlinks.count(ids), strict=True):
        print(f"{entity.title}: {count:,} in-links")
    print(f"shared in-links: {kb.inlinks.shared([a], [b])[0, 0]:,.0f}")
    print(f"relatedness: {kb.inlinks.relatedness([a], [b])[0, 0]:.3f}")


def _find(kb: "KnowledgeBase", name: str) -> int:
    for found in (kb.find_title(name), kb.find_qid(name)):
        if found is not None:
            return found
    if anchor := kb.anchors.lookup(name):
        return anchor.senses[0].entity
    raise CoreflinkError(f"the KB has no title, QID or phrase {name!r}")


def _add(kb: "KnowledgeBase", arguments: argparse.Namespace) -> None:
    from indexes.additions import read_additions, save_additions
    from indexes.entity_files import EntityFile

    file = EntityFile(arguments.file)
    if file.ignored_columns:
        print(f"warning: ignored {', '.join(sorted(file.ignored_columns))}", file=sys.stderr)
    before = {row.title: row for row in read_additions(kb.path)}
    save_additions(kb.path, file.rows)
    new = sum(row.title not in before for row in file.rows)
    same = sum(before.get(row.title) == row for row in file.rows)
    print(f"{new:,} added, {len(file.rows) - new - same:,} updated, {same:,} unchanged")
    for row in file.rows:
        found = kb.find_title(row.title)
        if found is not None and found < kb.wiki_size and kb.entity(found).title == row.title:
            print(
                f"note: {row.title!r} is a Wikipedia article, so the row amends that entity; "
                f"for a separate one, use a title such as '{row.title} (ours)'",
                file=sys.stderr,
            )


def _embed(kb: "KnowledgeBase", arguments: argparse.Namespace) -> None:
    if kb.manifest.is_starter:
        raise CoreflinkError("the starter KB comes with its vectors; name your own KB with --kb")
    embed(kb.path, arguments, restart=arguments.restart)
