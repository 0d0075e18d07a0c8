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
from safetensors.torch import save_file
from torch import nn
from torch.nn import functional

ROOT = Path(__file__).resolve().parents[2]
BLOCKS, HIDDEN, CHANNELS = 6, 96, 48
LOOKBACK, LOOKAHEAD = 20, 3  # Frames, in each block.
BATCH, EXCERPT = 9, 400
CHECKS = 12


class Memory(nn.Module):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.taps = nn.Parameter(0.05 * torch.randn(CHANNELS, 1, 1, LOOKBACK + LOOKAHEAD))

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        # As an image with its channels last, which is torch's fast form.
        padded = functional.pad(x, (0, 0, LOOKBACK - 1, LOOKAHEAD))[:, None].permute(0, 3, 1, 2)
        return x + functional.conv2d(padded, self.taps, groups=CHANNELS)[:, :, 0].transpose(1, 2)


class Gate(nn.Module):  # type: ignore[misc]
    def __init__(self, features: torch.Tensor) -> None:
        super().__init__()
        self.mean, self.deviation = features.mean((0, 1)), features.std((0, 1))
        inputs = [BINS] + [CHANNELS] * (BLOCKS - 1)
        self.expand = nn.ModuleList(nn.Linear(size, HIDDEN) for size in inputs)
        self.project = nn.ModuleList(
            nn.Linear(HIDDEN, CHANNELS, bias=i == 0) for i in range(BLOCKS)
        )
        self.memory = nn.ModuleList(Memory() for _ in range(BLOCKS))
        self.head, self.out = nn.Linear(CHANNELS, CHANNELS), nn.Linear(CHANNELS, 1)

    def forward(self, features: torch.Tensor) -> torch.Tensor:
        x = (features - self.mean) / self.deviation
        for i in range(BLOCKS):
            projected = self.project[i](self.expand[i](x).relu_())
            x = self.memory[i](projected.relu()) if i == 0 else x + self.memory[i](projected)
        return self.out(self.head(x).relu_())[..., 0]

    def checkpoint(self) -> dict[str, torch.Tensor]:
        own = self.state_dict()
        own["expand.0.weight"] = own["expand.0.weight"] / self.deviation
        own["expand.0.bias"] = own["expand.0.bias"] - own["expand.0.weight"] @ self.mean
        layers = {"head": "dfsmn.dnns.0", "out": "out"}
        tensors = {}
        for i in range(BLOCKS):
            block = "dfsmn" if i == 0 else f"dfsmn.fsmns.{i - 1}"
            layers[f"expand.{i}"] = f"{block}.fc1.0"
            layers[f"project.{i}"] = f"{block}.fc2.0" if i == 0 else f"{block}.fc2"
            memory = f"{block}.fsmn1" if i == 0 else f"{block}.fsmn"
            back, ahead = own.pop(f"memory.{i}.taps")[:, 0].split([LOOKBACK, LOOKAHEAD], 2)
            tensors[f"{memory}.lookback_filter.weight"] = back.contiguous()
            tensors[f"{memory}.lookahead_filter.weight"] = ahead.contiguous()
        for name, values in own.items():
            layer, part = name.rsplit(".", 1)
            tensors[f"{layers[layer]}.{part}"] = values
        return tensors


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


def train(training: Scenes, validation: Scenes, steps: int) -> Gate:
    gate = Gate(training[0][:400].float())
    optimiser = torch.optim.AdamW(gate.parameters(), weight_decay=0.03, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 3e-3, steps, pct_start=0.05)
    best, least_loss, began = gate, float("inf"), time.monotonic()
    for step in range(1, steps + 1):
        features, labels = varied_batch(training)
        optimiser.zero_grad()
        functional.binary_cross_entropy_with_logits(gate(features), labels).backward()
        nn.utils.clip_grad_norm_(gate.parameters(), 1)
        optimiser.step()
        schedule.step()
        if step % (steps // CHECKS) == 0:
            loss, report = validate(gate, validation)
            print(f"Step {step}, {time.monotonic() - began:.0f} s: {report}", flush=True)
            if loss < least_loss:
                best, least_loss = copy.deepcopy(gate), loss
    return best


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path, help="FireRedVAD's folder VAD, with model.safetensors")
    parser.add_argument("--scenes", type=int, default=6000)
    parser.add_argument("--steps", type=int, default=24000)
    parser.add_argument("--output", type=Path, default=ROOT / "assets" / "builtin_gate.safetensors")
    arguments = parser.parse_args()
    validation = gate_scenes.scenes_of(gate_scenes.VALIDATION, 300, arguments.model)
    training = gate_scenes.scenes_of(gate_scenes.TRAINING, arguments.scenes, arguments.model)
    torch.manual_seed(0)
    torch.set_num_threads(1)  # So that the result does not depend on the number of cores.
    torch.set_flush_denormal(True)
    save_file(train(training, validation, arguments.steps).checkpoint(), arguments.output)


if __name__ == "__main__":
    main()
