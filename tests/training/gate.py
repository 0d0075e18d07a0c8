"""Distils assets/builtin_gate.safetensors, a small FSMN in FireRedVAD's layout.

Its input is plain fbank features, since their normalisation is folded into the first layer.
"""

import argparse
import copy
import time
from pathlib import Path

import gate_scenes
import torch
from firered import BINS
from gate_scenes import FRAMES, VOICELESS_EVERY, Scenes
from safetensors.torch import load_file, save_file
from sounds import WORK
from torch import nn
from torch.nn import functional

ROOT = Path(__file__).resolve().parents[2]
BLOCKS, HIDDEN, CHANNELS = 6, 96, 48
LOOKAHEAD = 3  # Frames, in each block.
FIRST_LOOKBACK, LOOKBACK = 20, 40
BATCH, EXCERPT = 9, 400
CHECKS = 12

Tensors = dict[str, torch.Tensor]


class Memory(nn.Module):  # type: ignore[misc]
    def __init__(self, lookback: int) -> None:
        super().__init__()
        self.lookback = lookback
        self.taps = nn.Parameter(0.05 * torch.randn(CHANNELS, 1, 1, lookback + LOOKAHEAD))

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        # As an image with its channels last, which is torch's fast form.
        padded = functional.pad(x, (0, 0, self.lookback - 1, LOOKAHEAD))[:, None].permute(
            0, 3, 1, 2
        )
        return x + functional.conv2d(padded, self.taps, groups=CHANNELS)[:, :, 0].transpose(1, 2)


class Gate(nn.Module):  # type: ignore[misc]
    def __init__(self, features: torch.Tensor, lookback: int) -> None:
        super().__init__()
        self.mean, self.deviation = features.mean((0, 1)), features.std((0, 1))
        inputs = [BINS] + [CHANNELS] * (BLOCKS - 1)
        self.expand = nn.ModuleList(nn.Linear(size, HIDDEN) for size in inputs)
        self.project = nn.ModuleList(
            nn.Linear(HIDDEN, CHANNELS, bias=i == 0) for i in range(BLOCKS)
        )
        self.memory = nn.ModuleList(Memory(lookback) for _ in range(BLOCKS))
        self.head, self.out = nn.Linear(CHANNELS, CHANNELS), nn.Linear(CHANNELS, 1)

    def forward(self, features: torch.Tensor) -> torch.Tensor:
        x = (features - self.mean) / self.deviation
        for i in range(BLOCKS):
            projected = self.project[i](self.expand[i](x).relu_())
            x = self.memory[i](projected.relu()) if i == 0 else x + self.memory[i](projected)
        return self.out(self.head(x).relu_())[..., 0]

    def checkpoint(self) -> Tensors:
        own = self.state_dict()
        own["expand.0.weight"] = own["expand.0.weight"] / self.deviation
        own["expand.0.bias"] = own["expand.0.bias"] - own["expand.0.weight"] @ self.mean
        tensors: Tensors = {}
        for name, values in own.items():
            names = stored_names(name)
            parts = values[:, 0].tensor_split([-LOOKAHEAD], 2) if len(names) > 1 else [values]
            tensors |= {key: part.contiguous() for key, part in zip(names, parts, strict=True)}
        return tensors

    def restore(self, tensors: Tensors) -> None:
        """A memory that was shorter gets zeros for its oldest taps."""
        own = {}
        for name, values in self.state_dict().items():
            stored = torch.cat([tensors[key] for key in stored_names(name)], -1)
            missing = values.shape[-1] - stored.shape[-1]
            own[name] = functional.pad(stored, (missing, 0)).view_as(values).clone()
        own["expand.0.bias"] += own["expand.0.weight"] @ self.mean
        own["expand.0.weight"] *= self.deviation
        self.load_state_dict(own)


def stored_names(name: str) -> list[str]:
    """FireRedVAD's names for one of our tensors."""
    layer, *index, part = name.split(".")
    if not index:
        return [f"dfsmn.dnns.0.{part}" if layer == "head" else name]
    is_first = index == ["0"]
    block = "dfsmn" if is_first else f"dfsmn.fsmns.{int(index[0]) - 1}"
    if layer == "memory":
        memory = "fsmn1" if is_first else "fsmn"
        return [f"{block}.{memory}.{side}_filter.weight" for side in ("lookback", "lookahead")]
    return [f"{block}.{'fc1.0' if layer == 'expand' else 'fc2.0' if is_first else 'fc2'}.{part}"]


