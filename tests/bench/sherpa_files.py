"""Writes a `transformers` Whisper checkpoint as the two ONNX graphs and token list of sherpa-onnx.

sherpa-onnx passes tensors by position and never looks inside the caches, so they are laid out for
speed. The graphs use ONNX Runtime's fused attention and its dynamic int8 product.
"""

import base64
import json
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from ggml_file import token_bytes
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import load_file

FUSED = "com.microsoft"
FUSED_OPERATORS = {"DynamicQuantizeMatMul", "Gelu", "MultiHeadAttention"}
FLOAT, INT64 = TensorProto.FLOAT, TensorProto.INT64
# Without VNNI, ONNX Runtime adds pairs of products in 16 bits, which larger weights would saturate.
LARGEST_WEIGHT = 64

Weights = dict[str, NDArray[np.float32]]


def int8_rows(matrix: NDArray[np.float32], largest: int) -> tuple[NDArray[Any], NDArray[Any]]:
    """The values, and a scale for each row."""
    scales = np.maximum(np.abs(matrix).max(axis=1), 1e-30) / largest
    return np.rint(matrix / scales[:, None]).astype(np.int8), scales.astype(np.float32)


class Graph:
    """One stack's graph as it grows. Methods take and return the names of values."""

    def __init__(self, weights: Weights, heads: int) -> None:
        self.weights = weights
        self.heads = heads
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []

    def add(self, operator: str, *inputs: str, **attributes: Any) -> str:
        name = f"value{len(self.nodes)}"
        domain = FUSED if operator in FUSED_OPERATORS else ""
        self.nodes.append(helper.make_node(operator, inputs, [name], domain=domain, **attributes))
        return name

    def constant(self, values: Any) -> str:
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.asarray(values), name))
        return name

    def parameters(self, layer: str) -> list[str]:
        return [self.constant(self.weights[f"{layer}.{part}"]) for part in ("weight", "bias")]

    def norm(self, x: str, layer: str) -> str:
        return self.add("LayerNormalization", x, *self.parameters(layer))

    def linear(self, x: str, layer: str) -> str:
        values, scales = int8_rows(self.weights[f"{layer}.weight"], LARGEST_WEIGHT)
        inputs = [x, self.constant(values.T), self.constant(scales)]
        if f"{layer}.bias" in self.weights:
            inputs += ["", self.constant(self.weights[f"{layer}.bias"])]
        return self.add("DynamicQuantizeMatMul", *inputs)

    def attend(self, x: str, keys: str, values: str, layer: str, causal: bool = False) -> str:
        inputs = (self.linear(x, f"{layer}.q_proj"), keys, values)
        mixed = self.add("MultiHeadAttention", *inputs, num_heads=self.heads, unidirectional=causal)
        return self.linear(mixed, f"{layer}.out_proj")

    def feed_forward(self, x: str, block: str) -> str:
        hidden = self.linear(self.norm(x, f"{block}.final_layer_norm"), f"{block}.fc1")
        return self.add("Add", x, self.linear(self.add("Gelu", hidden), f"{block}.fc2"))

    def part(self, x: str, start: str, end: str, axis: int) -> str:
        return self.add("Slice", x, start, end, self.constant([axis]))

    def model(self, inputs: dict[str, int], outputs: list[str]) -> onnx.ModelProto:
        graph = helper.make_graph(
            self.nodes,
            "whisper",
            [helper.make_tensor_value_info(name, kind, None) for name, kind in inputs.items()],
            [helper.make_tensor_value_info(name, FLOAT, None) for name in outputs],
            self.constants,
        )
        versions = [helper.make_opsetid("", 17), helper.make_opsetid(FUSED, 1)]
        return helper.make_model(graph, opset_imports=versions, ir_version=8)


def encoder(weights: Weights, config: dict[str, Any]) -> onnx.ModelProto:
    """From [1, mels, any frames] to cross K and V, each [layers, heads, positions, head width]."""
    g = Graph(weights, config["encoder_attention_heads"])
    x = "mel"
    for stride in (1, 2):
        kernel = g.parameters(f"encoder.conv{stride}")
        x = g.add("Gelu", g.add("Conv", x, *kernel, strides=[stride], pads=[1, 1]))
    x = g.add("Transpose", x, perm=[0, 2, 1])
    positions = g.constant(weights["encoder.embed_positions.weight"])
    x = g.add("Add", x, g.part(positions, g.constant([0]), g.add("Shape", x, start=1, end=2), 0))
    for index in range(config["encoder_layers"]):
        block = f"encoder.layers.{index}"
        normed = g.norm(x, f"{block}.self_attn_layer_norm")
        keys, values = (g.linear(normed, f"{block}.self_attn.{kind}_proj") for kind in "kv")
        x = g.add("Add", x, g.attend(normed, keys, values, f"{block}.self_attn"))
        x = g.feed_forward(x, block)
    x = g.norm(x, "encoder.layer_norm")

    def by_head(layer: str) -> str:
        split = g.add("Reshape", g.linear(x, layer), g.constant([0, 0, g.heads, -1]))
        return g.add("Transpose", split, perm=[0, 2, 1, 3])

    layers = [f"decoder.layers.{index}.encoder_attn" for index in range(config["decoder_layers"])]
    cross = [
        g.add("Concat", *(by_head(f"{n}.{kind}_proj") for n in layers), axis=0) for kind in "kv"
    ]
    return g.model({"mel": FLOAT}, cross)


