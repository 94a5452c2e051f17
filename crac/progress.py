"""Progress bars on stderr."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress, TextColumn

_SECONDS_BETWEEN_LINES = 30


@contextmanager
def progress(
    label: str, total: int | None, *, done: int = 0, show: bool = True
) -> Iterator[Callable[[int], None]]:
    """Yield a function that advances a bar with an ETA; a log file gets a line now and then."""
    console = Console(stderr=True)
    columns = Progress.get_default_columns()[1:]
    bar = Progress(
        TextColumn("{task.description}", markup=False),
        *columns,
        MofNCompleteColumn(),
        console=console,
        transient=True,
        redirect_stdout=False,
        speed_estimate_period=300,
        disable=not (show and console.is_terminal),
    )
    task_id = bar.add_task(label, total=total, completed=done)
    task, last_line = bar.tasks[0], time.monotonic()

    def advance(amount: int) -> None:
        nonlocal last_line
        bar.advance(task_id, amount)
        if show and bar.disable and time.monotonic() - last_line > _SECONDS_BETWEEN_LINES:
            last_line = time.monotonic()
            left = task.time_remaining
            eta = "" if left is None else f"/{total}, ETA {timedelta(seconds=left)}"
            print(f"{label}: {task.completed:.0f}{eta}", file=sys.stderr, flush=True)

    if bar.disable:
        yield advance
    else:
        with bar:
            yield advance
