"""FireRedVAD in torch, with what its blocks hold on the way."""

from functools import cache
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file
from sounds import RATE, Audio
from torch.nn import functional

BINS = 80
HOP = RATE // 100
TAPPED_BLOCKS = (1, 3, 5, 7)


@cache
def mel_filters() -> torch.Tensor:
    mels = 1127 * torch.log1p(torch.tensor([20, 8000, *np.arange(257) * 31.25]) / 700)
    step = (mels[1] - mels[0]) / (BINS + 1)
    centres = mels[0] + step * torch.arange(1, BINS + 1)
    return (1 - (mels[2:, None] - centres).abs() / step).clamp(min=0).float()


def fbank(audio: Audio) -> torch.Tensor:
    """Kaldi's, for all frames at once."""
    frames = torch.from_numpy(audio).float().unfold(0, 400, HOP) * 32768
    frames = frames - frames.mean(1, keepdim=True)
    frames = (frames - 0.97 * frames.roll(1, 1)) * torch.hann_window(400, periodic=False) ** 0.85
    spectrum = torch.fft.rfft(frames, 512)
    return ((spectrum.real**2 + spectrum.imag**2) @ mel_filters()).clamp(min=2**-23).log()


class FireRed:
    def __init__(self, folder: Path) -> None:
        self.weights = load_file(folder / "model.safetensors")
        sums = np.frombuffer((folder / "cmvn.ark").read_bytes()[15:], "<f8").reshape(2, 81)
        mean, square = torch.tensor(sums[:, :80] / sums[0, 80])
        self.mean, self.deviation = mean.float(), (square - mean**2).sqrt().float()

    def linear(self, x: torch.Tensor, name: str) -> torch.Tensor:
        return functional.linear(
            x, self.weights[f"{name}.weight"], self.weights.get(f"{name}.bias")
        )

    def memory(self, x: torch.Tensor, name: str) -> torch.Tensor:
        taps = [self.weights[f"{name}.{side}_filter.weight"] for side in ("lookback", "lookahead")]
        padded = functional.pad(x.T[None], (taps[0].shape[2] - 1, taps[1].shape[2]))
        return x + functional.conv1d(padded, torch.cat(taps, 2), groups=x.shape[1])[0].T

    @torch.no_grad()
    def __call__(self, audio: Audio) -> tuple[torch.Tensor, torch.Tensor]:
        """Each frame's probability of speech, and the tapped blocks' outputs side by side."""
        x = self.linear((fbank(audio) - self.mean) / self.deviation, "dfsmn.fc1.0").relu()
        blocks = [self.memory(self.linear(x, "dfsmn.fc2.0").relu(), "dfsmn.fsmn1")]
        for name in (f"dfsmn.fsmns.{i}" for i in range(7)):
            x = self.linear(self.linear(blocks[-1], f"{name}.fc1.0").relu(), f"{name}.fc2")
            blocks.append(blocks[-1] + self.memory(x, f"{name}.fsmn"))
        speech = self.linear(self.linear(blocks[-1], "dfsmn.dnns.0").relu(), "out")[:, 0].sigmoid()
        return speech, torch.cat([blocks[i] for i in TAPPED_BLOCKS], 1)
