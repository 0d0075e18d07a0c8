"""A transcript as plain data. Times are seconds."""

from __future__ import annotations

import copy
import dataclasses
import hashlib
import json
import os
import uuid
import warnings
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from . import _native
from ._errors import EarfulWarning, OptionError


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
    #: True if it starts one in an aligned text.
    paragraph: bool | None = field(default=None, repr=False)


@dataclass
class Gap:
    """Speech that has no text, or audio that is missing."""

    start: float
    end: float
    reason: str
    speaker: str | None = None


class _Unedited(NamedTuple):
    """A segment as it came."""

    text: str
    speaker: str | None
    time: tuple[float, float]
    time_of_words: tuple[float, float] | None
    segment: Segment  #: The object itself, with any edits.


class _History:
    """It may hold names that were taken out. As no dataclass, it is not opened by `asdict`."""

    def __init__(self, origin: bytes = b"", segments: dict[int, _Unedited] | None = None) -> None:
        #: The real path of the file that it came from, than which no copy is more readable.
        self.origin = origin
        self.segments = segments or {}  #: By their ids.
        #: The fingerprint of the file that was read, if all of its edits were used.
        self.read = ""
        #: A digest of its JSON as it came, if the same call would give that again.
        self.digest = ""
        self.speakers: set[str] = set()  #: The new names with which it has been written.


#: No file can be there, so what is saved from it is private.
_WITHHELD_ORIGIN = os.fsencode(os.path.join(os.devnull, "withheld"))


def _digest_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _time_of(words: list[Word]) -> tuple[float, float] | None:
    return (min(word.start for word in words), max(word.end for word in words)) if words else None


def _known(kind: Any, stored: dict[str, Any]) -> dict[str, Any]:
    return {one.name: stored[one.name] for one in dataclasses.fields(kind) if one.name in stored}


def _present(item: object) -> dict[str, Any]:
    return {k: v for k, v in vars(item).items() if v is not None and k[0] != "_"}


def _plain_number(value: Any) -> Any:
    """NumPy's numbers are not Python's."""
    return value.item() if hasattr(value, "item") else float(value)


