"""The audio that the speed benchmark gives every engine."""

from dataclasses import dataclass
from pathlib import Path

import soundfile
from corpus import WORK, Clip, chapters, clips, interview, joined

RECORDINGS = ["chapters", "interview"]
START_SECONDS = 5


@dataclass(frozen=True)
class Job:
    name: str
    path: Path  # A WAV, or a folder that holds just the parts.
    parts: list[Clip]

    @property
    def seconds(self) -> float:
        return sum(map(duration, self.parts))


def duration(clip: Clip) -> float:
    return float(soundfile.info(clip.path).duration)


def long_job(recording: str, seconds: int | None) -> Job:
    clip = chapters(seconds) if recording == "chapters" else interview()
    return Job(recording, clip.path, [clip])


def clips_job(count: int) -> Job:
    folder = f"clips-{count}"
    chosen = enumerate(clips("clean", "other")[:count])
    parts = [joined(f"{folder}/{index:03}", [clip]) for index, clip in chosen]
    return Job("clips", WORK / "audio" / folder, parts)


def start_job() -> Job:
    nearest = min(clips("clean"), key=lambda clip: abs(duration(clip) - START_SECONDS))
    clip = joined("start", [nearest])
    return Job("start", clip.path, [clip])
