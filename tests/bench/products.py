"""One linear layer on two threads: Earful's int8 beside oneDNN's, and OpenBLAS in f32."""

import argparse
import ctypes
import json
import os
import sys
import warnings

import torch
from corpus import PROBE, output_of
from timing import best_seconds

ROUNDS, REPEATS = 7, 20
# Rows, inputs, outputs: the layers of Parakeet's encoder on 30 s, and its largest on a live draft.
SHAPES = (
    (375, 1024, 4096),
    (375, 4096, 1024),
    (375, 1024, 3072),
    (375, 1024, 1024),
    (12, 1024, 4096),
)
# For each of Earful's tables, oneDNN's and OpenBLAS's names for the same instructions.
INSTRUCTIONS = {
    "avx2": ("AVX2", "Haswell"),
    "avx-vnni": ("AVX2_VNNI", "Haswell"),
    "avx512": ("AVX512_CORE_VNNI", "SkylakeX"),
}
# Inputs in [-1, 1] take seven bits, because with eight oneDNN's sums saturate on AVX2.
INPUT_STEP, INPUT_ZERO = 1 / 63, 64
LARGEST_ERROR = 0.02

Shape = tuple[int, int, int]


def keep_freed_memory() -> None:
    """Or each of oneDNN's results would pay for new pages, which Earful's do not."""
    trim_threshold, mmap_max = -1, -4
    libc = ctypes.CDLL(None)
    libc.mallopt(trim_threshold, 1 << 30)
    libc.mallopt(mmap_max, 0)


def onednn_seconds(shape: Shape) -> list[float]:
    """From floats, and from bytes. Weights are packed beforehand, with a scale for each output."""
    rows, inputs, outputs = shape
    values = torch.rand(rows, inputs) * 2 - 1
    weights = torch.randint(-127, 128, (outputs, inputs), dtype=torch.int8)
    scales, bias = torch.full((outputs,), 1 / 127), torch.zeros(outputs)
    zeros = torch.zeros(outputs, dtype=torch.int64)
    packed = torch.ops.onednn.qlinear_prepack(weights, [rows, inputs])

    def rounded() -> torch.Tensor:
        quantised = torch.quantize_per_tensor(values, INPUT_STEP, INPUT_ZERO, torch.quint8)
        return torch.empty(0, dtype=torch.uint8).set_(quantised.untyped_storage()).view(rows, -1)

    def multiply(whole: torch.Tensor) -> torch.Tensor:
        operands = (whole, INPUT_STEP, INPUT_ZERO, packed, scales, zeros, bias)
        return torch.ops.onednn.qlinear_pointwise(*operands, 1.0, 0, torch.float32, "none", [], "")

    ready = rounded()
    exact = values @ (weights * scales[:, None]).T
    if not (multiply(ready) - exact).norm() < LARGEST_ERROR * exact.norm():
        sys.exit(f"oneDNN's product is wrong for {shape}")
    return [
        best_seconds(lambda: multiply(rounded()), REPEATS),
        best_seconds(lambda: multiply(ready), REPEATS),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kernels", choices=INSTRUCTIONS, help="holds all three to the same ones")
    kernels = parser.parse_args().kernels
    os.environ["EARFUL_KERNELS"] = kernels
    os.environ["ONEDNN_MAX_CPU_ISA"], os.environ["OPENBLAS_CORETYPE"] = INSTRUCTIONS[kernels]
    warnings.filterwarnings("ignore", message=".*quantize_per_tensor")
    keep_freed_memory()
    torch.manual_seed(1)
    torch.set_num_threads(2)

    print("| Rows, inputs, outputs | Earful, ms | OpenBLAS | oneDNN | oneDNN from bytes |")
    print("|---|---|---|---|---|")
    for shape in SHAPES:
        rounds = [
            json.loads(output_of(PROBE, "product", *map(str, shape))) + onednn_seconds(shape)
            for _ in range(ROUNDS)
        ]
        ours, *others = map(min, zip(*rounds, strict=True))
        ratios = " | ".join(f"{other / ours:.2f}" for other in others)
        print(f"| {', '.join(map(str, shape))} | {ours * 1000:.2f} | {ratios} |", flush=True)


if __name__ == "__main__":
    main()
