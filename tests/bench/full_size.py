"""Parakeet, Canary and Qwen3-ASR at full size beside `transformers`: parity, speed and memory.

A Qwen model that cannot be downloaded is built with random weights, and deleted afterwards.
"""

import argparse
import json
import statistics
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import soundfile
import torch
from corpus import EARFUL, PROBE, SAMPLE_RATE, WORK, Audio, chapters, output_of
from families import Family, Qwen3Aligner, family_of
from family_fixtures import FORCED
from huggingface_hub import snapshot_download
from huggingface_hub.errors import HfHubHTTPError, LocalEntryNotFoundError
from random_models import save_qwen
from safetensors.numpy import load_file
from speed import Engine, measure

REPOSITORIES = {
    "parakeet-tdt-0.6b-v3": "nvidia/parakeet-tdt-0.6b-v3",
    "canary-1b-v2": "nvidia/canary-1b-v2",
    "qwen3-asr-0.6b": "Qwen/Qwen3-ASR-0.6B-hf",
    "qwen3-asr-1.7b": "Qwen/Qwen3-ASR-1.7B-hf",
    "qwen3-aligner-0.6b": "Qwen/Qwen3-ForcedAligner-0.6B-hf",
}
SECONDS = 20.37  # Two of Qwen's windows, and a ragged tail.
MOST_TOKENS = 64  # A random model never stops, and this is about what the clip holds.
RANDOM_RUN_SECONDS = 50
TOLERANCE = 1e-3  # Of a tensor's largest value.
LEAST_RATIO = 2


def checkpoint_of(model: str, scratch: Path) -> tuple[Path, bool]:
    """The folder, and whether its weights are the published ones."""
    folder = scratch / model
    try:
        patterns = ["*.json", "*.safetensors"]
        folder.symlink_to(snapshot_download(REPOSITORIES[model], allow_patterns=patterns))
    except (HfHubHTTPError, LocalEntryNotFoundError):
        if not model.startswith("qwen3"):
            raise
        torch.manual_seed(0)
        is_aligner = "aligner" in model
        save_qwen(folder, "aligner" if is_aligner else model[-4:], 5000 if is_aligner else 0)
    return folder, folder.is_symlink()


def write_opening(seconds: float, path: Path) -> Audio:
    audio = chapters().audio()[: round(seconds * SAMPLE_RATE)]
    soundfile.write(path, audio, SAMPLE_RATE)
    return audio


def tensor_errors(folder: Path, family: Family, audio: Audio, path: Path) -> dict[str, float]:
    saved = path.with_suffix(".safetensors")
    output_of(EARFUL, "encode", path, "-m", folder, "--precision", "f32", "-o", saved)
    theirs = {name: tensor.numpy() for name, tensor in family.tensors(audio, FORCED).items()}
    logits = np.reshape(json.loads(output_of(PROBE, "logits", folder, path)), (len(FORCED) + 1, -1))
    ours = load_file(saved) | {"logits": logits}
    if {n: t.shape for n, t in ours.items()} != {n: t.shape for n, t in theirs.items()}:
        sys.exit(f"The shapes differ for {folder.name}.")
    return {n: float(np.abs(ours[n] - t).max() / np.abs(t).max()) for n, t in theirs.items()}


def compare(folder: Path, is_published: bool, arguments: argparse.Namespace) -> bool:
    """Prints a row, and returns whether it meets the targets."""
    family, path = family_of(folder), folder.with_name("clip.wav")
    audio = write_opening(SECONDS, path)
    errors = tensor_errors(folder, family, audio, path)
    most = 1000 if is_published else MOST_TOKENS
    ours, theirs = [], []
    for _ in range(arguments.rounds):
        began = time.monotonic()
        wanted = family.tokens(audio, most)
        theirs.append(time.monotonic() - began)
        seconds, tokens = json.loads(output_of(PROBE, "time", folder, path, str(most)))
        ours.append(seconds)
    exact = json.loads(output_of(PROBE, "f32", folder, path)) if is_published else None

    write_opening(arguments.memory_seconds, path)
    command: list[str | Path] = [EARFUL, "transcribe", "-m", folder, "--threads", "2"]
    # A random model loops on every clip, and would take an age. Its batch is full by then.
    stop: list[str | Path] = ["sh", "-c", f'timeout {RANDOM_RUN_SECONDS} "$@"; test $? = 124', "sh"]
    peak = measure(
        Engine(folder.name, command if is_published else stop + command, may_warn=True), path
    ).megabytes
    limit = 1.3 * sum(weight.numel() for weight in family.model.parameters()) / 1e6 + 600
    ratio = statistics.median(theirs) / statistics.median(ours)
    print(
        f"| {folder.name} | {'published' if is_published else 'random'} "
        f"| {', '.join(f'{name} {error:.0e}' for name, error in errors.items())} "
        f"| {'-' if exact is None else 'yes' if exact == wanted else 'no'} "
        f"| {len(tokens)} / {len(wanted)} | {SECONDS / statistics.median(ours):.1f} "
        f"| {SECONDS / statistics.median(theirs):.1f} | {ratio:.2f} | {peak:.0f} / {limit:.0f} |",
        flush=True,
    )
    matches = max(errors.values()) <= TOLERANCE and exact in (None, wanted)
    return matches and ratio >= LEAST_RATIO and peak <= limit


def compare_aligners(folder: Path) -> bool:
    path, text = folder.with_name("clip.wav"), " ".join(chapters().text.lower().split()[:50])
    units = Qwen3Aligner(folder).align(write_opening(SECONDS, path), text)
    theirs = np.minimum([[unit["start_time"], unit["end_time"]] for unit in units], SECONDS)
    ours = np.array(json.loads(output_of(PROBE, "align", folder, path, text)))
    equal = int((np.abs(ours - theirs) < 0.002).sum())
    print(f"\n{folder.name}: {equal} of {ours.size} times are equal in f32.", flush=True)
    return bool(equal == ours.size)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", default=list(REPOSITORIES))
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--memory-seconds", type=float, default=240)
    arguments = parser.parse_args()
    torch.set_num_threads(2)
    print(
        "| Model | Weights | Errors in f32 | Equal tokens in f32 | Tokens, ours / theirs ", end=""
    )
    print("| Earful | `transformers` | Ratio | Peak MB / limit |\n" + "|---" * 9 + "|")
    met = True
    for model in arguments.models:
        with tempfile.TemporaryDirectory(dir=WORK) as scratch:
            folder, is_published = checkpoint_of(model, Path(scratch))
            if "aligner" in model:
                met &= compare_aligners(folder)
            else:
                met &= compare(folder, is_published, arguments)
    if not met:
        sys.exit("A figure misses its target.")


if __name__ == "__main__":
    main()
