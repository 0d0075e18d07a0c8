"""Turns whatever holds audio into what the native half reads."""

from __future__ import annotations

import os
from dataclasses import dataclass
from typing import Any, Protocol, Union

from ._errors import OptionError
from ._values import choice, seconds, whole


class _Readable(Protocol):
    def read(self) -> bytes: ...


class _Array(Protocol):
    def __array__(self) -> Any: ...


#: A path, a file's bytes, a binary file, or an array of samples.
Audio = Union[str, "os.PathLike[str]", bytes, bytearray, memoryview, _Readable, _Array]

_USUAL_CHANNELS = 8
_MOST_CHANNELS = 64
_LOUDEST = 64  # Floats may pass full scale, but those far beyond it were meant as integers.


@dataclass
class Source:
    path: bytes | None = None
    origin: bytes | None = None  # The path of that file, or of one that was open.
    encoded: memoryview | None = None
    samples: Any = None  # Interleaved float32.
    rate: int = 16_000
    channels: int = 1
    track: str = ""
    split: bool = False
    start: float = 0
    end: float | None = None


def frames_of(array: object, channels: int = 0) -> Any:
    """As float32 of shape (frames, channels), with a full scale of 1.

    `channels` is how many earlier pieces had, which tells how a very short one lies.
    """
    import numpy  # Only those who have arrays need it.

    values = numpy.asarray(array)
    if values.ndim == 1:
        values = values[:, None]
    elif values.ndim == 2 and values.shape[1] != channels:
        rows, columns = values.shape
        if rows == channels or rows < columns > _USUAL_CHANNELS:
            values = values.T  # As librosa and torchaudio have it.
    if values.ndim != 2 or not 0 < values.shape[1] <= _MOST_CHANNELS:
        raise OptionError(
            f"an array of shape {numpy.shape(array)} is not one recording; "  # type: ignore[call-overload,unused-ignore]
            "give (frames,) or (frames, channels)"
        )
    kind, size = values.dtype.kind, values.dtype.itemsize
    if kind == "f":
        if not -_LOUDEST <= values.min(initial=0) <= values.max(initial=0) <= _LOUDEST:
            raise OptionError(
                "the samples are not numbers from -1 to 1; scale them, or give them as int16"
            )
        return numpy.ascontiguousarray(values, numpy.float32)
    if (kind, size) not in (("i", 2), ("i", 4), ("u", 1)):
        raise OptionError(
            f"samples of type {values.dtype} have no usual scale; give floats from -1 to 1"
        )
    frames = numpy.ascontiguousarray(values, numpy.float32)
    frames /= 2 ** (8 * size - 1)
    return frames - 1 if kind == "u" else frames


def _content_of(audio: Any) -> Source:
    if isinstance(audio, (str, os.PathLike)):
        os.stat(audio)  # Raises FileNotFoundError and its kin, as `open` would.
        path = os.fsencode(audio)
        return Source(path=b"./-" if path == b"-" else path, origin=os.path.realpath(path))
    origin = None
    if hasattr(audio, "read"):
        name = getattr(audio, "name", None)
        if isinstance(name, (str, bytes, int)):
            origin = os.fsencode(f"/dev/fd/{name}" if isinstance(name, int) else name)
        if hasattr(audio, "encoding"):
            raise TypeError('the file is open as text; open it with "rb"')
        audio = audio.read()
    if isinstance(audio, (bytes, bytearray)) or (
        isinstance(audio, memoryview) and audio.itemsize == 1
    ):
        return Source(encoded=memoryview(bytes(audio)), origin=origin)
    if not hasattr(audio, "__array__"):
        raise TypeError(
            f"audio must be a path, bytes, a binary file or an array, not {type(audio).__name__}"
        )
    frames = frames_of(audio)
    return Source(samples=frames.reshape(-1), channels=frames.shape[1])


def source_of(
    audio: Audio,
    sample_rate: int | None,
    track: int | str | None,
    channels: str = "mix",
    start: float = 0,
    end: float | None = None,
) -> Source:
    source = _content_of(audio)
    if sample_rate is not None:
        if source.samples is None:
            raise OptionError("sample_rate is for arrays, and a file states its own; leave it out")
        source.rate = whole("sample_rate", sample_rate, least=1)
    source.track = "" if track is None else str(track)
    source.split = choice("channels", channels, ("mix", "split")) == "split"
    source.start = seconds("start", start) or 0
    source.end = seconds("end", end)
    return source
