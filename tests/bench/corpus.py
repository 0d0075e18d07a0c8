"""Where the benchmarks find recordings, transcripts, programs and their own scratch space."""

import csv
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soundfile
from numpy.typing import NDArray

SAMPLE_RATE = 16000
ROOT = Path(__file__).resolve().parents[2]
DATA = Path(os.environ.get("EARFUL_SHARED", ROOT.parent / "shared")) / "data"
WORK = ROOT / ".references"
EARFUL = Path(os.environ.get("EARFUL_BINARY", ROOT / "build" / "earful"))
PROBE = EARFUL.with_name("earful-probe")

Audio = NDArray[np.float32]


@dataclass(frozen=True)
class Clip:
    """A recording and its human transcript."""

    path: Path
    language: str
    text: str

    def audio(self) -> Audio:
        samples, rate = soundfile.read(self.path, dtype="float32")
        if rate != SAMPLE_RATE or samples.ndim != 1:
            raise ValueError(f"{self.path} is not 16 kHz mono")
        return np.asarray(samples, dtype=np.float32)


def clips(*sets: str) -> list[Clip]:
    """The clips of the named folders under speech/, in the order of their refs.tsv."""
    found: list[Clip] = []
    for name in sets:
        folder = DATA / "speech" / name
        with (folder / "refs.tsv").open(encoding="utf-8", newline="") as table:
            rows = csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE)
            found += [Clip(folder / row["file"], row["language"], row["text"]) for row in rows]
    return found


def joined(name: str, parts: list[Clip]) -> Clip:
    """The parts end to end in one 16-bit WAV, which every peer can read."""
    path = WORK / "audio" / f"{name}.wav"
    path.parent.mkdir(parents=True, exist_ok=True)
    if not path.exists():
        soundfile.write(path, np.concatenate([part.audio() for part in parts]), SAMPLE_RATE)
    return Clip(path, parts[0].language, " ".join(part.text for part in parts))


def chapters(seconds: int | None = None) -> Clip:
    """With `seconds`, only the utterances that end within so many."""
    parts = sorted(clips("chapters"), key=lambda clip: clip.path.name)
    if seconds is None:
        return joined("chapters", parts)
    ends = np.cumsum([soundfile.info(part.path).duration for part in parts])
    return joined(f"chapters-{seconds}", parts[: int((ends <= seconds).sum())])


def interview() -> Clip:
    return joined("interview", [c for c in clips("long") if c.path.stem == "interview-RES0198"])


def other_interviews() -> list[Clip]:
    every = [clip for clip in clips("long") if clip.path.stem.startswith("interview")]
    return [joined(one.path.stem, [one]) for one in every if one.text != interview().text]


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
