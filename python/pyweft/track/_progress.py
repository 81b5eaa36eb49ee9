"""A progress bar on standard error."""

from __future__ import annotations

import sys
import time

WIDTH = 30
SECONDS_BETWEEN_DRAWINGS = 0.1


def is_watched() -> bool:
    """Whether a person is likely to see standard error as it is written: in a terminal or a notebook."""
    return sys.stderr is not None and (sys.stderr.isatty() or "ipykernel" in sys.modules)


class ProgressBar:
    def __init__(self) -> None:
        self._started = time.monotonic()
        self._drawn = -SECONDS_BETWEEN_DRAWINGS

    def __call__(self, done: int, total: int) -> None:
        elapsed = time.monotonic() - self._started
        if done < total and elapsed < self._drawn + SECONDS_BETWEEN_DRAWINGS:
            return
        self._drawn = elapsed
        bar = "#" * (WIDTH * done // total if total else WIDTH)
        rate = f", {done / elapsed:.1f} a second, {elapsed * (total - done) / done:.0f} s left " if done else ""
        print(
            f"\r[{bar:{WIDTH}}] {done} of {total} events{rate}", end="\n" * (done == total), file=sys.stderr, flush=True
        )
