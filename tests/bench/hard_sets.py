"""Recordings of the kinds that recognisers get wrong with no sign, made from labelled speech.

A seed chooses the samples, so that one draw can guide a design and another can judge it.
"""

import csv
import random
import re
from math import gcd

import numpy as np
import soundfile
from corpus import DATA, SAMPLE_RATE, WORK, Audio, Clip, clips
from prompts import GAME, TELEPHONE, prompts
from scipy.signal import resample_poly

NUMBERS = ["4111111111111111", "12341234", "5550147", "88888888", "0000", "77077", "2223334444"]


def audio_of(clip: Clip) -> Audio:
    samples, rate = soundfile.read(clip.path, dtype="float32", always_2d=True)
    common = gcd(rate, SAMPLE_RATE)
    mono = resample_poly(samples.mean(axis=1), SAMPLE_RATE // common, rate // common)
    return np.asarray(mono, dtype=np.float32)


def levelled(audio: Audio, decibels: float = -26) -> Audio:
    return np.asarray(audio * 10 ** (decibels / 20) / audio.std(), dtype=np.float32)


def cut(audio: Audio, start: float, end: float) -> Audio:
    return audio[round(start * SAMPLE_RATE) : round(end * SAMPLE_RATE)]


def aligned_words() -> list[tuple[Clip, int, float, float]]:
    """LibriSpeech's words that have times: the clip, the word's place in it, its start and end."""
    by_path = {clip.path: clip for clip in clips("clean", "other")}
    found = []
    for name in ("clean", "other"):
        with (DATA / "speech" / name / "word_times.tsv").open() as table:
            for row in csv.DictReader(table, delimiter="\t"):
                clip = by_path[DATA / "speech" / name / row["file"]]
                if (words := clip.text.split()).count(row["word"]) == 1:
                    place = words.index(row["word"])
                    found.append((clip, place, float(row["start_s"]), float(row["end_s"])))
    return found


class HardSets:
    def __init__(self, seed: int) -> None:
        self.seed = seed
        self.folder = WORK / "audio" / f"hard-{seed}"

    def draw(self, purpose: str) -> random.Random:
        return random.Random(f"{purpose} {self.seed}")

    def hiss(self, seconds: float) -> Audio:
        noise = np.random.default_rng(self.seed).normal(0, 3e-4, round(seconds * SAMPLE_RATE))
        return noise.astype(np.float32)

    def save(self, name: str, parts: list[Audio], language: str, text: str) -> Clip:
        path = self.folder / f"{name}.flac"
        path.parent.mkdir(parents=True, exist_ok=True)
        soundfile.write(path, np.concatenate(parts).clip(-1, 1), SAMPLE_RATE)
        return Clip(path, language, text)

    def languages(self) -> list[Clip]:
        """The shared multilingual clips, and five sentences in each of seven languages."""
        found = clips("multilingual")
        for code in TELEPHONE + GAME:
            fit = [c for c in prompts(code) if re.fullmatch(r"(?:[^\d\s]+ ){6,20}[^\d\s]+", c.text)]
            for index, clip in enumerate(self.draw(code).sample(fit, 5)):
                audio = [levelled(audio_of(clip))]
                found.append(self.save(f"languages/{code}-{index}", audio, code, clip.text))
        return found

    def pairs(self) -> list[tuple[Clip, Clip, Clip]]:
        """Two clips in different languages, and the two with 0.3 s between them."""
        draw = self.draw("pairs")
        by_language: dict[str, list[Clip]] = {}
        for clip in self.languages():
            by_language.setdefault(clip.language, []).append(clip)
        found = []
        for index in range(24):
            a, b = (draw.choice(by_language[code]) for code in draw.sample(sorted(by_language), 2))
            parts = [levelled(audio_of(a)), self.hiss(0.3), levelled(audio_of(b))]
            both = f"{a.language}+{b.language}"
            found.append((a, b, self.save(f"pairs/{index}", parts, both, f"{a.text} {b.text}")))
        return found

    def single_words(self) -> list[Clip]:
        """Forty cut from English sentences, and eight said alone in each of five languages."""
        found = []
        for index, (clip, place, start, end) in enumerate(
            self.draw("words").sample(aligned_words(), 40)
        ):
            word = cut(clip.audio(), start, end)
            parts = [self.hiss(0.3), word, self.hiss(0.4)] if index % 4 else [word]
            found.append(self.save(f"words/{index}", parts, "en", clip.text.split()[place]))
        for code in TELEPHONE:
            fit = [
                clip
                for clip in prompts(code)
                if re.fullmatch(r"[^\W\d]{3,}\.?", clip.text) and "phonetic" not in clip.path.parts
            ]
            for index, clip in enumerate(self.draw(code).sample(fit, 8)):
                found.append(self.save(f"words/{code}-{index}", [audio_of(clip)], code, clip.text))
        return found

    def cuts(self, name: str, fewest: int, most: int) -> list[Clip]:
        """Sentences cut off after so many words. Every other one has silence after the cut."""
        fit = [
            (clip, place, end)
            for clip, place, _, end in aligned_words()
            if fewest <= place + 1 <= min(most, len(clip.text.split()) - 2)
        ]
        found = []
        for index, (clip, place, end) in enumerate(self.draw(name).sample(fit, 50)):
            parts = [cut(clip.audio(), 0, end), np.zeros(index % 2 * SAMPLE_RATE, np.float32)]
            text = " ".join(clip.text.split()[: place + 1])
            found.append(self.save(f"{name}/{index}", parts, "en", text))
        return found

    def digits(self) -> list[Clip]:
        """Numbers with repeats, from one recording of each digit, at three speeds."""
        draw = self.draw("digits")
        said = {c.path.stem: audio_of(c) for c in prompts("en") if c.path.parent.name == "digits"}
        found = []
        for pattern in NUMBERS:
            for pause in (0.05, 0.2, 0.5):
                swap = dict(zip("0123456789", draw.sample("0123456789", 10), strict=True))
                number = [swap[digit] for digit in pattern]
                parts = [part for digit in number for part in (said[digit], self.hiss(pause))]
                found.append(self.save(f"digits/{pattern}-{pause}", parts, "en", "".join(number)))
        return found

    def interrupted(self) -> list[Clip]:
        """Two sentences with a bark, an engine or a cock's crow between them."""
        draw = self.draw("interrupted")
        brief = [clip for clip in clips("clean") if len(clip.text.split()) <= 10]
        kinds = ("dog", "chainsaw", "rooster")
        found = []
        for path in sorted(p for kind in kinds for p in DATA.glob(f"nonspeech/{kind}*")):
            a, b = draw.sample(brief, 2)
            parts = [levelled(clip.audio()) for clip in (a, Clip(path, "", ""), b)]
            found.append(self.save(f"interrupted/{path.stem}", parts, "en", f"{a.text} | {b.text}"))
        return found

    def under_music(self) -> list[Clip]:
        """Read speech that is 5 dB softer than the music over it."""
        draw = self.draw("music")
        pieces = [Clip(path, "", "").audio() for path in sorted(DATA.glob("nonspeech/music-*"))]
        found = []
        for index, clip in enumerate(draw.sample(clips("clean"), 24)):
            speech = levelled(clip.audio(), -31)
            piece = pieces[index % len(pieces)]
            music = np.resize(np.roll(piece, draw.randrange(len(piece))), len(speech))
            found.append(self.save(f"music/{index}", [speech + levelled(music)], "en", clip.text))
        return found
