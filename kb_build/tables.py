"""Tables too large for memory: Parquet files, joined and counted by DuckDB."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb
from numpy.typing import NDArray

from textcore.errors import CoreflinkError

MEMORY_LIMIT = "3GB"
MAX_THREADS = 8
"""Each thread needs its own share of the memory limit."""
BATCH_ROWS = 1 << 21


class Tables:
    """A DuckDB session in which each Parquet file of a folder is a view of the same name."""

    def __init__(self, connection: duckdb.DuckDBPyConnection, folder: Path) -> None:
        self.connection = connection
        self._folder = folder

    def use(self, *names: str) -> None:
        for name in names:
            self.attach(name, [self._folder / f"{name}.parquet"])

    def attach(self, name: str, files: list[Path]) -> None:
        patterns = [_literal_pattern(file) for file in files]
        self.connection.read_parquet(patterns, file_row_number=True).create_view(name)

    def attach_json(self, name: str, file: Path, columns: dict[str, str]) -> None:
        self.connection.read_json(_literal_pattern(file), columns=columns).create_view(name)

    def save(self, name: str, *queries: str) -> None:
        """The queries' rows in their order. They run one by one, so each has all the memory."""
        if len(queries) == 1:
            self._write(name, queries[0])
        else:
            pieces = [self._write(f"{name}-{n}", query) for n, query in enumerate(queries)]
            self.attach(name, pieces)
            self._write(name, f"SELECT * EXCLUDE (file_row_number) FROM {name}")
            for piece in pieces:
                piece.unlink()
        self.use(name)

    def _write(self, name: str, query: str) -> Path:
        path = self._folder / f"{name}.parquet"
        quoted = str(path).replace("'", "''")
        self.connection.execute(f"COPY ({query}) TO '{quoted}' (FORMAT parquet)")
        return path

    def count(self, source: str) -> int:
        return self.connection.execute(f"SELECT count(*) FROM {source}").fetchall()[0][0]

    def arrays(self, query: str) -> dict[str, NDArray]:
        return self.connection.execute(query).fetchnumpy()  # type: ignore[return-value]

    def batches(self, name: str) -> Iterator[dict[str, NDArray]]:
        """A saved table's columns, a slice at a time, in its own order."""
        for start in range(0, self.count(name), BATCH_ROWS):
            rows = f"file_row_number BETWEEN {start} AND {start + BATCH_ROWS - 1}"
            yield self.arrays(f"SELECT * FROM {name} WHERE {rows}")

    def rows(self, query: str) -> Iterator[tuple[Any, ...]]:
        result = self.connection.execute(query)
        while rows := result.fetchmany(10_000):
            yield from rows


@contextmanager
def open_tables(folder: Path, threads: int) -> Iterator[Tables]:
    settings: dict[str, Any] = {
        "threads": min(threads, MAX_THREADS),
        "memory_limit": MEMORY_LIMIT,
        "temp_directory": str(folder / "spill"),
    }
    try:
        with duckdb.connect(config=settings) as connection:
            connection.execute("SET enable_progress_bar = false")
            yield Tables(connection, folder)
    except (duckdb.IOException, duckdb.OutOfMemoryException) as error:
        reason = str(error).partition("\n")[0]
        if os.strerror(errno.ENOSPC) in reason or "max_temp_directory_size" in str(error):
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC)) from None
        raise CoreflinkError(f"counting failed: {reason}") from None
    except RuntimeError as error:
        if isinstance(error.__cause__, KeyboardInterrupt):  # how DuckDB passes on Ctrl-C
            raise error.__cause__ from None
        raise


def _literal_pattern(path: Path) -> str:
    """DuckDB takes every path for a glob pattern."""
    return "".join(f"[{letter}]" if letter in "*?[" else letter for letter in str(path))
