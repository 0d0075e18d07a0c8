"""Trains assets/speech_edges.safetensors, which corrects FireRedVAD at edges and in noise.

Its input is that model's normalised features, and then the output of its sixth block. Its first
logit is added to a share of the model's own. Its second goes to the voice check.
"""

import argparse
import multiprocessing
from dataclasses import replace
from pathlib import Path

import numpy as np
import sounds
import torch
from firered import BINS, HOP, TAPPED_BLOCKS, FireRed, fbank
from gate_scenes import FRAMES, TEACHERS_LEVEL, TRAINING, Stage, decibels, silero_on, with_level
from numpy.typing import NDArray
from safetensors.torch import save_file
from scipy.ndimage import binary_closing, maximum_filter1d
from scipy.signal import resample_poly
from small_fsmn import Shape, SmallFsmn, Tensors
from sounds import RATE, SCENE, Audio, Source
from torch.nn import functional

ROOT = Path(__file__).resolve().parents[2]
CORPUS = replace(
    TRAINING,
    name="edges",
    seed=6,
    is_hard=True,
    voices=[
        *TRAINING.voices,
        *(
            Source(
                f"asterisk-core-sounds-{code}-wav", "*.wav", ("tone", "beep", "silence", "monkey")
            )
            for code in ("en", "es", "it")
        ),
    ],
    effects=[*sounds.CREATURES, sounds.BACKGROUNDS[0]],
    music=TRAINING.music[:3],
)
# The labels are Silero's on the dry voice, its loud frames among those, and Silero's on the scene.
SHAPE = Shape(blocks=6, lookback=30, lookahead=6, outputs=3)
BLOCK = 5
SCENES, STEPS, BATCH, EXCERPT = 5000, 9000, 12, 300
SHARES = (0.0, 0.3, 0.4)  # Of each label's logit. models/voice/tapped_fsmn.cpp has the model's.


