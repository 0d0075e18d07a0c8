"""Distils assets/builtin_gate.safetensors, whose input is plain fbank features."""

import argparse
import copy
import time
from pathlib import Path

import gate_scenes
import torch
from firered import BINS
from gate_scenes import FRAMES, VOICELESS_EVERY, Scenes
from safetensors.torch import load_file, save_file
from small_fsmn import Shape, SmallFsmn, Tensors
from sounds import WORK
from torch import nn
from torch.nn import functional

ROOT = Path(__file__).resolve().parents[2]
FIRST_SHAPE, SHAPE = Shape(6, 20, 3), Shape(6, 40, 3)
BATCH, EXCERPT = 9, 400
CHECKS = 12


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
def validate(gate: SmallFsmn, scenes: Scenes) -> tuple[float, str]:
    logits = torch.cat([gate(part.float())[..., 0] for part in scenes[0].split(20)])
    loss = functional.binary_cross_entropy_with_logits(logits, scenes[1].float()).item()
    speech = (scenes[1] > 0.5).flatten()[logits.flatten().argsort()].double()
    area = (speech * (1 - speech).cumsum(0)).sum() / speech.sum() / (1 - speech).sum()
    alarms = (logits[::VOICELESS_EVERY] > 0).float().mean()
    return loss, f"loss {loss:.4f}, AUC {100 * area:.2f}, false alarms without voices {alarms:.1%}"


def train(
    training: Scenes, validation: Scenes, steps: int, start: Tensors | None = None
) -> Tensors:
    torch.manual_seed(0)
    gate = SmallFsmn(training[0][:400].float(), SHAPE if start else FIRST_SHAPE)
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
        logits = gate(features)[..., 0]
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
