"""Recordings with speaker labels: the shared ones, and conversations spliced from other voices."""

import random
import subprocess
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soundfile
from corpus import DATA, SAMPLE_RATE, WORK, Audio
from prompts import prompts

SHARED_SET = DATA / "speakers"
# The game's two fish, by the letter in their lines' names, and the telephone's readers.
CASTS = [
    ["cs-m", "cs-v"],
    ["nl-m", "nl-v"],
    ["en", "fr"],
    ["cs-v", "nl-v", "it"],
    ["en", "it", "ru"],
    ["cs-m", "nl-m", "ru", "en"],
    ["cs-m", "cs-v", "nl-m", "nl-v", "en", "it"],
    ["nl-v"],
]
SECONDS = 150


@dataclass(frozen=True)
class Labelled:
    kind: str
    audio: Path
    rttm: Path


def shared_set() -> list[Labelled]:
    return [
        Labelled(path.stem.split("-")[0].replace("call", "meeting"), path, rttm)
        for path in sorted(SHARED_SET.iterdir())
        if path.suffix in (".flac", ".opus") and (rttm := path.with_suffix(".rttm")).exists()
    ]


def decoded(path: Path) -> Audio:
    options = ["-f", "f32le", "-ac", "1", "-ar", str(SAMPLE_RATE), "-"]
    command: list[str | Path] = ["ffmpeg", "-nostdin", "-v", "error", "-i", path, *options]
    return np.frombuffer(subprocess.check_output(command), dtype=np.float32)


def trimmed(samples: Audio) -> Audio:
    """Without its quiet ends, at one level."""
    loud = np.flatnonzero(np.abs(samples) > 0.03 * np.abs(samples).max())
    kept = samples[loud[0] : loud[-1] + 1]
    return np.asarray(0.05 * kept / kept.std(), dtype=np.float32)


def lines_of(voice: str) -> list[Path]:
    language, _, fish = voice.partition("-")
    paths = [clip.path for clip in prompts(language) if not fish or f"-{fish}-" in clip.path.name]
    return [path for path in paths if path.stat().st_size > 5000]  # A few are empty.


def splice(cast: list[str], stem: Path, chance: random.Random) -> None:
    """Turns of one to three lines, of which a fifth start before the last one has ended."""
    lines = {voice: lines_of(voice) for voice in cast}
    mix = np.random.default_rng(0).normal(0, 0.001, (SECONDS + 90) * SAMPLE_RATE)
    turns, at, voice = [], SAMPLE_RATE // 2, ""
    spoken: dict[str, int] = defaultdict(int)
    while at < SECONDS * SAMPLE_RATE:
        others = [one for one in cast if one != voice] or cast
        voice = chance.choice(sorted(others, key=spoken.__getitem__)[:3])
        start = at
        for _ in range(chance.randint(1, 3)):
            samples = trimmed(decoded(chance.choice(lines[voice])))[: 12 * SAMPLE_RATE]
            mix[at : at + len(samples)] += samples
            end = at + len(samples)
            at = end + SAMPLE_RATE // 5
        turns.append((start / SAMPLE_RATE, (end - start) / SAMPLE_RATE, voice))
        spoken[voice] += end - start
        overlaps = len(cast) > 1 and chance.random() < 0.2
        at = end + int(SAMPLE_RATE * (-0.3 if overlaps else chance.uniform(0.1, 0.9)))
    soundfile.write(stem.with_suffix(".wav"), mix[: at + SAMPLE_RATE], SAMPLE_RATE)
    stem.with_suffix(".rttm").write_text(
        "".join(f"SPEAKER x 1 {a:.3f} {b:.3f} <NA> <NA> {who} <NA> <NA>\n" for a, b, who in turns)
    )


def spliced_set(seed: int) -> list[Labelled]:
    folder = WORK / "audio" / f"casts-{seed}"
    folder.mkdir(parents=True, exist_ok=True)
    stems = [folder / "+".join(cast) for cast in CASTS]
    for cast, stem in zip(CASTS, stems, strict=True):
        if not stem.with_suffix(".rttm").exists():
            splice(cast, stem, random.Random(f"{seed} {cast}"))
    return [Labelled("casts", s.with_suffix(".wav"), s.with_suffix(".rttm")) for s in stems]