class EdgeStage(Stage):
    def phrase(self, recording: Audio) -> Audio:
        """A long recording is mostly cut at two of its pauses."""
        if len(recording) <= 4 * RATE or self.happens(0.3):
            return recording
        peaks = np.abs(recording[: len(recording) // HOP * HOP]).reshape(-1, HOP).max(1)
        pauses = HOP * np.flatnonzero(maximum_filter1d(peaks, 7) < 0.15)
        start = self.random.choice(pauses) if len(pauses) else 0
        ends = pauses[pauses > start + self.random.uniform(0.5, 3) * RATE]
        return recording[start : ends[0]] if len(ends) else recording

    def dry_talk(self) -> Audio:
        """From one source, with the short pauses of running speech."""
        sizes = np.sqrt([sum(map(len, group)) for group in self.voices])
        group = self.voices[self.random.choice(len(sizes), p=sizes / sizes.sum())]
        longest_pause = self.random.choice([0.6, 1, 2, 4])
        parts: list[Audio] = []
        while sum(map(len, parts)) < SCENE:
            phrase = self.phrase(group[self.random.integers(len(group))])
            phrase = resample_poly(phrase, 20, self.random.integers(17, 25))
            pause = int(RATE * self.random.uniform(0.05, longest_pause))
            parts += [phrase * self.random.uniform(0.5, 1), np.zeros(pause, dtype=np.float32)]
        return np.roll(np.concatenate(parts)[:SCENE], self.random.integers(SCENE))

    def talker(self, echo_seconds: float) -> tuple[Audio, torch.Tensor]:
        dry = self.dry_talk()
        hiss = 0.003 * dry.std() * self.random.standard_normal(SCENE)
        soft = silero_on(with_level(dry + hiss, TEACHERS_LEVEL))
        power = np.diff(dry, prepend=0) ** 2 * 0.5 + dry**2  # Hisses count for more.
        power = power[120 : 120 + FRAMES * HOP].reshape(-1, HOP).mean(1)
        loud = (power > maximum_filter1d(power, 151) / 1000) & (maximum_filter1d(soft, 21) > 0.5)
        tight = binary_closing(np.pad(loud, 20), np.ones(15))[20:-20]
        return self.in_room(dry, echo_seconds), torch.stack([soft, torch.from_numpy(tight)], 1)

    def examples(self, index: int) -> NDArray[np.float16]:
        """Each frame's inputs and labels. Frequent faint voices would teach it to bridge pauses."""
        self.random = np.random.default_rng([self.seed, index])
        echo_seconds = self.random.uniform(0.1, 0.8) if self.happens(0.6) else 0
        heard = self.noise() * decibels(-self.random.triangular(-4, 12, 45))
        labels = torch.zeros(FRAMES, 2)
        if index % 6 == 0:
            heard = heard + self.in_room(self.effect(), echo_seconds)
        else:
            talk, labels = self.talker(echo_seconds)
            if self.happens(0.1):
                other, more = self.talker(echo_seconds)
                talk = talk + other * decibels(self.random.uniform(-10, 0))
                labels = torch.maximum(labels, more)
            swell = np.exp(self.random.uniform(0, 0.4) * self.wander(1))
            heard = heard + with_level(talk * swell, 1)
            if self.happens(0.7):
                effect = self.in_room(self.effect(), echo_seconds)
                heard = heard + effect * decibels(-self.random.uniform(-3, 25))
        if self.happens(0.15):
            heard = resample_poly(resample_poly(heard, 1, 2), 2, 1)
        audio = with_level(heard, decibels(self.random.triangular(-62, -28, -10))).clip(-1, 1)
        on_scene = silero_on(with_level(heard, TEACHERS_LEVEL))[:, None]
        rows = torch.cat([inputs_for(self.firered, audio), labels, on_scene], 1)
        return np.asarray(rows, dtype=np.float16)


def inputs_for(model: FireRed, audio: Audio) -> torch.Tensor:
    block = model(audio)[1].chunk(len(TAPPED_BLOCKS), 1)[TAPPED_BLOCKS.index(BLOCK)]
    return torch.cat([(fbank(audio) - model.mean) / model.deviation, block], 1)


stages: list[EdgeStage] = []  # Workers inherit it, since its recordings are too large to send.


def examples_of(index: int) -> NDArray[np.float16]:
    return stages[-1].examples(index)


def all_examples(model: Path) -> torch.Tensor:
    """They are kept on disk: delete that file after changing how they are made."""
    path = sounds.WORK / f"{CORPUS.name}-{SCENES}.npy"
    if not path.exists():
        stages.append(EdgeStage(CORPUS, model))
        with multiprocessing.get_context("fork").Pool() as pool:
            np.save(path, np.stack(pool.map(examples_of, range(SCENES), chunksize=10)))
    return torch.from_numpy(np.load(path))


def train(examples: torch.Tensor) -> SmallFsmn:
    torch.manual_seed(0)
    inputs = examples.shape[-1] - SHAPE.outputs
    network = SmallFsmn(examples[::12, ::7, :inputs].float(), SHAPE)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 3e-3, STEPS, pct_start=0.05)
    for _ in range(STEPS):
        scenes, starts = (torch.randint(n, (BATCH,)) for n in (len(examples), FRAMES - EXCERPT))
        picks = [examples[i, at : at + EXCERPT] for i, at in zip(scenes, starts, strict=True)]
        x, labels = torch.stack(picks).float().tensor_split([inputs], -1)
        # Each scene gets a new tone, and loses a fifth of the block's channels.
        x[..., :BINS] += 0.15 * functional.interpolate(
            torch.randn(BATCH, 1, 8), BINS, mode="linear"
        )
        kept = functional.dropout(torch.ones(BATCH, 1, inputs - BINS), 0.2)
        x[..., BINS:] = torch.lerp(network.mean[BINS:], x[..., BINS:], kept)
        optimiser.zero_grad()
        functional.binary_cross_entropy_with_logits(network(x), labels).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
        optimiser.step()
        schedule.step()
    return network


def with_stored_outputs(tensors: Tensors) -> Tensors:
    shares = torch.tensor([SHARES, (0, 0, 1)])
    return tensors | {name: shares @ tensors[name] for name in ("out.weight", "out.bias")}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path, help="FireRedVAD's folder VAD, with model.safetensors")
    model = parser.parse_args().model
    torch.set_num_threads(1)  # So that the result does not depend on the number of cores.
    torch.set_flush_denormal(True)
    tensors = train(all_examples(model)).checkpoint()
    save_file(with_stored_outputs(tensors), ROOT / "assets" / "speech_edges.safetensors")


if __name__ == "__main__":
    main()
