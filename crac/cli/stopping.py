"""Ending on SIGTERM or SIGHUP as on an exception, so that no draft and no lock is left."""

import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from types import FrameType

_SIGNALS = [number for number in signal.Signals if number.name in ("SIGTERM", "SIGHUP")]
_SECONDS_TO_UNWIND = 20  # Slurm kills after 30


@contextmanager
def stopping_cleanly() -> Iterator[None]:
    """On a signal the block unwinds, one line is printed, and the status is 128 plus its number."""
    received: list[int] = []

    def give_up() -> None:
        _announce(received[0])
        os._exit(128 + received[0])

    # Unwinding may wait for a library's thread, or for a pipe that nobody reads.
    deadline = threading.Timer(_SECONDS_TO_UNWIND, give_up)
    deadline.daemon = True

    def stop(number: int, _: FrameType | None) -> None:
        if not received:  # A scheduler and a launcher may each send it.
            received.append(number)
            deadline.start()
            raise SystemExit(128 + number)

    for number in _SIGNALS:
        if signal.getsignal(number) is not signal.SIG_IGN:  # as under nohup
            signal.signal(number, stop)
    try:
        yield
    finally:
        if received:  # A library may have turned the exception into one of its own.
            deadline.cancel()
            _announce(received[0])
            discard_output()
            raise SystemExit(128 + received[0]) from None


def discard_output() -> None:
    """What standard output still holds would otherwise block or fail again when Python exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)


def _announce(number: int) -> None:
    with suppress(OSError):  # After SIGHUP the terminal is gone.
        print(f"stopped by {signal.Signals(number).name}", file=sys.stderr, flush=True)
