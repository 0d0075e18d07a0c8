"""A transcript as plain data. Times are seconds."""

from __future__ import annotations

import dataclasses
import json
import os
from dataclasses import dataclass, field
from typing import Any

from . import _native
from ._errors import OptionError


@dataclass
class Word:
    word: str  #: With the space before it, if there is one.
    start: float
    end: float
    probability: float
    speaker: str | None = None


@dataclass
class Segment:
    """A sentence, or part of a long one."""

    id: int
    start: float
    end: float
    text: str
    language: str | None = None
    speaker: str | None = None
    words: list[Word] = field(default_factory=list, repr=False)
    model: str | None = None  #: If several wrote the transcript.


@dataclass
class Gap:
    """Speech that has no text, or audio that is missing."""

    start: float
    end: float
    reason: str
    speaker: str | None = None


def _known(kind: Any, stored: dict[str, Any]) -> dict[str, Any]:
    return {one.name: stored[one.name] for one in dataclasses.fields(kind) if one.name in stored}


@dataclass
class Transcript:
    """The fields are those of the JSON format. Edit a segment's `text`, and its words follow."""

    source: str
    duration: float
    language: str | None
    model: str
    precision: str = field(repr=False)
    vad: str = field(repr=False)
    task: str = field(repr=False)
    timing: str = field(repr=False)
    segments: list[Segment]
    gaps: list[Gap]
    track: int | None = field(default=None, repr=False)
    channels: str | None = field(default=None, repr=False)

    @classmethod
    def read(cls, path: str | os.PathLike[str]) -> Transcript:
        """Reads saved JSON, or the events of a live session."""
        os.stat(path)
        return cls._from_json(_native.read_transcript(os.fsencode(path)))

    @property
    def text(self) -> str:
        return json.loads(self._written("json"))["text"]  # type: ignore[no-any-return]

    @property
    def words(self) -> list[Word]:
        return [word for segment in self.segments for word in segment.words]

    def __str__(self) -> str:
        return self.text

    def format(self, name: str) -> str:
        """As "txt", "srt", "vtt", "json", "tsv", "md", "timed.txt", or "html" without sound."""
        if name == "docx":
            raise OptionError('docx is not text; use save("NAME.docx")')
        return self._written(name).decode()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the format that the name ends with, over any file of that name."""
        name = os.fspath(path).lower()
        kind = "timed.txt" if name.endswith(".timed.txt") else os.path.splitext(name)[1][1:]
        _native.save_file(os.fsencode(path), self._written(kind), os.fsencode(self.source))

    def _written(self, name: str) -> bytes:
        return _native.format_transcript(json.dumps(self._stored()), name)

    def _stored(self) -> dict[str, Any]:
        def present(item: object) -> dict[str, Any]:
            return {key: value for key, value in vars(item).items() if value is not None}

        segments = [
            present(one) | {"words": [present(word) for word in one.words]} for one in self.segments
        ]
        gaps = [present(gap) for gap in self.gaps]
        return {"version": 1} | present(self) | {"segments": segments, "gaps": gaps}

    @classmethod
    def _from_json(cls, text: str) -> Transcript:
        stored = json.loads(text)
        for segment in stored["segments"]:
            segment["words"] = [Word(**_known(Word, word)) for word in segment["words"]]
        stored["segments"] = [Segment(**_known(Segment, one)) for one in stored["segments"]]
        stored["gaps"] = [Gap(**_known(Gap, gap)) for gap in stored["gaps"]]
        return cls(**_known(cls, stored))
