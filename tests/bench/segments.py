"""How well `earful vad`, Silero and WebRTC find speech: in meetings, in no speech, and in noise."""

import argparse
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soundfile
from corpus import DATA, SAMPLE_RATE, Audio, clips
from detectors import HOP, Detector, Earful, Scores, Segments, Silero, WebRtc, read
from numpy.typing import NDArray
from scipy.stats import rankdata

RESAMPLES = 1000
DECIBELS = (20, 10, 0)
STEADY_NOISES = ("rain", "sea-waves", "helicopter", "fire")
OURS, PEER = "`tight`", "Silero"
DETECTORS: dict[str, Detector] = {
    PEER: Silero(),
    OURS: Earful("--preset tight"),
    "`tight --voice-check 0`": Earful("--preset tight --voice-check 0"),
    "`tight --lookahead 300`": Earful("--preset tight --lookahead 300"),
    "`tight --lookahead 0`": Earful("--preset tight --lookahead 0"),
    "`tight --events`": Earful("--preset tight --events"),
    "`tight --vad builtin`": Earful("--preset tight --vad builtin"),
    "`asr`": Earful("--preset asr"),
    "`meeting`": Earful("--preset meeting"),
    "`firered`": Earful("--preset firered"),
    "WebRTC, mode 1": WebRtc(1),
    "WebRTC, mode 3": WebRtc(3),
}
Mask = NDArray[np.bool_]
Picks = NDArray[np.int64]


@dataclass(frozen=True)
class Labelled:
    paths: list[Path]
    speech: list[Mask]


@dataclass(frozen=True)
class Figure:
    """A percentage, and the same for each of the resamplings of clips that all detectors share."""

    value: float
    resampled: Scores

    @classmethod
    def of(cls, measure: Callable[[Picks], float], count: int) -> "Figure":
        picks = np.random.default_rng(0).integers(count, size=(RESAMPLES, count))
        return cls(100 * measure(np.arange(count)), 100 * np.array([measure(row) for row in picks]))

    def __sub__(self, other: "Figure") -> "Figure":
        return Figure(self.value - other.value, self.resampled - other.resampled)

    def __format__(self, style: str) -> str:
        low, high = np.percentile(self.resampled, [2.5, 97.5])
        return f"{self.value:{style}} [{low:{style}}, {high:{style}}]"


def frames_in(segments: Segments, count: int) -> Mask:
    middles = (np.arange(count) + 0.5) / 100
    inside = np.zeros(count, dtype=bool)
    for start, end in segments:
        inside |= (middles >= start) & (middles < end)
    return inside


