"""Stage 1: read the dump once, and keep its pages, links and prose as parts."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from kb_build.collecting import Collected
from kb_build.dump import Chunk, split_dump, stream_dump
from kb_build.pages import read_pages
from kb_build.parts import Part
from kb_build.progress import progress_bar
from kb_build.site import Site
from textcore.executors import Executor
from textcore.garbage import cycles_ignored


@dataclass(frozen=True)
class _Task:
    """One chunk, or with no chunk a whole file, and the folder that holds that file's parts."""

    path: Path
    file_number: int
    folder: Path
    chunk: Chunk | None = None
    chunk_number: int = 0

    @property
    def part(self) -> Part:
        return Part.numbered(self.folder, self.file_number, self.chunk_number)


def parse_dumps(dumps: list[Path], site: Site, folder: Path, executor: Executor) -> None:
    total = sum(path.stat().st_size for path in dumps)
    with progress_bar(total, "B") as bar:
        tasks = _plan(dumps, folder, executor.workers)
        for size in executor.map(partial(_run, site), tasks):
            bar.update(size)


def _plan(dumps: list[Path], folder: Path, workers: int) -> Iterator[_Task]:
    for number, path in enumerate(dumps):
        whole = _Task(path, number, folder)
        if chunks := split_dump(path):
            tasks = list(_chunk_tasks(whole, chunks))
            yield from [tasks[-1], *tasks[:-1]]  # the end first, to find a truncated file at once
        elif len(dumps) >= 2 * workers:
            yield whole
        else:
            yield from _chunk_tasks(whole, stream_dump(path))


def _chunk_tasks(whole: _Task, chunks: Iterable[Chunk]) -> Iterator[_Task]:
    for number, chunk in enumerate(chunks):
        yield _Task(whole.path, whole.file_number, whole.folder, chunk, number)


@cycles_ignored()
def _run(site: Site, task: _Task) -> int:
    """Returns how many bytes of the file the task stands for."""
    if task.chunk is None:
        return sum(_run(site, each) for each in _chunk_tasks(task, stream_dump(task.path)))
    if not task.part.is_finished:
        collected = Collected(site)
        for place, page in enumerate(read_pages(task.chunk), task.part.pages.start):
            collected.add(place, page)
        collected.write(task.part)
    return task.chunk.end - task.chunk.start
