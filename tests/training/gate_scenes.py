"""Scenes for the built-in gate to learn from, model-labelled by FireRedVAD and Silero."""

import multiprocessing
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import sounds
import torch
from firered import HOP, FireRed, fbank
from numpy.typing import NDArray
from scipy.ndimage import uniform_filter1d
from scipy.signal import fftconvolve, resample_poly
from silero_vad import load_silero_vad
from sounds import RATE, SCENE, Audio, Mixer, Source

FRAMES = SCENE // HOP - 2
VOICELESS_EVERY = 4
TEACHERS_LEVEL = 0.05  # Both miss soft speech, so they hear every scene at this one.

Groups = list[list[Audio]]
Scenes = tuple[torch.Tensor, torch.Tensor]  # Features [scenes, frames, bins], and probabilities.


@dataclass(frozen=True)
class Corpus:
    name: str
    seed: int
    voices: list[Source]
    effects: list[Source]
    music: list[Source]
    is_hard: bool = False  # More sounds that are like speech, and no help for the teachers.


TRAINING = Corpus(
    "training",
    1,
    [
        *sounds.VOICES,
        Source("festvox-ru", "ru_0[0-2]*.wav"),
        Source("hedgewars-data", "voices/*/*.ogg", ("Robot", "Singer")),
        Source("klettres-data", "*.ogg"),
    ],
    [
        *sounds.CREATURES,
        sounds.BACKGROUNDS[0],
        Source("megaglest-data", "tilesets/*/sounds/*"),
        Source("naev-data", "snd/sounds/*"),
    ],
    [
        *sounds.BACKGROUNDS[1:],
        Source("hedgewars-data", "Music/*.ogg"),
        Source("naev-data", "snd/music/*.ogg"),
    ],
)
HARD = replace(
    TRAINING,
    name="hard",
    seed=3,
    is_hard=True,
    effects=[
        *TRAINING.effects,
        Source("supertuxkart-data", "sfx/*.ogg"),
        Source("widelands-data", "sound/*/*.ogg"),
    ],
)
# It shares no package with those.
VALIDATION = Corpus(
    "validation",
    2,
    sounds.OTHER_VOICES,
    sounds.OTHER_SOUNDS,
    [Source("openclonk-data", "Music.ocg/*.ogg"), Source("scratch", "Music Loops/*")],
)


def decibels(amount: float) -> float:
    return float(10 ** (amount / 20))


def with_level(audio: NDArray[np.floating], level: float) -> Audio:
    return np.asarray(audio * (level / (audio.std() + 1e-9)), dtype=np.float32)


