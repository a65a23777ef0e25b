"""The part of `annotate` that writes a collection's database."""

import argparse
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from indexes.additions import additions_digest
from indexes.knowledge_base import KnowledgeBase
from indexes.manifest import Manifest
from joint.corpus import claims
from joint.corpus.database import runs
from joint.corpus.database.moved_pages import follow_moved_pages
from joint.corpus.database.writer import Writer, open_writer
from joint.corpus.inputs import Corpus
from joint.corpus.progress import with_progress
from joint.corpus.records import Record
from joint.corpus.refresh.run import Refresh
from joint.corpus.workers import annotate_records
from textcore.errors import CoreflinkError
from textcore.terminal import one_line


def add_to_database(
    records: Iterator[Record],
    corpus: Corpus,
    settings: dict[str, Any],
    arguments: argparse.Namespace,
) -> None:
    """With --refresh, the stored documents are annotated again first."""
    output, settings = arguments.output, settings | {"explain": True}
    has_inputs = corpus.paths or arguments.text is not None
    if not has_inputs and not output.exists():
        raise CoreflinkError(f"no such database to refresh: {output}")
    run = runs.Run(claims.as_flags(settings), _kb_digest(settings["kb"]))
    annotate = partial(
        annotate_records, settings=settings, workers=arguments.workers, ray_address=arguments.ray
    )
    with open_writer(output, corpus.skip) as database:
        for last in runs.runs(database.sql)[-1:]:
            _check_flags(last, run, arguments)
            if run.kb_digest not in (None, last.kb_digest):
                follow_moved_pages(database.sql, KnowledgeBase(settings["kb"]))
        if arguments.refresh:
            refresh = Refresh(database.sql, run)
            documents = annotate(refresh.records())
            if sys.stderr.isatty():
                documents = with_progress(
                    documents, lambda: refresh.total, lambda: refresh.done_before
                )
            refresh.replace_all(documents)
            _say(*_what_changed(refresh, output))
        if has_inputs:
            documents = annotate(database.new_records(records), one_by_one=corpus.is_piped)
            if sys.stderr.isatty() and corpus.paths:
                documents = with_progress(documents, corpus.count, lambda: database.passed_over)
            database.add_all(documents, run.flags, run.kb_digest)
            _say(*_what_was_added(database, run, output))


def _kb_digest(kb: Path | None) -> str | None:
    return f"{Manifest.read(kb).catalog_fingerprint} {additions_digest(kb)}" if kb else None


def _check_flags(last: runs.Run, run: runs.Run, arguments: argparse.Namespace) -> None:
    changed = claims.changed_flags(*map(claims.lasting_flags, (last.flags, run.flags)))
    if changed and arguments.refresh:
        _say(f"Refreshing with other flags: {changed}")
    elif changed and not arguments.mix_flags:
        raise CoreflinkError(
            f"{arguments.output} was annotated with other flags: {changed}; give the same, or "
            "--refresh to annotate its documents again with these, or --mix-flags to keep both"
        )


def _what_changed(refresh: Refresh, output: Path) -> Iterator[str]:
    changes = refresh.changes
    earlier = f" ({refresh.done_before:,} were done before)" if refresh.done_before else ""
    changed = f"{changes.changed_documents:,}" if changes.changed_documents else "none"
    yield f"Refreshed {_documents(changes.documents)} in {output}{earlier}: {changed} changed"
    yield from changes.lines()


def _what_was_added(database: Writer, run: runs.Run, output: Path) -> Iterator[str]:
    held = f" ({database.already_held:,} were there already)" if database.already_held else ""
    yield f"Added {_documents(database.added)} to {output}{held}"
    if database.updated:
        yield f"Stored new or changed fields of {_documents(database.updated)}"
    if database.removed_before:
        yield f"Left out {_documents(database.removed_before)} that you removed"
    if left := runs.count_unrefreshed(database.sql):
        yield f"A refresh stopped with {_documents(left)} to go; --refresh carries on"
    elif any(each.kb_digest not in (None, run.kb_digest) for each in runs.runs(database.sql)):
        yield "The KB has changed since earlier documents were added; --refresh applies it to them"


def _documents(count: int) -> str:
    return f"{count:,} document{'s' * (count != 1)}"


def _say(*lines: str) -> None:
    for line in lines:
        print(one_line(line), file=sys.stderr)
