"""Writes assets/idle_units.bin: the units of Parakeet's feed-forwards that no sound uses.

The file has a record for each feed-forward, in order, of little-endian 32-bit words: the first 4
floats of its two weight matrices, a bit for each unit that is set if it stays, lowest first, and
the floats that the others add to its output on average.
"""

import argparse
import subprocess
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import sounds
import torch
from families import Parakeet, nemo_features
from sounds import RATE, SCENE, Audio, Mixer, Source, unpacked
from word_labels import actors, decoded, prompts

ROOT = Path(__file__).resolve().parents[2]
STEP = 256  # The int8 kernels rotate up to so many values together.
# Of the output, for each feed-forward. Their errors add up: at 2% they would outweigh the rounding.
LARGEST_ERROR = 0.005
SLOPES_EVERY = 8  # Scenes. How much a unit matters varies far less than how often it is used.
SPOKEN = [
    *(
        Source("tuxpaint-stamps-default", f"*_desc_{code}.ogg")
        for code in ("be", "bg", "ca", "da", "el", "es", "fr", "lt", "ro", "ru")
    ),
    *(
        Source("ktuberling-data", f"sounds/{code}/*")
        for code in ("de", "fi", "it", "pt", "sl", "sr", "sv", "uk")
    ),
    Source("klettres-data", "hu/*/*.ogg"),
    Source("klettres-data", "ar/*/*.ogg"),
    Source("klettres-data", "ml/*/*.ogg"),
]
SENTENCES = [
    *sounds.VOICES[1:],
    *sounds.OTHER_VOICES[1:],
    Source("asterisk-core-sounds-es-wav", "vm-*.wav"),
    Source("asterisk-core-sounds-it-wav", "vm-*.wav"),
    Source("festvox-ru", "ru_00*.wav"),
    Source("hedgewars-data", "voices/*/*.ogg"),
]
# eSpeak NG reads these, so that languages with few recordings or none are heard too.
SYNTHESISED = ("de", "fi", "hr", "hu", "lv", "pl", "pt", "sk", "sl", "sv", "uk", "ja", "tr")


