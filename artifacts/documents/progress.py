"""How far long work has come. The engine tells it; a door or a background job may listen."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple


class Progress(NamedTuple):
    """`done` of `total` pages are through. `task` never quotes the document."""

    task: str
    done: int
    total: int

    def __str__(self) -> str:
        return f"{self.task}: {self.done} of {self.total} pages"


_listener: ContextVar[Callable[[Progress], object] | None] = ContextVar("listener", default=None)


@contextmanager
def listening(listener: Callable[[Progress], object]) -> Iterator[None]:
    """What `listener` raises stops the work."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def tell(task: str, done: int, total: int) -> None:
    if listener := _listener.get():
        listener(Progress(task, done, total))
