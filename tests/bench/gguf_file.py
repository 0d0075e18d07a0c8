"""Writes a `transformers` Parakeet checkpoint as transcribe.cpp reads it, in its Q8_0 mixture."""

import json
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

RENAMES = [  # In order: earlier ones are more specific.
    ("encoder.subsampling.layers", "enc.pre_encode.conv"),
    ("encoder.subsampling.linear", "enc.pre_encode.out"),
    ("encoder.layers", "enc.blocks"),
    ("encoder_projector", "joint.enc"),
    ("decoder.decoder_projector", "joint.pred"),
    ("decoder.embedding", "pred.embed"),
    ("joint.head", "joint.out"),
    ("feed_forward", "ff"),
    ("norm_self_att", "norm_attn"),
    ("self_attn", "attn"),
    ("relative_k_proj", "linear_pos"),
    ("o_proj", "linear_out"),
    *((f"{part}_proj", f"linear_{part}") for part in "qkv"),
    ("attn.bias_", "attn.pos_bias_"),
    ("wise_conv", "wise"),
    ("conv.norm", "conv.bn"),
]
FRONT_END = {
    "type": "mel",
    "sample_rate": 16000,
    "n_fft": 512,
    "win_length": 400,
    "hop_length": 160,
    "window": "hann",
    "normalize": "per_feature",
    "dither": 1e-5,
    "pre_emphasis": 0.97,
    "f_min": 0.0,
    "f_max": 8000.0,
}

Tensors = dict[str, NDArray[np.float32]]


def renamed_tensors(checkpoint: Path, lstm_layers: int) -> Tensors:
    stored = load_file(checkpoint / "model.safetensors")
    tensors: Tensors = {}
    for layer in range(lstm_layers):
        own = {
            part: stored.pop(f"decoder.lstm.{part}_l{layer}")
            for part in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
        }
        tensors[f"pred.lstm.{layer}.Wx"] = own["weight_ih"]
        tensors[f"pred.lstm.{layer}.Wh"] = own["weight_hh"]
        tensors[f"pred.lstm.{layer}.bias"] = own["bias_ih"] + own["bias_hh"]
    for name, values in stored.items():
        for old, new in RENAMES:
            name = name.replace(old, new)
        if values.ndim > 0:
            tensors[name] = values
    return tensors


def settings(config: dict[str, Any]) -> dict[str, Any]:
    encoder = config["encoder_config"]
    reach = encoder["conv_kernel_size"] // 2
    sections = {
        "parakeet.encoder": {
            "n_layers": encoder["num_hidden_layers"],
            "d_model": encoder["hidden_size"],
            "n_heads": encoder["num_attention_heads"],
            "d_ff": encoder["intermediate_size"],
            "conv_kernel": encoder["conv_kernel_size"],
            "subsampling_factor": encoder["subsampling_factor"],
            "subsampling_channels": encoder["subsampling_conv_channels"],
            "pos_emb_max_len": encoder["max_position_embeddings"],
            "use_bias": encoder["attention_bias"],
            "xscaling": encoder["scale_input"],
            "att_context_left": np.int32(-1),
            "att_context_right": np.int32(-1),
            "att_context_style": "regular",
            "conv_context_left": np.int32(reach),
            "conv_context_right": np.int32(reach),
            "conv_norm_type": "batch_norm",
        },
        "parakeet.predictor": {
            "hidden": config["decoder_hidden_size"],
            "n_layers": config["num_decoder_layers"],
            "vocab": config["vocab_size"],
        },
        "parakeet.joint": {
            "hidden": config["decoder_hidden_size"],
            "num_extra_outputs": len(config["durations"]),
            "activation": config["hidden_act"],
        },
        "parakeet.tdt": {
            "durations": config["durations"],
            "max_symbols": config["max_symbols_per_step"],
        },
        "parakeet": {"head_kind": "tdt"},
        "frontend": FRONT_END | {"num_mels": encoder["num_mel_bins"]},
    }
    return {f"stt.{part}.{key}": one for part, own in sections.items() for key, one in own.items()}


def vocabulary(tokenizer: dict[str, Any]) -> dict[str, Any]:
    ids = tokenizer["model"]["vocab"]
    pieces = [*sorted(ids, key=ids.get), "<blank>"]
    normal, control = 1, 3
    return {
        "tokenizer.ggml.model": "bpe",
        "tokenizer.ggml.tokens": pieces,
        "tokenizer.ggml.scores": [0.0] * len(pieces),
        "tokenizer.ggml.token_type": [control if p.startswith("<") else normal for p in pieces],
        "tokenizer.ggml.blank_token_id": len(ids),
    }


def write_gguf(checkpoint: Path, target: Path) -> None:
    config, tokenizer = (
        json.loads((checkpoint / f"{name}.json").read_text()) for name in ("config", "tokenizer")
    )
    writer = gguf.GGUFWriter(target, "parakeet")
    adders: dict[type, Any] = {
        str: writer.add_string,
        bool: writer.add_bool,
        int: writer.add_uint32,
        np.int32: writer.add_int32,
        float: writer.add_float32,
        list: writer.add_array,
    }
    identity = {"stt.variant": "tdt-0.6b-v3", "general.languages": ["en"]}
    for key, value in (identity | settings(config) | vocabulary(tokenizer)).items():
        adders[type(value)](key, value)
    q8 = gguf.GGMLQuantizationType.Q8_0
    for name, values in renamed_tensors(checkpoint, config["num_decoder_layers"]).items():
        if values.ndim == 2 and "pos_bias" not in name:
            writer.add_tensor(name, gguf.quantize(values, q8), raw_dtype=q8)
        else:
            writer.add_tensor(name, values.astype(np.float16) if "pointwise" in name else values)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
