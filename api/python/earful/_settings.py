"""The options of transcription, as callers give them and as the native half takes them."""

from __future__ import annotations

import difflib
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, TypedDict

from . import _values as values
from ._errors import OptionError


class ModelOptions(TypedDict, total=False):
    language: str | Sequence[str] | None
    translate: bool
    hints: str | Sequence[str] | None
    replace: Mapping[str, str] | None
    style: Literal["written", "verbatim", "clean"] | None
    beam: int | None
    timing: Literal["word", "segment"] | None
    aligner: str | os.PathLike[str] | None
    speakers: bool | int | str | tuple[int, int] | None
    voices: str | os.PathLike[str] | None
    vad: str | os.PathLike[str] | None
    batch_size: int | None
    threads: int | None
    precision: Literal["int8", "f32"] | None


class Options(ModelOptions, total=False):
    """Each is the flag of that name of `earful transcribe`. None gives its default."""

    model: str | os.PathLike[str] | None


#: What people who know faster-whisper try first.
_OTHER_NAMES = {
    "beam_size": "beam",
    "clip_timestamps": "start",
    "compute_type": "precision",
    "cpu_threads": "threads",
    "hotwords": "hints",
    "initial_prompt": "hints",
    "task": "translate",
    "word_timestamps": "timing",
}
_ABSENT = {
    "device": "Earful runs on the CPU",
    "download_root": "set the variable HF_HUB_CACHE",
    "vad_filter": 'speech is always sought, unless you give vad="none"',
}


@dataclass(frozen=True)
class Settings:
    """Empty or zero stands for the default."""

    model: bytes
    language: str
    translate: bool
    hints: tuple[str, ...]
    style: str
    beam: int
    timing: str
    aligner: bytes
    speakers: bool
    fewest_speakers: int
    most_speakers: int
    voices: bytes
    vad: bytes
    batch_size: int
    threads: int
    precision: str


def _speaker_range(value: object) -> tuple[int, int]:
    if value is None or isinstance(value, bool) or value == "auto":
        return 0, 0
    if isinstance(value, str):
        if not (found := re.fullmatch(r"(\d+)(?:-(\d+))?", value)):
            raise OptionError(f'speakers={value!r} is no count; give "auto", 2 or (2, 5)')
        value = (int(found[1]), int(found[2] or found[1]))
    ends = value if isinstance(value, (tuple, list)) and len(value) == 2 else (value, value)
    return values.whole("speakers", ends[0], 1), values.whole("speakers", ends[1], 1)


def _replacements(value: object) -> tuple[str, ...]:
    if value is not None and not isinstance(value, Mapping):
        raise TypeError(f"replace must be a dict, not {type(value).__name__}")
    for text in (one for pair in (value or {}).items() for one in pair):
        if not isinstance(text, str):
            raise TypeError(f'replace must hold strings, not {text!r}; "" leaves words out')
        if '"' in text or not text.isprintable():
            raise OptionError(f"replace cannot hold {text!r}; leave out quotes and line breaks")
    return tuple(f'"{heard}" -> "{written}"' for heard, written in (value or {}).items())


def settings_of(options: Mapping[str, object]) -> Settings:
    for name in options.keys() - Options.__annotations__.keys():
        if name in _ABSENT:
            raise TypeError(f"there is no option {name!r}; {_ABSENT[name]}")
        like = difflib.get_close_matches(name, Options.__annotations__)
        meant = _OTHER_NAMES.get(name, like[0] if like else None)
        raise TypeError(f"there is no option {name!r}" + (f"; see {meant!r}" if meant else ""))
    get = options.get
    fewest, most = _speaker_range(get("speakers"))
    return Settings(
        model=values.path("model", get("model")),
        language=",".join(values.texts("language", get("language"))),
        translate=values.flag("translate", get("translate")),
        hints=values.texts("hints", get("hints")) + _replacements(get("replace")),
        style=values.choice("style", get("style"), ("written", "verbatim", "clean")),
        beam=values.whole("beam", get("beam"), 1),
        timing=values.choice("timing", get("timing"), ("word", "segment")),
        aligner=values.path("aligner", get("aligner")),
        speakers=bool(get("speakers")),
        fewest_speakers=fewest,
        most_speakers=most,
        voices=values.path("voices", get("voices")),
        vad=values.path("vad", get("vad")),
        batch_size=values.whole("batch_size", get("batch_size"), 1),
        threads=values.whole("threads", get("threads")),
        precision=values.choice("precision", get("precision"), ("int8", "f32")),
    )
