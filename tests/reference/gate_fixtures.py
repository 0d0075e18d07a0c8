"""`torch.save` files with the structure of FireRedVAD's, and Kaldi features to run them on."""

import argparse
import os
import struct
from collections import OrderedDict
from pathlib import Path
from typing import Any

import kaldi_native_fbank
import numpy as np
import torch
from numpy.typing import NDArray
from safetensors.torch import save_file
from torch.nn import functional

BINS = 80
Weights = OrderedDict[str, torch.Tensor]


def kaldi_features(clip: NDArray[np.float32]) -> NDArray[np.float32]:
    options = kaldi_native_fbank.FbankOptions()
    options.frame_opts.dither = 0
    options.mel_opts.num_bins = BINS
    fbank = kaldi_native_fbank.OnlineFbank(options)
    fbank.accept_waveform(16000, (clip * 32768).tolist())
    return np.array([fbank.get_frame(i) for i in range(fbank.num_frames_ready)], dtype=np.float32)


def write_cmvn(path: Path, features: NDArray[np.float32]) -> None:
    wide = features.astype(np.float64)
    rows = np.array([[*wide.sum(0), len(wide)], [*(wide**2).sum(0), 0]])
    path.write_bytes(b"\0BDM " + struct.pack("<bibi", 4, 2, 4, BINS + 1) + rows.tobytes())


def random_weights(blocks: int, hidden: int, channels: int, taps: int) -> Weights:
    weights: Weights = OrderedDict()

    def linear(name: str, outputs: int, inputs: int, bias: bool = True) -> None:
        weights[f"{name}.weight"] = torch.randn(outputs, inputs) / inputs**0.5
        if bias:
            weights[f"{name}.bias"] = 0.1 * torch.randn(outputs)

    def memory(name: str) -> None:
        for side in ("lookback", "lookahead"):
            weights[f"{name}.{side}_filter.weight"] = torch.randn(channels, 1, taps) / taps

    linear("dfsmn.fc1.0", hidden, BINS)
    linear("dfsmn.fc2.0", channels, hidden)
    memory("dfsmn.fsmn1")
    for i in range(blocks - 1):
        linear(f"dfsmn.fsmns.{i}.fc1.0", hidden, channels)
        linear(f"dfsmn.fsmns.{i}.fc2", channels, hidden, bias=False)
        memory(f"dfsmn.fsmns.{i}.fsmn")
    linear("dfsmn.dnns.0", hidden, channels)
    linear("out", 1, hidden)
    return weights


def run(weights: Weights, blocks: int, features: torch.Tensor) -> torch.Tensor:
    """The whole clip at once, with torch's own convolutions."""

    def linear(name: str, x: torch.Tensor) -> torch.Tensor:
        return functional.linear(x, weights[f"{name}.weight"], weights.get(f"{name}.bias"))

    def memory(name: str, x: torch.Tensor) -> torch.Tensor:
        back, ahead = (weights[f"{name}.{s}_filter.weight"] for s in ("lookback", "lookahead"))
        taps, channels = back.shape[-1], x.shape[1]
        past = functional.conv1d(functional.pad(x.T, (taps - 1, 0)), back, groups=channels)
        future = functional.conv1d(functional.pad(x.T, (-1, taps)), ahead, groups=channels)
        return x + (past + future).T

    x = memory("dfsmn.fsmn1", linear("dfsmn.fc2.0", linear("dfsmn.fc1.0", features).relu()).relu())
    for name in (f"dfsmn.fsmns.{i}" for i in range(blocks - 1)):
        x = x + memory(f"{name}.fsmn", linear(f"{name}.fc2", linear(f"{name}.fc1.0", x).relu()))
    return linear("out", linear("dfsmn.dnns.0", x).relu()).sigmoid()[:, 0]


def checkpoint(weights: Weights) -> dict[str, Any]:
    arguments = argparse.Namespace(idim=BINS, R=8, M=1, H=256, P=128, dropout=0.05, odim=1)
    return {"args": arguments, "model_state_dict": weights, "epoch": 3, "note": None}


class CallsFunction:
    def __reduce__(self) -> tuple[Any, ...]:
        return os.getcwd, ()


def write_oddities(folder: Path) -> None:
    grid = torch.arange(24, dtype=torch.float32).reshape(4, 6)
    views = {
        "transposed": grid.T,
        "inner": grid[1:3, 2:5],
        "parameter": torch.nn.Parameter(grid[3].bfloat16()),
        "steps": torch.tensor(7),
    }
    torch.save(views, folder / "views.pt", pickle_protocol=4)
    torch.save({"weight": grid, "extra": CallsFunction()}, folder / "calls-function.pt")


def write_gate_fixtures(root: Path, clip: NDArray[np.float32]) -> None:
    folder, archives = root / "fsmn", root / "archives"
    folder.mkdir()
    archives.mkdir()
    features = kaldi_features(clip)
    write_cmvn(folder / "cmvn.ark", features)
    weights = random_weights(blocks=3, hidden=24, channels=20, taps=6)
    torch.save(checkpoint(weights), folder / "model.pth.tar")
    normalised = torch.from_numpy((features - features.mean(0)) / features.std(0))
    expected = {"fbank": torch.from_numpy(features), "probabilities": run(weights, 3, normalised)}
    save_file({k: v.contiguous() for k, v in expected.items()}, folder / "expected.safetensors")
    write_oddities(archives)