def synthesised(language: str) -> Audio:
    texts = (path.read_text() for path in sorted(unpacked(SPOKEN[0].package).rglob("*.txt")))
    lines = [line for text in texts for line in text.splitlines()]
    said = [line.split("=", 1)[1] for line in lines if line.startswith(f"{language}.utf8=")]
    command = ["espeak-ng", "-v", language, "--stdout", " ".join(sorted(said, key=len)[-8:])]
    return decoded("wav", subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


def dry_scenes(mixer: Mixer) -> Iterator[Audio]:
    for sources, count in ((SPOKEN, 2), (SENTENCES, 4), (sounds.CREATURES, 1)):
        for group in sounds.load(sources):
            for _ in range(count):
                yield mixer.sequence([group], (0.95, 1.05), 0.4)
    for _ in range(4):
        yield mixer.sequence(mixer.backgrounds, (1, 1), 1)
    for talk, count in ((actors(), 24), (prompts(), 4)):
        for start in np.linspace(0, len(talk) - SCENE, count).astype(int):
            yield talk[start : start + SCENE]
    for language in SYNTHESISED:
        yield np.resize(synthesised(language), SCENE)


def scenes() -> Iterator[Audio]:
    """Half are in a room with noise, and some are as short as a remark."""
    mixer = Mixer(sounds.load(sounds.BACKGROUNDS), seed=0)
    for number, dry in enumerate(dry_scenes(mixer)):
        level = dry / (dry.std() + 1e-9)
        yield mixer.record(level) if number % 2 else 0.05 * level
        if number % 6 == 0:
            yield 0.05 * level[: 2 * RATE]


def feed_forwards(model: Any) -> list[Any]:
    return [half for b in model.encoder.layers for half in (b.feed_forward1, b.feed_forward2)]


class Probe:
    """Runs the encoder. Units and slopes are [feed-forwards, frames, units]."""

    def __init__(self, model: Any) -> None:
        self.model = model
        self.hidden: dict[int, torch.Tensor] = {}
        for index, half in enumerate(feed_forwards(model)):
            half.linear2.register_forward_pre_hook(partial(self.keep, index))

    def keep(self, index: int, _: Any, inputs: tuple[torch.Tensor]) -> None:
        self.hidden[index] = inputs[0]

    def units(self, scene: Audio, has_slopes: bool) -> torch.Tensor:
        inputs = nemo_features(scene)
        inputs["input_features"].requires_grad_(has_slopes)
        self.output = self.model.encoder_projector(self.model.encoder(**inputs).last_hidden_state)
        return torch.cat([*self.hidden.values()]).detach()

    def slopes(self) -> torch.Tensor:
        """Of the transducer's input along a random direction, for Hutchinson's estimate."""
        direction = torch.randn_like(self.output) / self.output.norm().item()
        hidden = [*self.hidden.values()]
        return torch.cat(torch.autograd.grad(self.output, hidden, direction, retain_graph=True))


def survey(probe: Probe, all_scenes: list[Audio]) -> tuple[torch.Tensor, torch.Tensor]:
    """Each unit's mean, and each feed-forward's units from the least useful on."""
    values, squares, reach = [], [], []
    for number, scene in enumerate(all_scenes):
        has_slopes = number % SLOPES_EVERY == 0
        units = probe.units(scene, has_slopes)
        values.append(units.mean(1))
        squares.append(units.square().mean(1))
        if has_slopes:
            reach.append(probe.slopes().square().mean(1))
    mean = torch.stack(values).mean(0)
    deviations = torch.stack(squares) - 2 * mean * torch.stack(values) + mean**2
    # The root of the mean square favours a unit that only a few scenes need.
    return mean, (deviations.square().mean(0).sqrt() * torch.stack(reach).mean(0)).argsort(1)


def losses(
    probe: Probe, some_scenes: list[Audio], mean: torch.Tensor, order: torch.Tensor
) -> torch.Tensor:
    """The output's squared relative error after each further step of units is dropped.

    Units err together, so this is far more than the sum of their own errors.
    """
    changes = []
    for scene in some_scenes:
        deviations = probe.units(scene, has_slopes=True) - mean[:, None]
        for _ in range(2):
            each = (probe.slopes() * deviations).sum(1).gather(1, order)
            changes.append(each.cumsum(1)[:, STEP - 1 :: STEP])
    return torch.stack(changes).square().mean(0)


def kept_units(order: torch.Tensor, errors: torch.Tensor) -> torch.Tensor:
    """Flags, as [feed-forwards, units]."""
    stays = (errors.cummax(1).values > LARGEST_ERROR**2).repeat_interleave(STEP, 1)
    return torch.zeros_like(stays).scatter(1, order, stays)


def record_of(half: Any, stays: torch.Tensor, mean: torch.Tensor) -> bytes:
    expand, contract = half.linear1.weight, half.linear2.weight
    signature = torch.cat([expand[0, :4], contract[0, :4]]).numpy().astype("<f4")
    average = (contract[:, ~stays] @ mean[~stays]).numpy().astype("<f4")
    bits = np.packbits(stays.numpy(), bitorder="little")
    return b"".join(part.tobytes() for part in (signature, bits, average))


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    torch.manual_seed(0)
    model = Parakeet("nvidia/parakeet-tdt-0.6b-v3").model.requires_grad_(False)
    probe, all_scenes = Probe(model), list(scenes())
    mean, order = survey(probe, all_scenes)
    errors = losses(probe, all_scenes[3::7], mean, order)
    stays = kept_units(order, errors)
    records = map(record_of, feed_forwards(model), stays, mean)
    (ROOT / "assets" / "idle_units.bin").write_bytes(b"".join(records))
    print("units that stay:", *stays.sum(1).tolist())


if __name__ == "__main__":
    main()