def excerpts(scenes: Scenes, picks: torch.Tensor) -> Scenes:
    frames = torch.randint(FRAMES - EXCERPT, (len(picks), 1)) + torch.arange(EXCERPT)
    return scenes[0][picks[:, None], frames].float(), scenes[1][picks[:, None], frames].float()


def varied_batch(scenes: Scenes) -> Scenes:
    """Some scenes get another's sounds beneath them, and each a new level and tone."""
    features, labels = excerpts(scenes, torch.randint(len(scenes[0]), (BATCH,)))
    count = BATCH // 3
    voiceless = VOICELESS_EVERY * torch.randint(len(scenes[0]) // VOICELESS_EVERY, (count,))
    extra = excerpts(scenes, voiceless)[0]
    own, other = (part.logsumexp((1, 2), keepdim=True) for part in (features[:count], extra))
    extra += (own - other).clamp(max=5) - 2 - 5 * torch.rand(count, 1, 1)  # 9 to 30 dB down.
    features[:count] = torch.logaddexp(features[:count], extra)
    tone = functional.interpolate(torch.randn(BATCH, 1, 8), BINS, mode="linear")
    return features + 0.6 * tone + 0.6 * torch.randn(BATCH, 1, 1), labels


@torch.no_grad()
def validate(gate: Gate, scenes: Scenes) -> tuple[float, str]:
    logits = torch.cat([gate(part.float()) for part in scenes[0].split(20)])
    loss = functional.binary_cross_entropy_with_logits(logits, scenes[1].float()).item()
    speech = (scenes[1] > 0.5).flatten()[logits.flatten().argsort()].double()
    area = (speech * (1 - speech).cumsum(0)).sum() / speech.sum() / (1 - speech).sum()
    alarms = (logits[::VOICELESS_EVERY] > 0).float().mean()
    return loss, f"loss {loss:.4f}, AUC {100 * area:.2f}, false alarms without voices {alarms:.1%}"


def train(
    training: Scenes, validation: Scenes, steps: int, start: Tensors | None = None
) -> Tensors:
    torch.manual_seed(0)
    gate = Gate(training[0][:400].float(), LOOKBACK if start else FIRST_LOOKBACK)
    if start:
        gate.restore(start)
    optimiser = torch.optim.AdamW(gate.parameters(), weight_decay=0.03, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, 1.5e-3 if start else 3e-3, steps, pct_start=0.05
    )
    best, least_loss, began = gate, float("inf"), time.monotonic()
    for step in range(1, steps + 1):
        features, labels = varied_batch(training)
        optimiser.zero_grad()
        logits = gate(features)
        loss = functional.binary_cross_entropy_with_logits(logits, labels)
        if start:  # Cross-entropy hardly tells 0.01 from 0.001, though a threshold may.
            loss = loss + 0.15 * functional.huber_loss(logits, labels.logit(1e-3))
        loss.backward()
        nn.utils.clip_grad_norm_(gate.parameters(), 1)
        optimiser.step()
        schedule.step()
        if step % (steps // CHECKS) == 0:
            loss, report = validate(gate, validation)
            print(f"Step {step}, {time.monotonic() - began:.0f} s: {report}", flush=True)
            if loss < least_loss:
                best, least_loss = copy.deepcopy(gate), loss
    return best.checkpoint()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path, help="FireRedVAD's folder VAD, with model.safetensors")
    parser.add_argument("--start", type=Path, help="The first round's result, to go on from")
    parser.add_argument("--output", type=Path, default=ROOT / "assets" / "builtin_gate.safetensors")
    arguments = parser.parse_args()
    validation = gate_scenes.scenes_of(gate_scenes.VALIDATION, 300, arguments.model)
    easy = gate_scenes.scenes_of(gate_scenes.TRAINING, 6000, arguments.model)
    hard = gate_scenes.scenes_of(gate_scenes.HARD, 4000, arguments.model)
    torch.set_num_threads(1)  # So that the result does not depend on the number of cores.
    torch.set_flush_denormal(True)
    first = load_file(arguments.start) if arguments.start else train(easy, validation, 24000)
    save_file(first, WORK / "first-round.safetensors")
    features, labels = (torch.cat([a, b[:2000]]) for a, b in zip(hard, easy, strict=True))
    save_file(train((features, labels), validation, 7200, first), arguments.output)


if __name__ == "__main__":
    main()
