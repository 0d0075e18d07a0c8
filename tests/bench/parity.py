"""Earful in f32 against `transformers`, on published weights and real speech."""

import argparse
import json
import sys
import tempfile
from pathlib import Path

import numpy as np
import torch
from corpus import EARFUL, PROBE, Audio, Clip, clips, output_of
from reference import Reference
from safetensors.numpy import load_file

TENSORS = ["features", "encoder", "cross_k", "cross_v"]
TOLERANCE = 1e-3  # Of a tensor's largest value.
TENSOR_CLIPS = 5
TOKEN_CLIPS = 100
LEAST_EQUAL = 98


def reference_tensors(reference: Reference, audio: Audio) -> dict[str, Audio]:
    with torch.inference_mode():
        features = reference.features([audio])
        start = torch.tensor([[reference.model.config.decoder_start_token_id]])
        output = reference.model(features, decoder_input_ids=start, use_cache=True)
    layers = output.past_key_values.cross_attention_cache.layers
    return {
        "features": features[0].numpy(),
        "encoder": output.encoder_last_hidden_state[0].numpy(),
        "cross_k": torch.cat([layer.keys for layer in layers]).numpy(),
        "cross_v": torch.cat([layer.values for layer in layers]).numpy(),
    }


def tensor_errors(model: str, reference: Reference, clip: Clip) -> list[float]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "clip.safetensors"
        output_of(EARFUL, "encode", clip.path, "-m", model, "--precision", "f32", "-o", path)
        ours = load_file(path)
    theirs = reference_tensors(reference, clip.audio())
    if any(ours[name].shape != theirs[name].shape for name in TENSORS):
        sys.exit(f"The shapes differ for {model}.")
    return [float(np.abs(ours[n] - theirs[n]).max() / np.abs(theirs[n]).max()) for n in TENSORS]


def spread(test_set: list[Clip], count: int) -> list[Clip]:
    return [test_set[i * len(test_set) // count] for i in range(count)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "models", nargs="*", default=["whisper-tiny", "whisper-base", "whisper-small"]
    )
    models = parser.parse_args().models
    test_set = spread(clips("clean", "other"), TOKEN_CLIPS)
    print(f"| Model | {' | '.join(TENSORS)} | Clips with equal tokens |")
    print("|---|---|---|---|---|---|")
    missed = False
    for model in models:
        reference = Reference(model)
        errors = np.max(
            [tensor_errors(model, reference, clip) for clip in spread(test_set, TENSOR_CLIPS)],
            axis=0,
        )
        ours = output_of(PROBE, "f32", model, *(clip.path for clip in test_set)).splitlines()
        theirs = reference.tokens([clip.audio() for clip in test_set])
        equal = sum(json.loads(a) == b for a, b in zip(ours, theirs, strict=True))
        cells = " | ".join(f"{error:.1e}" for error in errors)
        print(f"| {model} | {cells} | {equal} of {len(test_set)} |", flush=True)
        missed |= not errors.max() <= TOLERANCE or equal < LEAST_EQUAL
    if missed:
        sys.exit("A figure is outside its tolerance.")


if __name__ == "__main__":
    main()
