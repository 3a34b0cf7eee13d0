"""Threads for kernels that free the GIL."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager


class Crew:
    """Shares out numbered pieces of work. The caller works too, which saves a thread's waking."""

    def __init__(self, pool: ThreadPoolExecutor | None = None, size: int = 1) -> None:
        self._pool, self._size = pool, size

    def each[Result](self, work: Callable[[int], Result], pieces: int) -> list[Result]:
        waiting = iter(range(pieces))
        results: dict[int, Result] = {}

        def drain() -> None:
            for piece in waiting:
                results[piece] = work(piece)

        helpers = min(self._size, pieces) - 1
        others = [self._pool.submit(drain) for _ in range(helpers)] if self._pool else []
        drain()
        for other in others:
            other.result()
        return [results[piece] for piece in range(pieces)]

    def begin[Result](self, work: Callable[[], Result]) -> Callable[[], Result]:
        """Start work beside the caller's, if a core is to be had. Call what this returns, once."""
        return self._pool.submit(work).result if self._pool and self._size > 1 else work


ALONE = Crew()


@contextmanager
def crew_of(workers: int) -> Iterator[Crew]:
    with ThreadPoolExecutor(max(1, workers - 1), thread_name_prefix="crew") as pool:
        yield Crew(pool, workers)
