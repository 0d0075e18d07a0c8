"""FireRedVAD in torch, with what its blocks hold on the way."""

from pathlib import Path

import kaldi_native_fbank as knf
import numpy as np
import torch
from safetensors.torch import load_file
from sounds import RATE, Audio
from torch.nn import functional

TAPPED_BLOCKS = (1, 3, 5, 7)


def fbank(audio: Audio) -> torch.Tensor:
    options = knf.FbankOptions()
    options.frame_opts.dither = 0
    options.mel_opts.num_bins = 80
    stream = knf.OnlineFbank(options)
    stream.accept_waveform(RATE, (audio * 32768).tolist())
    return torch.from_numpy(np.stack([stream.get_frame(t) for t in range(stream.num_frames_ready)]))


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
