"""Where the speech is, and who speaks, with no transcript."""

from __future__ import annotations

import os
from dataclasses import dataclass
from typing import Literal, NamedTuple

from . import _native
from ._audio import Audio, source_of
from ._listener import Listener, Progress
from ._process import uses_threads
from ._settings import settings_of
from ._values import path, seconds, text


class Speech(NamedTuple):
    start: float
    end: float


class Turn(NamedTuple):
    start: float
    end: float
    speaker: str


@dataclass(frozen=True)
class SpeechSettings:
    preset: str
    threshold: float | None
    min_speech: float | None
    min_silence: float | None
    pad_before: float | None
    pad_after: float | None
    max_segment: float | None
    vad: bytes


def find_speech(
    audio: Audio,
    *,
    sample_rate: int | None = None,
    track: int | str | None = None,
    preset: Literal["asr", "tight", "meeting", "firered"] = "asr",
    threshold: float | None = None,
    min_speech: float | None = None,
    min_silence: float | None = None,
    pad_before: float | None = None,
    pad_after: float | None = None,
    max_segment: float | None = None,
    vad: str | os.PathLike[str] | None = None,
    progress: Progress | None = None,
) -> list[Speech]:
    """As `earful vad`. What is None gets the preset's value; `max_segment=0` sets no limit."""
    settings = SpeechSettings(
        text("preset", preset),
        seconds("threshold", threshold),
        seconds("min_speech", min_speech),
        seconds("min_silence", min_silence),
        seconds("pad_before", pad_before),
        seconds("pad_after", pad_after),
        seconds("max_segment", max_segment),
        path("vad", vad),
    )
    source = source_of(audio, sample_rate, track)
    return [Speech(*row) for row in _native.find_speech(source, settings, Listener(progress))]


def find_speakers(
    audio: Audio,
    *,
    sample_rate: int | None = None,
    track: int | str | None = None,
    channels: Literal["mix", "split"] = "mix",
    speakers: int | str | tuple[int, int] = "auto",
    voices: str | os.PathLike[str] | None = None,
    threads: int | None = None,
    progress: Progress | None = None,
) -> list[Turn]:
    """As `earful speakers`. The turns are in order of their starts, and may overlap."""
    settings = settings_of({"speakers": speakers, "voices": voices, "threads": threads})
    source = source_of(audio, sample_rate, track, channels)
    listener = Listener(progress)
    uses_threads(listener)
    return [Turn(*row) for row in _native.find_speakers(source, settings, listener)]
