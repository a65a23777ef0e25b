"""The folder in which a build works, beside the KB that it will replace."""

import json
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from filelock import FileLock, Timeout

from indexes.additions import ADDITIONS_FILE
from indexes.catalog import CATALOG_FILE
from indexes.integrity import ARRAY_FILES, damaged_files, record_checksums
from indexes.manifest import FORMAT_VERSION, MANIFEST_FILE, Manifest
from indexes.vectors import ORIGIN_FILE, VECTORS_FILE
from kb_build.dump import DumpError
from kb_build.parts import PARTS_VERSION, Part
from textcore.errors import CoreflinkError

DISK_PER_BYTE = {".bz2": 2.5, ".gz": 2.0}
"""Roughly what a build writes for each byte of its dump; 1 for plain XML."""
TABLE_FILES = (CATALOG_FILE, *ARRAY_FILES)

_KB_FILES = frozenset([MANIFEST_FILE, *TABLE_FILES, VECTORS_FILE, ORIGIN_FILE])
"""All that a rebuild replaces. Whatever else is in a KB's folder is the user's."""
_WORKING_NAME = re.compile(r"lock|plan\.json|parts|tables|kb|previous|stage-\d+\.done")


class Workspace:
    """`<out>.building`. It outlives an interrupted build, and says which stages are done."""

    def __init__(self, out: Path) -> None:
        self.out = out
        self.folder = out.with_name(f"{out.name}.building")
        self.parts_folder = self.folder / "parts"
        self.tables_folder = self.folder / "tables"
        self.kb_folder = self.folder / "kb"
        self.previous = self.folder / "previous"

    def parts(self) -> list[Part]:
        return [Part(folder) for folder in sorted(self.parts_folder.iterdir())]

    def is_done(self, stage: int) -> bool:
        return (self.folder / f"stage-{stage}.done").exists()

    def mark_done(self, stage: int) -> None:
        (self.folder / f"stage-{stage}.done").touch()

    def prepare(self, inputs: list[Path]) -> None:
        """Keep earlier work only if it was done on these very files."""
        formats = {"format_version": FORMAT_VERSION, "parts_version": PARTS_VERSION}
        plan = json.dumps(formats | {"inputs": stamp_files(inputs)})
        plan_file = self.folder / "plan.json"
        resumes = plan_file.exists() and plan_file.read_text() == plan and self.kb_folder.exists()
        if not resumes:
            for entry in self.folder.iterdir():
                if entry.name != "lock":
                    shutil.rmtree(entry) if entry.is_dir() else entry.unlink()
        self._check_disk(inputs)
        shutil.rmtree(self.tables_folder / "spill", ignore_errors=True)
        for folder in (self.parts_folder, self.tables_folder, self.kb_folder):
            folder.mkdir(exist_ok=True)
        plan_file.write_text(plan)

    def install(self) -> None:
        """Put the new KB in the old one's place, with all that the user kept there."""
        if not Manifest.find(self.out) and any((self.out / name).exists() for name in _KB_FILES):
            check_destination(self.out)  # it was filled while the build ran
        if self.out.exists():
            if (self.out / ADDITIONS_FILE).exists():
                shutil.copy(self.out / ADDITIONS_FILE, self.kb_folder)
            self._keep_vectors()
            self.out.rename(self.previous)
        try:
            self.kb_folder.rename(self.out)
        finally:
            self.return_users_files()

    def _keep_vectors(self) -> None:
        """Vectors are made from the catalog, so they outlive a rebuild that leaves it the same."""
        old, new = Manifest.find(self.out), Manifest.read(self.kb_folder)
        names = [VECTORS_FILE, ORIGIN_FILE]
        is_same = old and old.files.get(CATALOG_FILE) == new.files[CATALOG_FILE]
        if old and is_same and not damaged_files(self.out, old, names, whole=True):
            for name in names:
                shutil.copy(self.out / name, self.kb_folder)
            replace(new, entity_encoder=old.entity_encoder).write(self.kb_folder)
            record_checksums(self.kb_folder, names)

    def return_users_files(self) -> None:
        """Undo an exchange of the folders that was stopped half way, or else finish it."""
        if self.previous.exists() and not self.out.exists():
            self.previous.rename(self.out)
        for entry in self.previous.glob("*"):
            if entry.name not in _KB_FILES and not os.path.lexists(self.out / entry.name):
                entry.rename(self.out / entry.name)

    def _check_disk(self, inputs: list[Path]) -> None:
        needed = sum(path.stat().st_size * DISK_PER_BYTE.get(path.suffix, 1) for path in inputs)
        needed -= sum(path.stat().st_size for path in self.folder.rglob("*"))
        if needed > (free := shutil.disk_usage(self.folder).free):
            raise CoreflinkError(
                f"the build needs about {needed / 1e9:.1f} GB in {self.out.parent}, which has "
                f"{free / 1e9:.1f} GB free; make room or choose another --out"
            )


def stamp_files(paths: list[Path]) -> list[list[str | int]]:
    """What tells whether these files have changed, without reading them."""
    return [[path.name, path.stat().st_size, path.stat().st_mtime_ns] for path in paths]


def check_destination(out: Path) -> None:
    """Refuse a place where putting a KB would destroy something, or fail at the very end."""
    if out.is_file():
        raise CoreflinkError(f"{out} is a file; --out takes a folder")
    if os.path.ismount(out) or Path.cwd().is_relative_to(out):
        raise CoreflinkError(f"a build replaces the folder {out} itself; use --out {out / 'kb'}")
    if out.exists() and not Manifest.find(out) and any(out.iterdir()):
        raise CoreflinkError(f"{out} holds files and is not a KB; choose another --out")


@contextmanager
def open_workspace(out: Path) -> Iterator[Workspace]:
    """The workspace is removed once the build has ended, or if its input is at fault."""
    workspace = Workspace(out)
    lock_file = workspace.folder / "lock"
    held = {entry.name for entry in workspace.folder.glob("*")}
    if held and not (held & {"lock", "plan.json"} and all(map(_WORKING_NAME.fullmatch, held))):
        raise CoreflinkError(f"{workspace.folder} is in the way; choose another --out")
    workspace.folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(lock_file, timeout=0)
    try:
        lock.acquire()
    except Timeout:
        raise CoreflinkError(f"another build is writing {out}") from None
    finished = False
    try:
        workspace.return_users_files()
        yield workspace
        finished = True
    except DumpError:
        finished = True
        raise
    finally:
        lock.release()
        if finished or not any(map(Path.exists, (workspace.parts_folder, workspace.previous))):
            with suppress(FileNotFoundError):
                (workspace.folder / "plan.json").unlink()
            shutil.rmtree(workspace.folder, ignore_errors=True)
