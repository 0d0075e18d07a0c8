"""Rewrites tests/fixtures: tiny random models, and what reference implementations make of them."""

import shutil
from pathlib import Path

import numpy as np
import onnx
import soundfile
import torch
from family_fixtures import write_family_fixtures
from gate_fixtures import write_gate_fixtures
from whisper_fixtures import write_whisper_fixtures

ROOT = Path(__file__).resolve().parents[2]
FIXTURES = ROOT / "tests" / "fixtures"
CLIP_SAMPLES = 27_123  # Under the tiny models' 2 s window, and not a whole number of frames.


def write_clip() -> Path:
    """Speech from the sample, relabelled as 16 kHz: pitch does not matter to a random model."""
    samples, _ = soundfile.read(ROOT / "assets" / "sample.flac", dtype="float32", start=18_000)
    hiss = np.random.default_rng(0).normal(0, 1e-3, CLIP_SAMPLES)
    path = FIXTURES / "clip.wav"
    soundfile.write(path, samples[:CLIP_SAMPLES] + hiss, 16000)
    return path


def write_onnx(path: Path) -> None:
    tensors = [
        onnx.numpy_helper.from_array(np.arange(6, dtype=np.float32).reshape(2, 3), "odd"),
        onnx.numpy_helper.from_array(np.array([7]), "count"),
    ]
    onnx.save(onnx.helper.make_model(onnx.helper.make_graph([], "none", [], [], tensors)), path)


def main() -> None:
    shutil.rmtree(FIXTURES / "models", ignore_errors=True)
    (FIXTURES / "models").mkdir(parents=True)
    clip, _ = soundfile.read(write_clip(), dtype="float32")
    torch.manual_seed(0)
    write_whisper_fixtures(FIXTURES / "models", clip)
    write_gate_fixtures(FIXTURES / "models", clip)
    write_family_fixtures(FIXTURES / "models", clip)
    write_onnx(FIXTURES / "models/archives/tensors.onnx")


if __name__ == "__main__":
    main()