class Stage(Mixer):
    def __init__(self, corpus: Corpus, teacher: Path) -> None:
        super().__init__(sounds.load(corpus.music), corpus.seed)
        self.seed, self.is_hard = corpus.seed, corpus.is_hard
        self.voices, self.effects = sounds.load(corpus.voices), sounds.load(corpus.effects)
        self.firered = FireRed(teacher)

    def happens(self, chance: float) -> bool:
        return bool(self.random.random() < chance)

    def in_room(self, dry: Audio, echo_seconds: float) -> Audio:
        if echo_seconds > 0:
            decay = np.exp(-7 * np.arange(int(echo_seconds * RATE)) / RATE / echo_seconds)
            room = with_level(self.random.standard_normal(len(decay)) * decay, len(decay) ** -0.5)
            room *= decibels(self.random.uniform(-20, 8))
            room[0] = 1
            dry = fftconvolve(dry, room)[:SCENE]
        return self.coloured(dry, self.random.uniform(1, 5))

    def scattered(self, groups: Groups, speeds: tuple[float, float]) -> Audio:
        dry = self.sequence(groups, speeds, self.random.choice([0.1, 0.5, 1.5, 4, 8]))
        return np.roll(dry, self.random.integers(SCENE)).astype(np.float32)

    def bursts(self) -> Audio:
        """Knocks, clicks, rustles and breaths."""
        envelope = np.zeros(SCENE)
        longest = self.random.choice([0.02, 0.1, 0.5, 1.5])
        for _ in range(self.random.integers(2, 6 + 1 / longest)):
            time = np.linspace(0, 1, int(self.random.uniform(0.2, 1) * longest * RATE))
            shape = np.exp(-6 * time) if self.happens(0.5) else np.sin(np.pi * time) ** 2
            start = self.random.integers(SCENE - len(time))
            envelope[start : start + len(time)] += shape * decibels(self.random.uniform(-20, 0))
        crackle = np.exp(self.random.uniform(0, 1.2) * self.wander(self.random.uniform(5, 150)))
        return self.coloured(envelope * crackle * self.random.standard_normal(SCENE), 12)

    def scraping(self) -> Audio:
        """Noise in the rhythm of a voice, and in a timbre of its own."""
        rhythm = np.sqrt(
            uniform_filter1d(self.scattered(self.voices, (0.5, 1.5)) ** 2, 400).clip(0)
        )
        hiss = self.random.standard_normal(SCENE) * np.exp(
            self.random.uniform(0, 0.8) * self.wander(60)
        )
        return self.coloured(rhythm * hiss, self.random.uniform(5, 15))

    def effect(self) -> Audio:
        if self.is_hard and self.happens(0.45):
            return self.scraping() if self.happens(0.5) else self.bursts() + self.bursts()
        kind = self.random.choice(5, p=[0.25, 0.25, 0.25, 0.15, 0.1])
        if kind < 2:  # The first three sources are animals, which sound most like voices.
            return self.scattered(self.effects[:3] if kind == 0 else self.effects, (0.55, 1.8))
        if kind == 3:
            return self.sequence(self.backgrounds, (0.8, 1.25), 0).astype(np.float32)
        return self.bursts() if kind == 2 else self.buzz()

    def talk(self, echo_seconds: float) -> Audio:
        talk = self.in_room(self.scattered(self.voices, (0.8, 1.2)), echo_seconds)
        if self.happens(0.35):
            other = self.in_room(self.scattered(self.voices, (0.8, 1.2)), echo_seconds)
            talk += other * decibels(self.random.uniform(-25, 0))
        return talk * np.exp(self.random.uniform(0, 0.7) * self.wander(1)).astype(np.float32)

    def labels(self, sound: NDArray[np.floating]) -> torch.Tensor:
        audio = with_level(sound, TEACHERS_LEVEL)
        return (self.firered(audio)[0] + silero_on(audio)) / 2

    def scene(self, index: int) -> Scenes:
        """The teachers never hear the effects."""
        self.random = np.random.default_rng([self.seed, index])
        echo_seconds = self.random.uniform(0.1, 0.9) if self.happens(0.65) else 0
        noise = self.noise() * decibels(-self.random.triangular(-6, 10, 55)) * self.happens(0.92)
        if index % VOICELESS_EVERY == 0:
            heard, labels = noise, torch.zeros(FRAMES)
            if self.happens(0.9):
                heard = noise + self.in_room(self.effect(), echo_seconds)
        else:
            talk = with_level(self.talk(echo_seconds), 1)
            heard, labels = (
                talk + noise,
                self.labels(talk + noise * (1 if self.is_hard else decibels(-10))),
            )
            if self.happens(0.8 if self.is_hard else 0.5):
                effect = self.in_room(self.effect(), echo_seconds)
                heard += effect * decibels(-self.random.uniform(0, 30))
        if self.happens(0.15):
            rate = self.random.choice([8, 8, 11, 12])  # In kHz.
            heard = resample_poly(resample_poly(heard, rate, 16), 16, rate)
        heard = with_level(heard, decibels(self.random.triangular(-65, -28, -8))).clip(-1, 1)
        if self.happens(0.7):
            heard = (heard * 32768).round() / np.float32(32768)
        return fbank(heard).half(), labels.half()


@cache
def load_silero() -> Any:
    return load_silero_vad(onnx=True, sequence=True)


def silero_on(audio: Audio) -> torch.Tensor:
    """Its probability for each frame of a scene."""
    chunks = load_silero().audio_forward(audio)
    middles = (HOP * np.arange(FRAMES) + HOP // 2) / 512 - 0.5
    return torch.from_numpy(np.interp(middles, np.arange(len(chunks)), np.asarray(chunks)))


stages: list[Stage] = []  # Workers inherit it, since its recordings are too large to send.


def scene_as_arrays(index: int) -> list[NDArray[np.float16]]:
    return [part.numpy() for part in stages[-1].scene(index)]


def scenes_of(corpus: Corpus, count: int, teacher: Path) -> Scenes:
    """They are kept on disk: delete that file after changing how they are made."""
    path = sounds.WORK / f"{corpus.name}-{count}.pt"
    if not path.exists():
        torch.set_num_threads(1)
        stages.append(Stage(corpus, teacher))
        with multiprocessing.get_context("fork").Pool() as pool:
            scenes = pool.map(scene_as_arrays, range(count), chunksize=20)
        stages.clear()
        torch.save([torch.from_numpy(np.stack(part)) for part in zip(*scenes, strict=True)], path)
    features, labels = torch.load(path)
    return features, labels
