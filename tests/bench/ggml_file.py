"""Writes a `transformers` Whisper checkpoint in whisper.cpp's file format: f16, q8_0 or q4_0."""

import json
import struct
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

MAGIC = 0x67676D6C
# Quantised files add 1000 for each version of the scheme.
FILE_TYPES = {"f16": 1, "q8_0": 2007, "q4_0": 2002}
F32, F16, Q4_0, Q8_0 = 0, 1, 2, 8
RENAMES = [  # In order: earlier ones are more specific.
    ("model.", ""),
    (".layers.", ".blocks."),
    ("encoder.layer_norm", "encoder.ln_post"),
    ("decoder.layer_norm", "decoder.ln"),
    ("embed_positions.weight", "positional_embedding"),
    ("embed_tokens", "token_embedding"),
    ("final_layer_norm", "mlp_ln"),
    ("_layer_norm", "_ln"),
    ("self_attn", "attn"),
    ("encoder_attn", "cross_attn"),
    ("q_proj", "query"),
    ("k_proj", "key"),
    ("v_proj", "value"),
    ("out_proj", "out"),
    ("fc1", "mlp.0"),
    ("fc2", "mlp.2"),
]


def integers(*values: int) -> bytes:
    return struct.pack(f"<{len(values)}i", *values)


def token_bytes(vocabulary: dict[str, int]) -> list[bytes]:
    """What each token of a byte-level vocabulary spells, in the order of their ids."""
    plain = [b for b in range(256) if 0x20 < b < 0x7F or (b > 0xA0 and b != 0xAD)]
    moved = [b for b in range(256) if b not in plain]
    byte_of = {chr(b): b for b in plain} | {chr(256 + i): b for i, b in enumerate(moved)}
    return [bytes(byte_of[c] for c in p) for p in sorted(vocabulary, key=vocabulary.__getitem__)]


def token_table(vocabulary: dict[str, int]) -> bytes:
    pieces = token_bytes(vocabulary)
    return integers(len(pieces)) + b"".join(integers(len(piece)) + piece for piece in pieces)


def q8_blocks(values: NDArray[np.float32]) -> bytes:
    rows = values.reshape(-1, 32)
    scales = np.abs(rows).max(axis=1) / 127
    blocks = np.empty(len(rows), dtype=[("scale", "<f2"), ("values", "i1", 32)])
    blocks["scale"] = scales
    blocks["values"] = np.rint(rows / np.maximum(scales, 1e-30)[:, None])
    return bytes(blocks.tobytes())


def q4_blocks(values: NDArray[np.float32]) -> bytes:
    """A block's extreme value becomes -8. Its first half goes in the low nibbles."""
    rows = values.reshape(-1, 32)
    scales = np.take_along_axis(rows, np.abs(rows).argmax(axis=1)[:, None], axis=1) / -8
    levels = np.minimum(np.rint(rows / np.where(scales == 0, 1, scales)) + 8, 15).astype(np.uint8)
    blocks = np.empty(len(rows), dtype=[("scale", "<f2"), ("values", "u1", 16)])
    blocks["scale"] = scales[:, 0]
    blocks["values"] = levels[:, :16] | levels[:, 16:] << 4
    return bytes(blocks.tobytes())


def tensor_record(name: str, values: NDArray[np.float32], kind: str) -> bytes:
    for old, new in RENAMES:
        name = name.replace(old, new)
    if values.ndim == 1 or "positional" in name:
        element, data = F32, values.tobytes()
    elif values.ndim == 2 and kind == "q8_0":
        element, data = Q8_0, q8_blocks(values)
    elif values.ndim == 2 and kind == "q4_0":
        element, data = Q4_0, q4_blocks(values)
    else:
        element, data = F16, values.astype("<f2").tobytes()
    shape = (1, len(values)) if "conv" in name and values.ndim == 1 else values.shape[::-1]
    return integers(len(shape), len(name), element, *shape) + name.encode() + bytes(data)


def write_ggml(checkpoint: Path, kind: str, target: Path) -> None:
    def read(name: str) -> Any:
        return json.loads((checkpoint / name).read_text())

    config = read("config.json")
    sizes = [config["vocab_size"]]
    for stack, positions in (("encoder", "source"), ("decoder", "target")):
        sizes += [config[f"max_{positions}_positions"], config["d_model"]]
        sizes += [config[f"{stack}_attention_heads"], config[f"{stack}_layers"]]
    filters = np.array(read("preprocessor_config.json")["mel_filters"], dtype="<f4")
    parts = [
        integers(MAGIC, *sizes, config["num_mel_bins"], FILE_TYPES[kind]),
        integers(*filters.shape) + filters.tobytes(),
        token_table(read("vocab.json")),
    ]
    for name, values in load_file(checkpoint / "model.safetensors").items():
        parts.append(tensor_record(name, values.astype(np.float32), kind))
    target.write_bytes(b"".join(parts))
