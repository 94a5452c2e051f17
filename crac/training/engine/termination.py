"""Holding SIGTERM back until the training loop has saved its state."""

import signal
import threading
from types import TracebackType
from typing import Self


class DeferredTermination:
    """Within the block, SIGTERM is only noted. The earlier handler gets it by the end."""

    def __init__(self) -> None:
        self.is_requested = False
        self._earlier = signal.getsignal(signal.SIGTERM)
        # Only the main thread may set a handler, and one that C code set cannot be put back.
        is_main = threading.current_thread() is threading.main_thread()
        self._defers = is_main and self._earlier not in (None, signal.SIG_IGN)

    def __enter__(self) -> Self:
        if self._defers:
            signal.signal(signal.SIGTERM, self._note)
        return self

    def __exit__(
        self, kind: type | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        """An error, such as a full disk, ends the run too, and is not hidden behind the signal."""
        if self._defers:
            signal.signal(signal.SIGTERM, self._earlier)
            if self.is_requested and error is None:
                signal.raise_signal(signal.SIGTERM)

    def deliver(self) -> None:
        """Give SIGTERM to the earlier handler, even if it was another process that got it.

        This returns only if that handler does.
        """
        if self._defers:
            self.is_requested = False
            signal.signal(signal.SIGTERM, self._earlier)
            signal.raise_signal(signal.SIGTERM)
            signal.signal(signal.SIGTERM, self._note)

    def _note(self, *_: object) -> None:
        self.is_requested = True
