"""The one thread on which the models run."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Result = TypeVar("Result")


class Worker:
    """Requests take turns here, as an Annotator is not thread-safe, and `/health` stays free."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(max_workers=1, thread_name_prefix="annotator")

    async def run(self, job: Callable[[], Result]) -> Result:
        return await asyncio.wrap_future(self._thread.submit(job))
