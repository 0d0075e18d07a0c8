"""Tiny random Canary, Parakeet and Qwen3-ASR checkpoints, and what `transformers` makes of them."""

import json
import random
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from families import Audio, Family, Parakeet, Qwen3Aligner, family_of
from random_models import (
    save_in_original_layout,
    save_qwen,
    save_tiny_canary,
    save_tiny_parakeet,
    seeded_texts,
)
from safetensors.torch import save_file
from transformers.models.qwen3_asr.processing_qwen3_asr import _fix_timestamps

# In samples: under the least that Qwen takes, under a second, exactly one of Qwen's windows,
# several with a ragged tail, and the longest clip.
LENGTHS = [4_801, 13_500, 128_000, 309_973, 480_000]
MOST_TOKENS = 24
LEAST_VARIETY = 10
SAMPLED_VALUES = 1500
FORCED = [101, 57, 88, 140, 63]
HINTS = "Köln, 今日は晴れ."
ALIGNED_SAMPLES = 157_001
ALIGNED_TEXT = " It's a well-known fact — 42 今日は晴れ, привет. And then some more words follow"


def audio_of(clip: Audio, length: int) -> Audio:
    """The clip again and again, softer each time. The tests make the same."""
    rounds = np.arange(length) // len(clip)
    return np.asarray(np.resize(clip, length) / (1 + rounds), dtype=np.float32)


def sampled(tensor: Any) -> Any:
    """Evenly spaced values, the first and last among them."""
    flat = tensor.flatten()
    count = min(len(flat), SAMPLED_VALUES)
    return flat[torch.arange(count) * (len(flat) - 1) // (count - 1)].contiguous()


def write_json(folder: Path, expected: dict[str, Any]) -> None:
    (folder / "expected.json").write_text(json.dumps(expected, ensure_ascii=False) + "\n")


def write_expected(folder: Path, clip: Audio, other_requests: list[dict[str, Any]]) -> None:
    family: Family = family_of(folder)
    tensors: dict[str, Any] = {}
    clips: list[dict[str, Any]] = []
    for length in LENGTHS:
        audio = audio_of(clip, length)
        own = family.tensors(audio, FORCED)
        tensors |= {f"{length}.{name}": sampled(tensor) for name, tensor in own.items()}
        most = 10_000 if isinstance(family, Parakeet) else MOST_TOKENS
        requests = [{"language": "en"}, *other_requests]
        clips.append(
            {
                "samples": length,
                "shapes": {name: list(tensor.shape) for name, tensor in own.items()},
                "runs": [
                    r | {"most": most, "tokens": family.tokens(audio, most, **r)} for r in requests
                ],
            }
        )
        if isinstance(family, Parakeet):
            clips[-1]["frames"] = [frame for _, frame in family.timed_tokens(audio)]
    save_file(tensors, folder / "expected.safetensors")
    encoded = [(text, family.tokenizer(text).input_ids) for text in seeded_texts(40, 1)]
    texts = [{"text": text, "tokens": ids, "decoded": family.text(ids)} for text, ids in encoded]
    write_json(folder, {"forced": FORCED, "clips": clips, "texts": texts})


def write_alignments(folder: Path, clip: Audio) -> None:
    for seed in range(100):
        torch.manual_seed(seed)
        save_qwen(folder, "tiny", classes=120)
        units = Qwen3Aligner(folder).align(audio_of(clip, ALIGNED_SAMPLES), ALIGNED_TEXT)
        if len({unit["start_time"] for unit in units}) >= LEAST_VARIETY // 2:
            break
    else:
        raise ValueError("every aligner gives its words one time")
    draws = random.Random(0)
    disorders = [
        [1280 * (i if draws.random() < 0.6 else draws.randrange(30)) for i in range(length)]
        for length in range(1, 30)
    ]
    expected = {
        "text": ALIGNED_TEXT,
        "samples": ALIGNED_SAMPLES,
        "units": units,
        "mendings": [[times, _fix_timestamps(np.array(times))] for times in disorders],
    }
    write_json(folder, expected)


def save_varied(save: Callable[[Path], None], folder: Path, clip: Audio) -> Path:
    """Most random models only loop, and their tokens would prove little."""
    for seed in range(100):
        torch.manual_seed(seed)
        save(folder)
        if (
            len(set(family_of(folder).tokens(audio_of(clip, LENGTHS[2]), MOST_TOKENS)))
            >= LEAST_VARIETY
        ):
            return folder
    raise ValueError(f"every {folder.name} loops")


def write_family_fixtures(root: Path, clip: Audio) -> None:
    canary = save_varied(save_tiny_canary, root / "canary", clip)
    write_expected(canary, clip, [{"language": "de", "translate": True}])
    write_expected(save_varied(save_tiny_parakeet, root / "parakeet", clip), clip, [])
    qwen = save_varied(partial(save_qwen, size="tiny"), root / "qwen3-asr", clip)
    write_expected(qwen, clip, [{"language": "yue", "hints": HINTS}])

    write_alignments(root / "qwen3-aligner", clip)
    for name in ("qwen3-asr", "qwen3-aligner"):
        save_in_original_layout(root / name, root / f"{name}-original")
    for name in ("canary", "parakeet", "qwen3-asr", "qwen3-aligner"):
        for path in (root / name).glob("*.json"):  # Without the indents.
            path.write_text(json.dumps(json.loads(path.read_text()), ensure_ascii=False) + "\n")
