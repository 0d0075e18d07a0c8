"""Parakeet's encoder under ONNX Runtime: onnx_encoder.py MODEL WAV|FOLDER THREADS SETTING=N...

It prints the seconds that encoding so much audio takes, in clips of `clip` seconds, on `workers`
that share the threads. Loading, features and decoding are not counted.
"""

import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import onnxruntime
import soundfile

BINS, FRAME_RATE = 128, 100
# With random features, which are harder to round than speech's.
LEAST_COSINE = 0.9
# Its time is linear in the number of clips, so no more than this much is really encoded.
SAMPLE_SECONDS = 120


def features(seconds: int) -> dict[str, Any]:
    shape = (1, seconds * FRAME_RATE, BINS)
    return {"features": np.random.default_rng(0).standard_normal(shape, dtype=np.float32)}


def open_session(model: Path, threads: int, seconds: int) -> Any:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    # With the length known, it computes the projected distances once, as Earful does.
    options.add_free_dimension_override_by_name("frames", seconds * FRAME_RATE)
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


def write_onnx(checkpoint: Path, target: Path) -> None:
    """Dynamic int8. Pointwise convolutions become linear layers, so that they are quantised too."""
    import torch
    from onnxruntime.quantization import QuantType, quantize_dynamic
    from transformers import ParakeetForTDT

    class Pointwise(torch.nn.Module):  # type: ignore[misc]
        def __init__(self, convolution: Any) -> None:
            super().__init__()
            self.weight = torch.nn.Parameter(convolution.weight[:, :, 0].T.contiguous())

        def forward(self, channels_first: torch.Tensor) -> torch.Tensor:
            return (channels_first.transpose(1, 2) @ self.weight).transpose(1, 2)

    class States(torch.nn.Module):  # type: ignore[misc]
        def __init__(self) -> None:
            super().__init__()
            whole = ParakeetForTDT.from_pretrained(checkpoint, attn_implementation="eager")
            self.encoder = whole.encoder

        def forward(self, frames: torch.Tensor) -> Any:
            return self.encoder(frames).last_hidden_state

    network = States().eval().requires_grad_(False)
    example = torch.from_numpy(features(5)["features"])
    expected = network(example).numpy().ravel()
    for layer in network.encoder.layers:
        for name in ("pointwise_conv1", "pointwise_conv2"):
            setattr(layer.conv, name, Pointwise(getattr(layer.conv, name)))
    with TemporaryDirectory(dir=target.parent) as folder:
        exact = f"{folder}/f32.onnx"
        axes = {"features": {1: "frames"}}
        torch.onnx.export(
            network, (example,), exact, input_names=["features"], dynamic_axes=axes, dynamo=False
        )
        quantize_dynamic(
            exact,
            target,
            op_types_to_quantize=["MatMul"],
            per_channel=True,
            reduce_range=True,  # Or its sums saturate on AVX2. It costs no time.
            weight_type=QuantType.QInt8,
        )
    found = open_session(target, 2, 5).run(None, features(5))[0].ravel()
    cosine = found @ expected / np.linalg.norm(found) / np.linalg.norm(expected)
    if not cosine >= LEAST_COSINE:
        sys.exit(f"The exported encoder is wrong: its states have a cosine of {cosine:.2f}")


def main() -> None:
    model, audio, threads, *pairs = sys.argv[1:]
    chosen = {name: int(value) for name, value in (pair.split("=") for pair in pairs)}
    clip, workers = chosen["clip"], chosen.get("workers", 1)
    paths = sorted(Path(audio).glob("*.wav")) if Path(audio).is_dir() else [Path(audio)]
    seconds = sum(soundfile.info(path).duration for path in paths)
    session, inputs = open_session(Path(model), int(threads) // workers, clip), features(clip)
    count = workers * max(1, round(min(seconds, SAMPLE_SECONDS) / clip / workers))
    with ThreadPoolExecutor(workers) as pool:
        list(pool.map(session.run, [None] * workers, [inputs] * workers))
        began = time.perf_counter()
        list(pool.map(session.run, [None] * count, [inputs] * count))
        print((time.perf_counter() - began) * seconds / (count * clip))


if __name__ == "__main__":
    main()
