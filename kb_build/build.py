"""A dump to a KB, as stages that an interrupted build does not repeat."""

import errno
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

from indexes.anchors import KEYS_FILE
from indexes.integrity import damaged_files
from indexes.manifest import FORMAT_VERSION, Manifest
from indexes.phrases import MAX_PIECES
from kb_build.assemble import assemble, count_contents, fingerprint_titles
from kb_build.dictionary import collect_anchors
from kb_build.dump import DumpError, read_site
from kb_build.export import export_articles
from kb_build.occurrences import count_occurrences, prepare_counting, read_counts
from kb_build.page_props import find_page_props, read_page_props
from kb_build.parse import parse_dumps
from kb_build.progress import say
from kb_build.resolve import list_dropped_pages, resolve_links
from kb_build.site import Site
from kb_build.tables import Tables, open_tables
from kb_build.workspace import (
    TABLE_FILES,
    Workspace,
    check_destination,
    open_workspace,
    stamp_files,
)
from textcore.checksums import measure_file
from textcore.errors import CoreflinkError
from textcore.executors import Executor, open_executor


@dataclass(frozen=True, kw_only=True)
class BuildConfig:
    dumps: Sequence[Path]
    out: Path
    page_props: Path | None = None
    """By default, the one beside the first dump."""
    workers: int = 1
    ray_address: str | None = None
    export_articles: Path | None = None
    restart: bool = False
    """Build even if `out` already holds the KB of these files."""


def build_kb(config: BuildConfig) -> Manifest:
    """Build everything but the vectors. A KB already at `out` stays until the new one is whole."""
    dumps = list(dict.fromkeys(path.absolute() for path in config.dumps))
    site = _read_common_site(dumps)
    page_props = config.page_props or find_page_props(dumps[0], site.wiki)
    if page_props is None:
        say("warning: no page_props.sql.gz beside the dump, so QIDs are missing (see --page-props)")
    out = config.out.resolve()
    check_destination(out)
    inputs = [*dumps, page_props.absolute()] if page_props else dumps
    export = config.export_articles
    recipe = {
        "version": version("coreflink"),
        "inputs": stamp_files(inputs),
        "export": export and export.name,
    }
    try:
        with open_workspace(out) as workspace:
            if config.restart or (export and not export.exists()) or not _is_built(out, recipe):
                workspace.prepare(inputs)
                with open_executor(workers=config.workers, ray_address=config.ray_address) as pool:
                    _Build(config, dumps, page_props, site, workspace, recipe, pool).run()
            else:
                say(f"{config.out} is already the KB of these files (--restart builds it again)")
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT):
            raise
        raise CoreflinkError(
            f"the disk is full at {out.parent}; make room, and the same command will resume"
        ) from None
    return Manifest.read(out)


def _is_built(out: Path, recipe: dict[str, Any]) -> bool:
    manifest = Manifest.find(out)
    if manifest is None or manifest.format_version != FORMAT_VERSION:
        return False
    built = manifest.recipe | ({} if recipe["export"] else {"export": None})
    return built == recipe and not damaged_files(out, manifest, TABLE_FILES, whole=True)


def _read_common_site(dumps: list[Path]) -> Site:
    """The first header that names its wiki; a part of a dump may come without one."""
    sites = [read_site(path) for path in dumps]
    named = [site for site in sites if site.wiki]
    if len(wikis := sorted({site.wiki for site in named})) > 1:
        raise DumpError(f"the dumps are of different wikis: {', '.join(wikis)}")
    return (named or sites)[0]


@dataclass(frozen=True)
class _Build:
    config: BuildConfig
    dumps: list[Path]
    page_props: Path | None
    site: Site
    workspace: Workspace
    recipe: dict[str, Any]
    executor: Executor

    def run(self) -> None:
        stages: dict[str, Callable[[], None]] = {
            "Parsing pages": self._parse,
            "Resolving links": self._resolve,
            "Collecting anchors": self._collect,
            "Counting anchors in text": self._count,
            "Writing the KB": self._write,
        }
        for number, (name, stage) in enumerate(stages.items(), 1):
            done = self.workspace.is_done(number)
            say(f"[{number}/{len(stages)}] {name}{' (done before)' if done else ''}")
            if not done:
                stage()
                self.workspace.mark_done(number)
        if path := self.config.export_articles:
            say(f"Exporting articles to {path}")
            with self._tables() as tables:
                export_articles(tables, self.workspace.parts(), path)
        self.workspace.install()

    def _parse(self) -> None:
        # First, so that a bad file is found before hours of parsing.
        with open_tables(self.workspace.tables_folder, threads=1) as tables:
            tables.connection.register("prop_rows", read_page_props(self.page_props))
            tables.save("props", "FROM prop_rows")
        parse_dumps(self.dumps, self.site, self.workspace.parts_folder, self.executor)
        if not self.workspace.parts():
            raise DumpError("the dump holds no articles; use a pages-articles dump")

    def _resolve(self) -> None:
        with self._tables() as tables:
            resolve_links(tables, self.workspace.kb_folder)

    def _collect(self) -> None:
        with self._tables() as tables:
            collect_anchors(tables, self.workspace.kb_folder)
            prepare_counting(tables, self._keys_file, self.workspace.tables_folder)

    def _count(self) -> None:
        parts = self.workspace.parts()
        count_occurrences(parts, self._keys_file, self.workspace.tables_folder, self.executor)

    def _write(self) -> None:
        folder = self.workspace.kb_folder
        skipped = [name for part in self.workspace.parts() for name in part.read_skipped()]
        with self._tables() as tables:
            counts = read_counts(self.workspace.tables_folder)
            assemble(tables, self.workspace.parts(), counts, self.site, self.executor, folder)
            titles = (title for (title,) in tables.rows("SELECT title FROM entities"))
            Manifest(
                wiki=self.site.wiki,
                language=self.site.language,
                article_url=self.site.article_url,
                capitalises_titles=self.site.capitalises_titles,
                dumps=[path.name for path in self.dumps],
                counts=count_contents(tables),
                settings={"max_pieces": MAX_PIECES},
                skipped_pages=sorted(skipped),
                dropped_pages=list_dropped_pages(tables),
                catalog_fingerprint=fingerprint_titles(titles),
                files={name: measure_file(folder / name) for name in TABLE_FILES},
                recipe=self.recipe,
            ).write(folder)

    @property
    def _keys_file(self) -> Path:
        return self.workspace.kb_folder / KEYS_FILE

    @contextmanager
    def _tables(self) -> Iterator[Tables]:
        parts = self.workspace.parts()
        with open_tables(self.workspace.tables_folder, self.config.workers) as tables:
            tables.attach("pages", [part.pages_file for part in parts])
            tables.attach("links", [part.links_file for part in parts])
            yield tables
