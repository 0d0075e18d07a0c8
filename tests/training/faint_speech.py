"""Trains assets/faint_speech.bin, which finds speech that FireRedVAD loses in noise.

The file is laid out as assets/voice_check.bin is. Its output is added to a share of the model's own
logit.
"""

import argparse
import multiprocessing
from dataclasses import replace
from pathlib import Path

import numpy as np
import sounds
import torch
from firered import HOP, FireRed
from gate_scenes import FRAMES, TRAINING, Stage, decibels, with_level
from numpy.typing import NDArray
from scipy.ndimage import binary_closing, maximum_filter1d
from scipy.signal import resample_poly
from sounds import SCENE, Audio
from torch.nn import functional
from voice_check import save, with_normalisation

CORPUS = replace(
    TRAINING,
    name="faint",
    seed=4,
    is_hard=True,
    effects=[*sounds.CREATURES, sounds.BACKGROUNDS[0]],
    music=TRAINING.music[:3],
)
SCENES, STEPS, HIDDEN = 2400, 12000, 128
OWN_SHARE = 0.75  # Of the model's logit; models/voice/tapped_networks.cpp has it too.
LABELS = 2


class FaintStage(Stage):
    def talker(self, echo_seconds: float) -> tuple[Audio, torch.Tensor]:
        """Both labels are of the dry voice: the teachers' mean, and its loud frames among those."""
        dry = self.sequence(self.voices, (0.85, 1.2), self.random.choice([0.3, 0.6, 1.5, 4]))
        dry = np.roll(dry, self.random.integers(SCENE)).astype(np.float32)
        soft = self.labels(dry + 0.003 * dry.std() * self.random.standard_normal(SCENE)).float()
        power = np.diff(dry, prepend=0) ** 2 * 0.5 + dry**2  # Hisses count for more.
        power = power[120 : 120 + FRAMES * HOP].reshape(-1, HOP).mean(1)
        loud = (power > maximum_filter1d(power, 151) / 1000) & (soft.numpy() > 0.3)
        tight = binary_closing(np.pad(loud, 20), np.ones(15))[20:-20]
        labels = torch.stack([soft, torch.from_numpy(tight).float()], 1)
        return self.in_room(dry, echo_seconds), labels

    def examples(self, index: int) -> NDArray[np.float16]:
        """For every fourth frame: what the tapped blocks hold, the model's logit and the labels."""
        self.random = np.random.default_rng([self.seed, index])
        echo_seconds = self.random.uniform(0.1, 0.8) if self.happens(0.6) else 0
        heard = self.noise() * decibels(-self.random.triangular(-5, 12, 50))
        labels = torch.zeros(FRAMES, LABELS)
        if index % 6 == 0:
            heard = heard + self.in_room(self.effect(), echo_seconds)
        else:
            talk, labels = self.talker(echo_seconds)
            if self.happens(0.3):
                other, more = self.talker(echo_seconds)
                talk = talk + other * decibels(self.random.uniform(-20, 0))
                labels = torch.maximum(labels, more)
            swell = np.exp(self.random.uniform(0, 0.7) * self.wander(1))
            heard = heard + with_level(talk * swell, 1)
            if self.happens(0.5):
                effect = self.in_room(self.effect(), echo_seconds)
                heard = heard + effect * decibels(-self.random.uniform(0, 30))
        if self.happens(0.15):
            heard = resample_poly(resample_poly(heard, 1, 2), 2, 1)
        level = decibels(self.random.triangular(-62, -28, -10))
        speech, taps = self.firered(with_level(heard, level).clip(-1, 1))
        rows = torch.cat([taps, speech.logit(1e-4)[:, None], labels], 1)
        return np.asarray(rows[index % 4 :: 4], dtype=np.float16)


stages: list[FaintStage] = []  # Workers inherit it, since its recordings are too large to send.


def examples_of(index: int) -> NDArray[np.float16]:
    return stages[-1].examples(index)


def all_examples(model: Path) -> torch.Tensor:
    """They are kept on disk: delete that file after changing how they are made."""
    path = sounds.WORK / f"{CORPUS.name}-{SCENES}.npy"
    if not path.exists():
        stages.append(FaintStage(CORPUS, model))
        with multiprocessing.get_context("fork").Pool() as pool:
            np.save(path, np.concatenate(pool.map(examples_of, range(SCENES), chunksize=10)))
    return torch.from_numpy(np.load(path))


def train(examples: torch.Tensor) -> list[torch.Tensor]:
    taps, labels = examples[:, : -1 - LABELS], examples[:, -LABELS:]
    mean, deviation = taps[::20].float().mean(0), taps[::20].float().std(0)
    first, second = torch.nn.Linear(len(mean), HIDDEN), torch.nn.Linear(HIDDEN, LABELS)
    network = torch.nn.Sequential(first, torch.nn.ReLU(), second)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 3e-3, total_steps=STEPS)
    for _ in range(STEPS):
        picks = torch.randint(len(taps), (512,))
        logits = network(functional.dropout((taps[picks].float() - mean) / deviation, 0.2))
        optimiser.zero_grad()
        functional.binary_cross_entropy_with_logits(logits, labels[picks].float()).backward()
        optimiser.step()
        schedule.step()
    network.requires_grad_(False)
    output = [(1 - OWN_SHARE) * part.mean(0) for part in second.parameters()]
    return [*with_normalisation(first, mean, deviation), *output]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path, help="FireRedVAD's folder VAD, with model.safetensors")
    model = parser.parse_args().model
    torch.set_num_threads(1)
    examples = all_examples(model)
    torch.manual_seed(0)
    save("faint_speech.bin", FireRed(model), train(examples))


if __name__ == "__main__":
    main()