@dataclass
class Transcript:
    """The fields are those of the JSON format. Edit a segment's `text` or a word, and the other
    follows in what is written. If both were edited, the text counts."""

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
    _history: _History = field(default_factory=_History, repr=False, compare=False)

    @classmethod
    def read(cls, path: str | os.PathLike[str]) -> Transcript:
        """Reads saved JSON, or the events of a live session."""
        os.stat(path)
        text, doubts, notices, fingerprint = _native.read_transcript(os.fsencode(path))
        for doubt in doubts + notices:
            warnings.warn(doubt, EarfulWarning, stacklevel=2)
        # Other doubts are about the files beside it.
        is_whole = not any(doubt.startswith(f"{os.fspath(path)}: ") for doubt in doubts)
        transcript = cls._from_json(text, path, can_recur=is_whole)
        transcript._history.read = fingerprint if is_whole else ""
        return transcript

    @property
    def text(self) -> str:
        return json.loads(self._written("json", warns=False))["text"]  # type: ignore[no-any-return]

    @property
    def words(self) -> tuple[Word, ...]:
        """To add or remove one, change its segment's `words`."""
        if any(self._has_old_words(segment) for segment in self.segments):
            doubt = "`words` are from before your edits of `text`; save and read it for new ones"
            warnings.warn(doubt, EarfulWarning, stacklevel=2)
        return tuple(word for segment in self.segments for word in segment.words)

    def __str__(self) -> str:
        return self.text

    def __getstate__(self) -> dict[str, Any]:
        """A pickle holds no more of an edited transcript than its JSON does."""
        segments = [self._as_edited(one, []) for one in self.segments]
        before = [(one.text, one.speaker) for one in self._history.segments.values()]
        is_edited = bool(before) and before != [
            (one["text"], one.get("speaker")) for one in segments
        ]
        is_edited = is_edited or bool(self._history.speakers)
        if self.source and not is_edited:
            return self._state()
        settled = self._from_json(self._written("json").decode(), None) if is_edited else self
        history = _History(self._history.origin and _WITHHELD_ORIGIN, settled._history.segments)
        return self._state() | settled._state() | {"_history": history}

    def __copy__(self) -> Transcript:
        return self._with_state(self._state())

    def __deepcopy__(self, copies: dict[int, Any]) -> Transcript:
        return self._with_state(copy.deepcopy(self._state(), copies))

    def _state(self) -> dict[str, Any]:
        """A copy may get other edits, so it does not own the files that this has saved."""
        return {key: value for key, value in vars(self).items() if key != "_token"}

    def _with_state(self, state: dict[str, Any]) -> Transcript:
        """A copy in memory stays as it was edited, unlike a pickle."""
        other = object.__new__(type(self))
        vars(other).update(state)
        return other

    def format(self, name: str) -> str:
        """As "txt", "srt", "vtt", "json", "tsv", "md", "timed.txt", or "html" without sound."""
        if name == "docx":
            raise OptionError('docx is not text; use save("NAME.docx")')
        return self._written(name).decode()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the format that the name ends with. A file of that name becomes NAME.bak if it
        has edits that did not come from this transcript, or go into it."""
        name = os.fspath(path).lower()
        kind = "timed.txt" if name.endswith(".timed.txt") else os.path.splitext(name)[1][1:]
        os.stat(os.path.dirname(path) or ".")
        target = os.fsencode(path)
        content, history = self._written(kind, target), self._history
        owners = self._owners_of(target)
        for doubt in _native.save_file(target, content, history.origin, owners, history.read):
            warnings.warn(doubt, EarfulWarning, stacklevel=2)

    def _owners_of(self, target: bytes) -> list[str]:
        """Whose files it may replace, of which the first will own the new one. What a model wrote
        is nobody's, a copy is its original's, and edits are those of the object that has them."""
        history = self._history
        original = history.origin.hex() if history.read else ""
        is_copy = os.path.realpath(target) != history.origin and history.digest == _digest_of(
            self._written("json", warns=False)
        )
        token = vars(self).setdefault("_token", uuid.uuid4().hex)
        return [original if is_copy else token, original, token, ""]

    def _written(self, name: str, target: bytes = b"", warns: bool = True) -> bytes:
        doubts: list[str] = []
        segments = [self._as_edited(one, doubts) for one in self.segments]
        emptied = [one for one in segments if self._has_lost_its_words(one)]
        # To empty all of them only makes the JSON smaller.
        if emptied and any(one.words for one in self.segments):
            gone = {id(one) for one in emptied}
            segments = [one for one in segments if id(one) not in gone]
        elif emptied:
            doubts.append("no segment has words any more, so their texts are written as they were")
        gaps = [_present(gap) for gap in self.gaps]
        stored = {"version": 1} | _present(self) | {"segments": segments, "gaps": gaps}
        named = {one.speaker for one in self._history.segments.values() if one.speaker}
        earlier = sorted(named | self._history.speakers)
        self._history.speakers |= {one["speaker"] for one in segments if one.get("speaker")} - named
        content, more = _native.format_transcript(
            json.dumps(stored, default=_plain_number),
            self._text_to_compare(),
            earlier,
            name,
            target,
            self._history.origin,
        )
        for doubt in doubts + more if warns else ():
            warnings.warn(doubt, EarfulWarning, stacklevel=3)
        return content

    def _text_to_compare(self) -> str:
        """The text as it came, which tells what names were changed. A segment's text may have
        moved to another without the edits of its words, or the reverse. So what edits took from
        one that is gone counts twice, and is missed even if it has moved."""
        parts = [one.text for one in self._history.segments.values()]
        kept = {id(one) for one in self.segments}
        for before in self._history.segments.values():
            if id(before.segment) not in kept:
                now = set(self._as_edited(before.segment, [])["text"].split())
                parts += (f". {word}" for word in before.text.split() if word not in now)
        return " ".join(parts)

    def _has_old_words(self, segment: Segment) -> bool:
        before = self._history.segments.get(segment.id)
        if before is None or segment.text == before.text:
            return False
        return "".join(word.word for word in segment.words).strip() == before.text.strip()

    def _has_lost_its_words(self, stored: dict[str, Any]) -> bool:
        before = self._history.segments.get(stored["id"])
        return (
            before is not None
            and before.time_of_words is not None
            and (stored["words"], stored["text"]) == ([], before.text)
        )

    def _as_edited(self, segment: Segment, doubts: list[str]) -> dict[str, Any]:
        """Its text, times and speaker follow its words, unless they were edited themselves."""
        stored = _present(segment) | {"words": [_present(word) for word in segment.words]}
        if not segment.words or segment.id not in self._history.segments:
            return stored
        text, speaker, time, time_of_words, _ = self._history.segments[segment.id]
        place = f"the segment at {segment.start} s"
        joined = "".join(word.word for word in segment.words)
        if joined.strip() not in (text.strip(), segment.text.strip()):
            if segment.text == text:
                stored["text"] = joined
            else:
                doubts.append(f"{place} has edits to its text and its words; only the text counts")
        spoken = _time_of(segment.words)
        if spoken and spoken != time_of_words:
            if (segment.start, segment.end) == time:
                stored["start"], stored["end"] = spoken
            elif spoken[0] < segment.start or spoken[1] > segment.end:
                doubts.append(f"{place} has words outside its times; only its own times count")
        named = {word.speaker for word in segment.words}
        if len(named) == 1 and named != {None} and segment.speaker == speaker:
            stored["speaker"] = named.pop()
        elif named - {speaker, segment.speaker, None}:
            doubts.append(f"{place} has words of other speakers; only its own speaker counts")
        return stored

    @classmethod
    def _from_json(
        cls, text: str, origin: str | bytes | os.PathLike[str] | None, can_recur: bool = False
    ) -> Transcript:
        stored = json.loads(text)
        for segment in stored["segments"]:
            segment["words"] = [Word(**_known(Word, word)) for word in segment["words"]]
        stored["segments"] = [Segment(**_known(Segment, one)) for one in stored["segments"]]
        stored["gaps"] = [Gap(**_known(Gap, gap)) for gap in stored["gaps"]]
        unedited = {
            one.id: _Unedited(one.text, one.speaker, (one.start, one.end), _time_of(one.words), one)
            for one in stored["segments"]
        }
        path = os.path.realpath(os.fsencode(origin)) if origin else b""
        history = _History(path, unedited)
        history.digest = _digest_of(text.encode()) if can_recur else ""
        return cls(**_known(cls, stored | {"_history": history}))
