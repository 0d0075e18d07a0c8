"""Delays from speech to text, out of timed live events and word times that neither side made."""

import difflib
import json
import re
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from corpus import SAMPLE_RATE, WORK, Clip
from numpy.typing import NDArray
from speed import convert_for_peers

# When it arrived, in seconds from the start of the recording, and the event.
TimedEvent = tuple[float, dict[str, Any]]
HEADINGS = "Draft | Commit | Last word | Final"
SAME_WORD_SECONDS = 0.5


def plain_words(text: str) -> list[str]:
    return re.findall(r"[a-z0-9]+", text.lower().replace("'", ""))


def word_ends(clip: Clip) -> list[tuple[str, float]]:
    """Each word and the time at which it ends, from faster-whisper run offline."""
    path = WORK / "audio" / f"{clip.path.stem}.words.json"
    if not path.exists():
        from faster_whisper import BatchedInferencePipeline, WhisperModel

        model = WhisperModel(str(convert_for_peers("whisper-base") / "ct2"), compute_type="int8")
        segments, _ = BatchedInferencePipeline(model).transcribe(
            clip.audio(), language="en", beam_size=1, word_timestamps=True
        )
        timed = [word for segment in segments for word in segment.words]
        path.write_text(json.dumps([(p, w.end) for w in timed for p in plain_words(w.word)]))
    return [(word, end) for word, end in json.loads(path.read_text())]


def loud_frames(clip: Clip) -> NDArray[np.bool_]:
    """For each 10 ms, whether it is within 25 dB of the recording's loud ones."""
    audio, hop = clip.audio(), SAMPLE_RATE // 100
    powers = (audio[: len(audio) // hop * hop].reshape(-1, hop) ** 2).mean(axis=1)
    return np.asarray(powers > np.percentile(powers, 95) * 10**-2.5)


def end_of_sound(loud: NDArray[np.bool_], word_end: float) -> float:
    """Whisper ends a last word early, so it moves to the last loud frame, by 0.3 s at most."""
    first = round(word_end * 100)
    later = np.flatnonzero(loud[first : first + 30])
    return word_end + (float(later[-1] + 1) / 100 if len(later) else 0)


@dataclass
class Delays:
    """In seconds. A word counts if the offline run has it too, and a last word in any case."""

    draft: list[float] = field(default_factory=list)
    commit: list[float] = field(default_factory=list)
    last: list[float] = field(default_factory=list)  # From the end of speech to its last commit.
    final: list[float] = field(default_factory=list)

    def extend(self, other: "Delays") -> None:
        self.draft += other.draft
        self.commit += other.commit
        self.last += other.last
        self.final += other.final

    def cells(self) -> str:
        """Those of `HEADINGS`."""
        last = spread_of(self.last, 100)
        return " | ".join([*map(spread_of, (self.draft, self.commit)), last, spread_of(self.final)])


def spread_of(seconds: list[float], high: int = 95) -> str:
    return "{:.2f} / {:.2f}".format(*np.percentile(seconds, [50, high])) if seconds else "-"


def committed_text(events: list[TimedEvent]) -> str:
    return "".join(event["text"] for _, event in events if event["type"] == "commit")


def delays_of(events: list[TimedEvent], clip: Clip) -> Delays:
    words: list[str] = []
    committed_at: list[float] = []
    ended_at: dict[int, float] = {}
    last_ends: dict[int, float] = {}  # For each commit's last word, by the program itself.
    last_starts: dict[int, float] = {}
    # When each word was first shown at each place: a wrong guess does not count as a draft of it.
    shown_at: dict[tuple[int, str], float] = {}
    for at, event in events:
        fresh = plain_words(event.get("text", ""))
        for place, word in enumerate(fresh, len(words)):
            shown_at.setdefault((place, word), at)
        if event["type"] == "commit":
            words += fresh
            committed_at += [at] * len(fresh)
            if fresh and "end" in event:
                last_ends[len(words) - 1] = event["end"]
                last_starts[len(words) - 1] = event.get("words", [event])[-1]["start"]
        elif event["type"] == "end":
            ended_at.setdefault(len(words) - 1, at)

    spoken = word_ends(clip)
    matcher = difflib.SequenceMatcher(None, words, [word for word, _ in spoken], autojunk=False)
    loud = loud_frames(clip)
    delays = Delays()
    for first, first_spoken, count in matcher.get_matching_blocks():
        for place in range(first, first + count):
            end = spoken[first_spoken + place - first][1]
            delays.draft.append(shown_at[place, words[place]] - end)
            delays.commit.append(committed_at[place] - end)
            # A word that is said twice, as "okay" often is, may be matched with the earlier one.
            if last_starts.get(place, end) < end + SAME_WORD_SECONDS:
                last_ends[place] = end
    for place in ended_at.keys() & last_ends.keys():
        delays.last.append(committed_at[place] - end_of_sound(loud, last_ends[place]))
        delays.final.append(ended_at[place] - last_ends[place])
    return delays
