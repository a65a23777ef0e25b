"""The folder in which a build works, beside the KB that it will replace."""

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from indexes.additions import ADDITIONS_FILE
from indexes.anchors import KEYS_FILE
from indexes.catalog import CATALOG_FILE
from indexes.manifest import FORMAT_VERSION
from kb_build.dump import DumpError
from kb_build.parts import Part
from textcore.errors import CoreflinkError

DISK_PER_BYTE = {".bz2": 2.5, ".gz": 2.0}
"""Roughly what a build writes for each byte of its dump; 1 for plain XML."""


class Workspace:
    """`<out>.building`. It outlives an interrupted build, and says which stages are done."""

    def __init__(self, out: Path) -> None:
        self.out = out
        self.folder = out.with_name(f"{out.name}.building")
        self.parts_folder = self.folder / "parts"
        self.tables_folder = self.folder / "tables"
        self.kb_folder = self.folder / "kb"
        self._previous = self.folder / "previous"

    def parts(self) -> list[Part]:
        return [Part(folder) for folder in sorted(self.parts_folder.iterdir())]

    def is_done(self, stage: int) -> bool:
        return (self.folder / f"stage-{stage}.done").exists()

    def mark_done(self, stage: int) -> None:
        (self.folder / f"stage-{stage}.done").touch()

    def prepare(self, inputs: list[Path]) -> None:
        """Keep earlier work only if it was done on these very files."""
        if self._previous.exists() and not self.out.exists():
            self._previous.rename(self.out)
        stamps = [[str(path), path.stat().st_size, path.stat().st_mtime_ns] for path in inputs]
        plan = json.dumps({"format_version": FORMAT_VERSION, "inputs": stamps})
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
        if self.out.exists():
            if (self.out / ADDITIONS_FILE).exists():
                shutil.copy(self.out / ADDITIONS_FILE, self.kb_folder)
            self.out.rename(self._previous)
        try:
            self.kb_folder.rename(self.out)
        except BaseException:
            if self._previous.exists() and not self.out.exists():
                self._previous.rename(self.out)
            raise
        for entry in self._previous.glob("*"):
            if not entry.name.startswith("vectors") and not (self.out / entry.name).exists():
                entry.rename(self.out / entry.name)

    def _check_disk(self, inputs: list[Path]) -> None:
        needed = sum(path.stat().st_size * DISK_PER_BYTE.get(path.suffix, 1) for path in inputs)
        needed -= sum(path.stat().st_size for path in self.folder.rglob("*"))
        if needed > (free := shutil.disk_usage(self.folder).free):
            raise CoreflinkError(
                f"the build needs about {needed / 1e9:.1f} GB in {self.out.parent}, which has "
                f"{free / 1e9:.1f} GB free; make room or choose another --out"
            )


def check_destination(out: Path) -> None:
    """Refuse a place where putting a KB would destroy something, or fail at the very end."""
    if out.is_file():
        raise CoreflinkError(f"{out} is a file; --out takes a folder")
    if os.path.ismount(out) or Path.cwd().is_relative_to(out):
        raise CoreflinkError(f"a build replaces the folder {out} itself; use --out {out / 'kb'}")
    is_kb = (out / CATALOG_FILE).exists() or (out / KEYS_FILE).exists()
    if out.exists() and not is_kb and any(out.iterdir()):
        raise CoreflinkError(f"{out} holds files and is not a KB; choose another --out")


@contextmanager
def open_workspace(out: Path, inputs: list[Path]) -> Iterator[Workspace]:
    """The workspace is removed once the build has ended, or if its input is at fault."""
    workspace = Workspace(out)
    lock_file = workspace.folder / "lock"
    held = {entry.name for entry in workspace.folder.glob("*")}
    if held and not held & {"lock", "plan.json"}:
        raise CoreflinkError(f"{workspace.folder} is in the way; choose another --out")
    workspace.folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(lock_file, timeout=0)
    try:
        lock.acquire()
    except Timeout:
        raise CoreflinkError(f"another build is writing {out}") from None
    finished = False
    try:
        workspace.prepare(inputs)
        yield workspace
        finished = True
    except DumpError:
        finished = True
        raise
    finally:
        lock.release()
        if finished or not workspace.parts_folder.exists():
            with suppress(FileNotFoundError):
                (workspace.folder / "plan.json").unlink()
            shutil.rmtree(workspace.folder, ignore_errors=True)
