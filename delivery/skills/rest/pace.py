"""Follows a job's progress, to tell early that it cannot end in time, and how many pages would."""

import time

from artifacts.documents.progress import Progress

_FEWEST_PAGES = 3


class Pace:
    def __init__(self, seconds: float) -> None:
        self._seconds, self._began = seconds, time.monotonic()
        self._first: Progress | None = None
        self._last: Progress | None = None
        self._first_at = self._last_at = self._began

    def note(self, progress: Progress) -> None:
        self._last_at = time.monotonic()
        if not self._last or progress.task != self._last.task or progress.done < self._last.done:
            self._first, self._first_at = progress, self._last_at
        self._last = progress

    @property
    def _seconds_a_page(self) -> float:
        pages = self._last.done - self._first.done if self._first and self._last else 0
        return (self._last_at - self._first_at) / pages if pages >= _FEWEST_PAGES else 0

    @property
    def is_hopeless(self) -> bool:
        """With a wide margin, since pages differ, and so does the machine's load."""
        if not self._last or self._last_at - self._first_at < self._seconds / 6:
            return False
        left = self._began + self._seconds - self._last_at
        return (self._last.total - self._last.done) * self._seconds_a_page > 2 * left > 0

    def advice(self) -> str:
        if not self._last:
            return ""
        if not self._seconds_a_page:
            return f" It had come to: {self._last}. Choose fewer with `pages`."
        # What follows the last page takes time too.
        fitting = 0.7 * (self._began + self._seconds - self._first_at) / self._seconds_a_page
        most = max(1, min(int(fitting), self._last.total // 2))
        return f" It had come to: {self._last}. Take about {most} at a time, with `pages`."
