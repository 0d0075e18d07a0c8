"""WER in int8 on LibriSpeech clean and other, against `transformers` given the same windows."""

import argparse
import json
import sys
from pathlib import Path

import numpy as np
from corpus import EARFUL, PROBE, Clip, clips, output_of
from reference import english_texts
from scoring import difference, score

MODELS = ["parakeet-tdt-0.6b-v3", "canary-1b-v2", "whisper-small", "whisper-base"]
ENGINE_MARGIN = 0.3
GATE_MARGIN = 0.5


def earful_texts(model: str, gate: str, paths: list[Path]) -> list[str]:
    lines = output_of(
        EARFUL, "transcribe", "-m", model, "-l", "en", "--vad", gate, "-f", "json", *paths
    )
    transcripts = [json.loads(line) for line in lines.splitlines()]
    if any((t["vad"], t["precision"]) != (gate, "int8") for t in transcripts):
        sys.exit(f"Earful did not run {gate} in int8; set EARFUL_MODEL_PATH")
    return [transcript["text"] for transcript in transcripts]


def reference_texts(model: str, test_set: list[Clip]) -> list[str]:
    """The reference's text for each clip, from the windows that Earful's gate makes of it."""
    lines = output_of(PROBE, "windows", model, *(clip.path for clip in test_set)).splitlines()
    owners, windows = [], []
    for index, (clip, line) in enumerate(zip(test_set, lines, strict=True)):
        audio = clip.audio()
        for pieces in json.loads(line):
            owners.append(index)
            windows.append(np.concatenate([audio[start:end] for start, end in pieces]))
    texts = [""] * len(test_set)
    for owner, text in zip(owners, english_texts(model, windows), strict=True):
        texts[owner] += text
    return texts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", default=MODELS)
    parser.add_argument("--gate-cost", action="store_true", help="also run with no gate")
    test_set = clips("clean", "other")
    paths = [clip.path for clip in test_set]
    truth = [clip.text for clip in test_set]

    arguments = parser.parse_args()
    print("| Model | Reference | Earful | Difference | The gate's cost |\n|---|---|---|---|---|")
    missed = False
    for model in arguments.models:
        reference = score(truth, reference_texts(model, test_set))
        gated = score(truth, earful_texts(model, "firered", paths))
        engine, gate = difference(gated, reference), None
        if arguments.gate_cost:
            gate = difference(gated, score(truth, earful_texts(model, "none", paths)))
        cells = f"{reference.percent:.2f} | {gated.percent:.2f} | {engine} | {gate or ''}"
        print(f"| {model} | {cells} |", flush=True)
        missed |= engine.low > ENGINE_MARGIN or (gate is not None and gate.low > GATE_MARGIN)
    if missed:
        sys.exit("An interval lies wholly above its margin.")


if __name__ == "__main__":
    main()
