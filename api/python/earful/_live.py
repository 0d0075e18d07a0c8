"""Text from speech as it is spoken."""

from __future__ import annotations

import threading
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, TypeVar

from . import _native
from ._audio import frames_of
from ._errors import Error, OptionError
from ._listener import Listener
from ._process import uses_threads
from ._settings import Settings
from ._transcript import Word
from ._values import whole

_Type = Literal["draft", "commit", "end", "gap", "notice"]
_TYPES: tuple[_Type, ...] = ("draft", "commit", "end", "gap", "notice")
FOR_RECORDINGS = ("translate", "speakers", "voices", "timing", "aligner")
_WAKE_SECONDS = 0.1  # Python sees Ctrl-C only between waits.
_Self = TypeVar("_Self", bound="Live")


@dataclass
class Event:
    """A draft replaces the last one. Commits are final, and joined they are the transcript.

    An end closes an utterance. The text of a gap is its reason, and of a notice is for the user.
    """

    type: _Type
    text: str
    start: float
    end: float
    words: list[Word] = field(repr=False)


class Live:
    """It listens from the moment it is made. Iterating gives its events until it has stopped."""

    def __init__(self, settings: Settings, device: str, push_rate: int = 0) -> None:
        for name in FOR_RECORDINGS:
            if getattr(settings, name):
                raise OptionError(f"{name} is for recordings; give {name}=None for live text")
        uses_threads(self)
        self._lock = threading.Lock()  # One thread at a time may push or stop.
        # A warning may be raised as an error, after which the rest of its batch is still due.
        self._due: list[Event] = []
        self._doubts: deque[str] = deque()
        self._native: _native.Live | None = _native.make_live(settings, device, push_rate)

    def poll(self) -> list[Event]:
        """The events since the last call, without waiting."""
        return self._next(0) or []

    def __iter__(self) -> Iterator[Event]:
        while (events := self._next(_WAKE_SECONDS)) is not None:
            yield from events

    def stop(self) -> None:
        """Ends the audio. What was said is still finished, so go on iterating."""
        with self._lock:
            if native := self._native:
                native.stop()

    def close(self) -> None:
        """Drops what is unfinished, and lets go of the device and the model."""
        self._native = None

    def __enter__(self: _Self) -> _Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _next(self, seconds: float) -> list[Event] | None:
        native = self._native
        if native is None:
            return None
        if not self._due:
            rows = native.next(seconds)
            if rows is None:
                return None
            for kind, text, start, end, words, is_warning in rows:
                self._due.append(Event(_TYPES[kind], text, start, end, [Word(*w) for w in words]))
                if is_warning:
                    self._doubts.append(text)
        while self._doubts:
            Listener(None).warning(self._doubts.popleft())
        events, self._due = self._due, []
        return events


class Stream(Live):
    """Live text from samples that you push. One thread may push while another iterates."""

    def __init__(self, settings: Settings, sample_rate: int) -> None:
        super().__init__(settings, "", whole("sample_rate", sample_rate, least=1))
        self._has_stopped = False
        self._channels = 0

    def push(self, samples: object) -> None:
        """Takes an array. It never waits: what is a minute ahead of the model becomes a gap."""
        if isinstance(samples, (bytes, bytearray)):
            raise TypeError('samples must be an array; use numpy.frombuffer(samples, "int16")')
        frames = frames_of(samples, self._channels)
        self._channels = frames.shape[1]
        mono = frames.mean(axis=1)
        with self._lock:
            native = self._native
            if native is None or self._has_stopped:
                raise Error("the stream has stopped; open another")
            native.push(mono)

    def stop(self) -> None:
        self._has_stopped = True
        super().stop()
