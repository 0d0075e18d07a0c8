"""Trains assets/word_edges.bin, which finds the edges of words in Parakeet's early states.

The file is little-endian float32: the first 8 of the `encoder_projector.bias` that it was trained
for, then the weights, [outputs, inputs], and the biases of each of its three layers. The second
layer's inputs are five frames side by side. The outputs are the logits that a word starts in each
10 ms of a frame, and then that one ends there.
"""

import argparse
from pathlib import Path

import numpy as np
import torch
from families import Parakeet, nemo_features
from scipy.signal import resample_poly
from sounds import RATE, SCENE, Audio, Mixer
from torch.nn import functional
from word_labels import Passage, labelled_speech

ROOT = Path(__file__).resolve().parents[2]
BLOCKS = 9  # It reads the output of so many.
NARROW, HIDDEN, TAPS = 48, 64, 5
SLOTS, FRAMES = 8, SCENE // 1280
STEPS = 2500

Example = tuple[torch.Tensor, torch.Tensor, torch.Tensor]  # States, edges, where those are known.


class QuietMixer(Mixer):
    """Its rooms and noises, without the recordings of music."""

    def noise(self) -> Audio:
        spectrum = np.fft.rfft(self.random.standard_normal(SCENE))
        slope = (np.arange(len(spectrum)) + 500.0) ** self.random.uniform(0, 1)
        return 0.4 * self.coloured(np.fft.irfft(spectrum / slope, SCENE), 3)


def labels_for(passages: list[Passage], start: float, speed: float) -> tuple[torch.Tensor, ...]:
    """A narrow peak at each edge, as [start or end, slots]."""
    middles = start + speed * (torch.arange(FRAMES * SLOTS) + 0.5) / 100
    edges, known = torch.zeros(2, len(middles)), torch.zeros(len(middles), dtype=torch.bool)
    for passage in passages:
        if passage.end < start or passage.start > middles[-1]:
            continue
        known |= (middles >= passage.start) & (middles < passage.end)
        distances = (middles - torch.tensor(passage.words)[:, :, None]) / 0.015
        edges = torch.maximum(edges, torch.exp(-0.5 * distances**2).amax(0))
    return edges, known


@torch.inference_mode()
def early_states(encoder: torch.nn.Module, audio: Audio) -> torch.Tensor:
    states: torch.Tensor = encoder(**nemo_features(audio)).last_hidden_state
    return states[0, :FRAMES]


def make_examples(encoder: torch.nn.Module) -> list[Example]:
    mixer = QuietMixer([], seed=0)
    examples = []
    for audio, passages in labelled_speech():
        for first in range(0, len(audio) - 2 * SCENE, SCENE):
            steps = int(mixer.random.integers(17, 23))
            scene = resample_poly(audio[first : first + 2 * SCENE], 20, steps)[:SCENE]
            if mixer.random.random() < 0.4:
                scene = mixer.record(scene / (scene.std() + 1e-9))
            edges, known = labels_for(passages, first / RATE, steps / 20)
            examples.append((early_states(encoder, scene), edges, known))
    return examples


class EdgeFinder(torch.nn.Module):  # type: ignore[misc]
    def __init__(self, width: int) -> None:
        super().__init__()
        self.narrow = torch.nn.Linear(width, NARROW)
        self.mix = torch.nn.Linear(TAPS * NARROW, HIDDEN)
        self.output = torch.nn.Linear(HIDDEN, 2 * SLOTS)

    def forward(self, states: torch.Tensor) -> torch.Tensor:
        """From [scenes, frames, width] to [scenes, start or end, slots]."""
        padded = functional.pad(self.narrow(states), (0, 0, TAPS // 2, TAPS // 2))
        hidden = self.mix(padded.unfold(1, TAPS, 1).transpose(2, 3).flatten(2)).relu()
        logits: torch.Tensor = self.output(functional.dropout(hidden, 0.1, self.training))
        return logits.unflatten(2, (2, SLOTS)).transpose(1, 2).flatten(2)


def train(examples: list[Example]) -> EdgeFinder:
    states, edges, known = (torch.stack(part) for part in zip(*examples, strict=True))
    mean, deviation = states.mean((0, 1)), states.std((0, 1))
    states = (states - mean) / deviation
    network = EdgeFinder(len(mean))
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.3)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, total_steps=STEPS)
    for _ in range(STEPS):
        batch = torch.randint(len(states), (6,))
        logits = network(states[batch] + 0.7 * torch.randn_like(states[:1]))
        losses = functional.binary_cross_entropy_with_logits(logits, edges[batch], reduction="none")
        optimiser.zero_grad()
        (losses * known[batch, None]).mean().backward()
        optimiser.step()
        schedule.step()
    with torch.no_grad():  # The normalisation goes into the first layer.
        network.narrow.weight /= deviation
        network.narrow.bias -= network.narrow.weight @ mean
    network.eval().requires_grad_(False)
    return network


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    torch.manual_seed(0)
    model = Parakeet("nvidia/parakeet-tdt-0.6b-v3").model
    del model.encoder.layers[BLOCKS:]
    network = train(make_examples(model.encoder))
    values = [model.encoder_projector.bias[:8].detach(), *network.parameters()]
    torch.cat([part.flatten() for part in values]).numpy().astype("<f4").tofile(
        ROOT / "assets" / "word_edges.bin"
    )


if __name__ == "__main__":
    main()
