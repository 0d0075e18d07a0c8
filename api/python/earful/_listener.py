"""What the caller hears of a call while it runs."""

from __future__ import annotations

import logging
import os
import sys
import warnings
from typing import Callable, Optional

from ._errors import EarfulWarning

#: Told the seconds of audio that are done, and how many there are, if that is known.
Progress = Callable[[float, Optional[float]], object]

_SMALLEST_ANNOUNCED = 1_000_000  # In bytes.
_log = logging.getLogger("earful")


class Listener:
    """The native half calls these on the caller's own thread."""

    def __init__(self, progress: Progress | None = None) -> None:
        if progress is not None and not callable(progress):
            raise TypeError(f"progress must be a function, not {type(progress).__name__}")
        self._progress = progress
        self._tenths: dict[str, int] = {}

    def progress(self, done: float, length: float | None) -> None:
        if self._progress is not None:
            self._progress(done, None if length is None else max(done, length))

    def warning(self, message: str) -> None:
        level, frame = 1, sys._getframe()
        while frame.f_back and os.path.dirname(frame.f_code.co_filename) == _FOLDER:
            level, frame = level + 1, frame.f_back
        warnings.warn(message, EarfulWarning, stacklevel=level)

    def download(self, file: str, done: int, size: int) -> None:
        if size < _SMALLEST_ANNOUNCED:
            return
        tenths = 10 * done // size
        if file not in self._tenths:
            # At this level it shows by default, so that minutes of silence do not look like a hang.
            _log.warning("earful: downloading %s (%d MB)", file, round(size / 1e6))
        elif tenths > self._tenths[file]:
            _log.info("earful: %d%% of %s", 10 * tenths, file)
        self._tenths[file] = tenths


_FOLDER = os.path.dirname(__file__)