def labelled(paths: list[Path], segments: list[Segments]) -> Labelled:
    counts = [soundfile.info(path).frames // HOP - 2 for path in paths]
    return Labelled(paths, list(map(frames_in, segments, counts)))


def labelled_folder(folder: Path) -> Labelled:
    paths = sorted([*folder.glob("*.flac"), *folder.glob("*.wav")])
    tables = [np.loadtxt(path.with_suffix(".txt"), usecols=(0, 1), ndmin=2) for path in paths]
    return labelled(paths, [[(start, end) for start, end in table] for table in tables])


def noise_for(index: int, length: int) -> Audio:
    """Pink noise for every fifth clip, and recorded noises for the rest."""
    if index % 5 == len(STEADY_NOISES):
        spectrum = np.fft.rfft(np.random.default_rng(index).standard_normal(length))
        hertz = np.fft.rfftfreq(length, 1 / SAMPLE_RATE)
        return np.fft.irfft(spectrum / np.sqrt(hertz + 50), length).astype(np.float32)
    paths = sorted((DATA / "nonspeech").glob(f"{STEADY_NOISES[index % 5]}*.flac"))
    return np.resize(read(paths[index // 5 % len(paths)]), length)


def noisy_chapters(folder: Path, decibels: int) -> Labelled:
    """No detector labels these: speech is the clean frames within 25 dB of the clip's loud ones."""
    found = Labelled([], [])
    for index, clip in enumerate(clips("chapters")):
        clean = clip.audio()
        powers = (clean[: (len(clean) // HOP - 2) * HOP].reshape(-1, HOP) ** 2).mean(axis=1)
        speech = powers > np.percentile(powers, 95) * 10**-2.5
        noise = noise_for(index, len(clean))
        mixed = clean + noise * np.sqrt(powers[speech].mean() / noise.var() / 10 ** (decibels / 10))
        found.paths.append(folder / f"{decibels}-{index:02}.wav")
        found.speech.append(speech)
        soundfile.write(found.paths[-1], mixed / max(1, abs(mixed).max()), SAMPLE_RATE)
    return found


def rates(detector: Detector, test_set: Labelled) -> Callable[[str], Figure]:
    rows = []
    for segments, speech in zip(detector.segments(test_set.paths), test_set.speech, strict=True):
        rows.append(np.bincount(2 * speech + frames_in(segments, len(speech)), minlength=4))
    counts = np.array(rows)

    def measure(name: str, picks: Picks) -> float:
        rejected, false, missed, hit = counts[picks].sum(axis=0)
        part, rest = {
            "F1": (2 * hit, false + missed),
            "false": (false, rejected),
            "missed": (missed, hit),
        }[name]
        return float(part / (part + rest))

    return lambda name: Figure.of(lambda picks: measure(name, picks), len(rows))


def area_under_curve(detector: Detector, test_set: Labelled) -> Figure:
    scores = [
        detector.scores(path)[: len(speech)]
        for path, speech in zip(test_set.paths, test_set.speech, strict=True)
    ]
    # wins[i, j] counts the pairs in which speech of clip i outscores non-speech of clip j.
    yes = [own[speech[: len(own)]] for own, speech in zip(scores, test_set.speech, strict=True)]
    no = [own[~speech[: len(own)]] for own, speech in zip(scores, test_set.speech, strict=True)]
    wins = np.array(
        [[rankdata([*a, *b])[: len(a)].sum() - len(a) * (len(a) + 1) / 2 for b in no] for a in yes]
    )
    pairs = np.outer(list(map(len, yes)), list(map(len, no)))
    return Figure.of(
        lambda p: float(wins[np.ix_(p, p)].sum() / pairs[np.ix_(p, p)].sum()), len(scores)
    )


def print_table(headings: list[str], rows: dict[str, list[Figure]]) -> None:
    print(f"\n| Detector | {' | '.join(headings)} |\n|{'---|' * (len(headings) + 1)}")
    for name, figures in rows.items():
        print(f"| {name} | {' | '.join(f'{figure:.1f}' for figure in figures)} |")
    differences = (
        f"{ours - theirs:+.1f}" for ours, theirs in zip(rows[OURS], rows[PEER], strict=True)
    )
    print(f"| {OURS} less {PEER} | {' | '.join(differences)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, help="More audio, with Audacity's labels")
    for labelled_set in map(labelled_folder, [DATA / "vad/ami", *parser.parse_args().folders]):
        rows = {}
        for name, detector in DETECTORS.items():
            figures = map(rates(detector, labelled_set), ("F1", "false", "missed"))
            rows[name] = [area_under_curve(detector, labelled_set), *figures]
        print_table(["AUC", "F1", "False alarms", "Misses"], rows)

    paths = sorted((DATA / "nonspeech").glob("*.flac"))
    with tempfile.TemporaryDirectory() as folder:
        sets = [(labelled(paths, [[] for _ in paths]), "false")]
        sets += [(noisy_chapters(Path(folder), decibels), "missed") for decibels in DECIBELS]
        rows = {
            name: [rates(one, own)(kind) for own, kind in sets] for name, one in DETECTORS.items()
        }
    print_table(["False alarms without speech", *(f"Misses at {d} dB" for d in DECIBELS)], rows)


if __name__ == "__main__":
    main()