def decoder(weights: Weights, config: dict[str, Any]) -> onnx.ModelProto:
    """Gives the last logits, and the filled part of each cache: [layers, 1, tokens, width]."""
    g = Graph(weights, config["decoder_attention_heads"])
    table, scales = int8_rows(weights["decoder.embed_tokens.weight"], 127)
    x = g.add("Cast", g.add("Gather", g.constant(table), "tokens"), to=FLOAT)
    x = g.add("Mul", x, g.add("Gather", g.constant(scales[:, None]), "tokens"))
    end = g.add("Add", "offset", g.add("Shape", "tokens", start=1))
    positions = g.constant(weights["decoder.embed_positions.weight"])
    x = g.add("Add", x, g.part(positions, "offset", end, 0))
    past = {kind: g.part(f"self_{kind}", g.constant([0]), "offset", 2) for kind in "kv"}
    caches: dict[str, list[str]] = {"k": [], "v": []}
    for index in range(config["decoder_layers"]):
        block = f"decoder.layers.{index}"
        normed = g.norm(x, f"{block}.self_attn_layer_norm")
        for kind, cache in caches.items():
            old = g.add("Gather", past[kind], g.constant(index))
            new = g.linear(normed, f"{block}.self_attn.{kind}_proj")
            cache.append(g.add("Concat", old, new, axis=1))
        keys, values = (cache[-1] for cache in caches.values())
        x = g.add("Add", x, g.attend(normed, keys, values, f"{block}.self_attn", causal=True))
        normed = g.norm(x, f"{block}.encoder_attn_layer_norm")
        keys, values = (g.add("Gather", f"cross_{kind}", g.constant([index])) for kind in "kv")
        x = g.add("Add", x, g.attend(normed, keys, values, f"{block}.encoder_attn"))
        x = g.feed_forward(x, block)
    last = g.norm(g.add("Gather", x, g.constant([-1]), axis=1), "decoder.layer_norm")
    outputs = [g.linear(last, "decoder.embed_tokens")]
    for cache in caches.values():
        outputs.append(g.add("Unsqueeze", g.add("Concat", *cache, axis=0), g.constant([1])))
    states = dict.fromkeys(("self_k", "self_v", "cross_k", "cross_v"), FLOAT)
    return g.model({"tokens": INT64, **states, "offset": INT64}, outputs)


def metadata(config: dict[str, Any], generation: dict[str, Any]) -> dict[str, str]:
    start, tasks = generation["decoder_start_token_id"], generation["task_to_id"]
    languages = generation["lang_to_id"]
    facts = {
        "model_type": "whisper",
        "n_mels": config["num_mel_bins"],
        "n_text_layer": config["decoder_layers"],
        "n_text_ctx": config["max_target_positions"],
        "n_text_state": config["d_model"],
        "n_vocab": config["vocab_size"],
        "sot": start,
        "eot": generation["eos_token_id"],
        "blank_id": generation["begin_suppress_tokens"][0],
        "no_timestamps": generation["no_timestamps_token_id"],
        "no_speech": generation["no_timestamps_token_id"] - 1,
        "is_multilingual": 1,
        "sot_sequence": f"{start},{languages['<|en|>']},{tasks['transcribe']}",
        "all_language_tokens": ",".join(map(str, languages.values())),
        "all_language_codes": ",".join(name.strip("<|>") for name in languages),
    }
    return {name: str(value) for name, value in (facts | tasks).items()}


def write_sherpa(checkpoint: Path, target: Path) -> None:
    config, generation, vocabulary = (
        json.loads((checkpoint / f"{name}.json").read_text())
        for name in ("config", "generation_config", "vocab")
    )
    weights = {
        name.removeprefix("model."): values.astype(np.float32, copy=False)
        for name, values in load_file(checkpoint / "model.safetensors").items()
    }
    target.mkdir()
    described = encoder(weights, config)
    helper.set_model_props(described, metadata(config, generation))
    onnx.save(described, target / "encoder.onnx")
    onnx.save(decoder(weights, config), target / "decoder.onnx")
    pieces = enumerate(token_bytes(vocabulary))
    lines = (f"{base64.b64encode(piece).decode()} {token}\n" for token, piece in pieces)
    (target / "tokens.txt").write_text("".join(lines))
