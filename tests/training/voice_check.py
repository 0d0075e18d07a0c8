"""Trains assets/voice_check.bin, which tells voices from the other sounds that FireRedVAD accepts.

The file is little-endian float32: the first 8 of the `out.weight` that it was trained for, then the
weights, [outputs, inputs], and the biases of each of its two layers.
"""

import argparse
from pathlib import Path

import numpy as np
import sounds
import torch
from firered import FireRed
from sounds import Audio, Mixer
from torch.nn import functional

ROOT = Path(__file__).resolve().parents[2]
HIDDEN = 64
CANDIDATE = 0.15  # Frames that FireRedVAD rates lower are no segment's, so they are not learnt.
STEPS = 6000

Scene = tuple[torch.Tensor, torch.Tensor, torch.Tensor]  # Probabilities, features, true speech.


def make_scene(detector: FireRed, mixer: Mixer, groups: list[list[Audio]], kind: str) -> Scene:
    """Labels are the model's own, from the same voices before any room or noise."""
    if kind == "voice":
        dry = mixer.sequence(groups, (0.85, 1.3), 1.5)
        return *detector(mixer.record(dry)), detector(dry * np.float32(0.05))[0] > 0.5
    dry = mixer.buzz() if kind == "buzz" else mixer.sequence(groups, (0.55, 1.8), 1)
    speech, features = detector(mixer.record(dry))
    return speech, features, torch.zeros(len(speech), dtype=torch.bool)


def make_examples(detector: FireRed, mixer: Mixer, scenes: int) -> tuple[torch.Tensor, ...]:
    """Features of frames with a voice, and of those without."""
    voices, creatures = sounds.load(sounds.VOICES), sounds.load(sounds.CREATURES)
    cycle = [(voices, "voice"), (creatures, "sound"), (creatures[:3], "sound"), ([], "buzz")]
    cycle += [(voices, "voice"), (creatures[:3], "sound"), (mixer.backgrounds, "sound")]
    positives, negatives = [], []
    for index in range(scenes):
        groups, kind = cycle[index % len(cycle)]
        speech, features, truth = make_scene(detector, mixer, groups, kind)
        if kind == "voice":
            positives.append(features[truth & (speech > CANDIDATE)][::2].clone())
        else:
            negatives.append(features[speech > CANDIDATE][::2].clone())
    return torch.cat(positives), torch.cat(negatives)


def with_normalisation(
    layer: torch.nn.Linear, mean: torch.Tensor, deviation: torch.Tensor
) -> tuple[torch.Tensor, torch.Tensor]:
    """The weights and biases with which it takes its inputs as they are."""
    weight = layer.weight / deviation
    return weight, layer.bias - weight @ mean


def save(name: str, detector: FireRed, parts: list[torch.Tensor]) -> None:
    values = [detector.weights["out.weight"][0, :8], *parts]
    flat = torch.cat([part.flatten() for part in values])
    flat.numpy().astype("<f4").tofile(ROOT / "assets" / name)


def train(positives: torch.Tensor, negatives: torch.Tensor) -> torch.nn.Sequential:
    mean, deviation = positives.mean(0), positives.std(0)
    first, second = torch.nn.Linear(len(mean), HIDDEN), torch.nn.Linear(HIDDEN, 1)
    network = torch.nn.Sequential(first, torch.nn.ReLU(), second)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.1)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 3e-3, total_steps=STEPS)
    labels = torch.tensor([1.0, 0.0]).repeat_interleave(256)
    for _ in range(STEPS):
        batch = torch.cat(
            [pool[torch.randint(len(pool), (256,))] for pool in (positives, negatives)]
        )
        logits = network(functional.dropout((batch - mean) / deviation, 0.1))[:, 0]
        optimiser.zero_grad()
        functional.binary_cross_entropy_with_logits(logits, labels).backward()
        optimiser.step()
        schedule.step()
    network.requires_grad_(False)
    first.weight.data, first.bias.data = with_normalisation(first, mean, deviation)
    return network


def kept(speech: torch.Tensor, certainty: torch.Tensor, level: float) -> torch.Tensor:
    """The frames of the `tight` preset's segments, near enough."""
    frames = (speech >= 0.2).nonzero()[:, 0]
    found = torch.zeros(len(speech), dtype=torch.bool)
    for run in frames.tensor_split((frames.diff() > 10).nonzero()[:, 0] + 1):
        if (
            len(run) >= 10
            and certainty[run].unfold(0, min(200, len(run)), 1).mean(1).max() >= level
        ):
            found[run[0] : run[-1] + 1] = True
    return found


def validate(detector: FireRed, mixer: Mixer, network: torch.nn.Sequential) -> None:
    sets = {"voice": sounds.load(sounds.OTHER_VOICES), "sound": sounds.load(sounds.OTHER_SOUNDS)}
    scenes = {
        kind: [make_scene(detector, mixer, groups, kind) for _ in range(120)]
        for kind, groups in sets.items()
    }
    print("| Least certainty | Speech missed % | Other sounds accepted % |\n|---|---|---|")
    for level in (0, 0.2, 0.3, 0.4, 0.5, 0.7):
        voice, sound = (
            torch.cat([kept(p, network(x)[:, 0].sigmoid(), level) for p, x, _ in scenes[kind]])
            for kind in sets
        )
        missed = ~voice[torch.cat([truth for _, _, truth in scenes["voice"]])]
        print(f"| {level} | {100 * missed.float().mean():.1f} | {100 * sound.float().mean():.1f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path, help="FireRedVAD's folder VAD, with model.safetensors")
    parser.add_argument("--scenes", type=int, default=2800)
    arguments = parser.parse_args()
    torch.manual_seed(0)
    detector = FireRed(arguments.model)
    mixer = Mixer(sounds.load(sounds.BACKGROUNDS), seed=0)
    network = train(*make_examples(detector, mixer, arguments.scenes))
    save("voice_check.bin", detector, list(network.parameters()))
    validate(detector, mixer, network)


if __name__ == "__main__":
    main()
