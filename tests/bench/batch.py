"""Long recordings beside faster-whisper, other languages beside `transformers`, and word times."""

import argparse
import csv
import json
import statistics
import sys
import time
from pathlib import Path
from typing import Any

import jiwer
from corpus import DATA, EARFUL, Clip, chapters, clips, joined, output_of
from delays import plain_words
from reference import Reference
from scoring import difference, normaliser, score, score_any_language
from speed import THREADS, convert_for_peers

MODEL = "whisper-base"
LONG_RUN = 10


def transcripts(test_set: list[Clip], *options: str, model: str = MODEL) -> list[dict[str, Any]]:
    command = ("transcribe", "-m", model, "-f", "json", "--threads", THREADS, *options)
    lines = output_of(EARFUL, *command, *(clip.path for clip in test_set)).splitlines()
    return [json.loads(line) for line in lines]


def missing_runs(reference: str, text: str) -> int:
    """Stretches between two right words in which ten reference words have no counterpart."""
    normalise = normaliser()
    runs = missing = 0
    for chunk in jiwer.process_words(normalise(reference), normalise(text)).alignments[0]:
        if chunk.type == "equal":
            runs, missing = runs + (missing >= LONG_RUN), 0
        elif chunk.type == "delete":
            missing += chunk.ref_end_idx - chunk.ref_start_idx
    return runs + (missing >= LONG_RUN)


def compare_long_recordings() -> None:
    sets = {
        "chapters": [chapters()],
        "long": [joined(clip.path.stem, [clip]) for clip in clips("long")],
    }
    peer = Path(__file__).with_name("peer.py")
    weights = convert_for_peers(MODEL) / "ct2"
    print("| Set | Program | WER % | Earful less this | Missing runs of ten words |")
    print("|---|---|---|---|---|")
    for name, test_set in sets.items():
        truth = [clip.text for clip in test_set]
        texts = {"Earful": [one["text"] for one in transcripts(test_set, "-l", "en")]}
        for mode in ("sequential", "batched"):
            texts[f"faster-whisper, {mode}"] = [
                output_of(sys.executable, peer, mode, weights, clip.path, THREADS)
                for clip in test_set
            ]
        ours = score(truth, texts["Earful"])
        for program, own in texts.items():
            theirs = score(truth, own)
            gap = (
                difference(ours, theirs)
                if len(truth) > 1
                else f"{ours.percent - theirs.percent:+.2f}"
            )
            runs = sum(map(missing_runs, truth, own))
            print(f"| {name} | {program} | {theirs.percent:.2f} | {gap} | {runs} |", flush=True)


def compare_languages() -> None:
    test_set = clips("multilingual")
    ours = transcripts(test_set)
    right = sum(one["language"] == clip.language for one, clip in zip(ours, test_set, strict=True))
    print(f"\nThe language is right for {right} of {len(test_set)} clips.\n")
    print("| Script | Reference | Earful | Difference |")
    print("|---|---|---|---|")
    reference = Reference(MODEL)
    for name, by_character in (
        ("Latin, by word", False),
        ("Chinese and Japanese, by character", True),
    ):
        own = [
            i for i, clip in enumerate(test_set) if (clip.language in ("zh", "ja")) == by_character
        ]
        truth = [test_set[i].text for i in own]
        expected = [
            reference.text(reference.tokens([test_set[i].audio()], False, test_set[i].language)[0])
            for i in own
        ]
        theirs = score_any_language(truth, expected, by_character)
        mine = score_any_language(truth, [ours[i]["text"] for i in own], by_character)
        print(
            f"| {name} | {theirs.percent:.2f} | {mine.percent:.2f} | {difference(mine, theirs)} |"
        )


def measure_word_times(model: str) -> None:
    test_set = clips("chapters")
    heard = {
        clip.path.name: [word for segment in one["segments"] for word in segment["words"]]
        for clip, one in zip(test_set, transcripts(test_set, "-l", "en", model=model), strict=True)
    }
    with (DATA / "speech/chapters/word_times.tsv").open(encoding="utf-8") as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    errors = []
    for row in rows:
        same = [w for w in heard[row["file"]] if plain_words(w["word"]) == plain_words(row["word"])]
        if same:
            errors.append(min(abs(word["start"] - float(row["start_s"])) for word in same))
    print(
        f"\nWord starts are {1000 * statistics.median(errors):.0f} ms off at the median, "
        f"over the {len(errors)} of {len(rows)} aligned words that were recognised."
    )


def measure_cost_of_word_times() -> None:
    seconds: dict[str, list[float]] = {"word": [], "segment": []}
    for timing in 3 * list(seconds):
        began = time.monotonic()
        transcripts([chapters()], "-l", "en", "--timing", timing)
        seconds[timing].append(time.monotonic() - began)
    word, segment = map(statistics.median, seconds.values())
    print(
        f"A run with word times takes {word / segment:.2f} of the time of one without.", flush=True
    )


def measure_alone(model: str) -> None:
    """For a model that the peers do not run."""
    print(
        "| Set | WER % | Missing runs of ten words | Gaps | Right language |\n|---|---|---|---|---|"
    )
    european = [clip for clip in clips("multilingual") if clip.language not in ("zh", "ja")]
    for name, test_set in {
        "chapters": [chapters()],
        "long": clips("long"),
        "european": european,
    }.items():
        found, truth = transcripts(test_set, model=model), [clip.text for clip in test_set]
        texts = [one["text"] for one in found]
        errors = (
            score_any_language(truth, texts, False) if test_set is european else score(truth, texts)
        )
        runs, gaps = sum(map(missing_runs, truth, texts)), sum(len(one["gaps"]) for one in found)
        right = sum(
            one["language"] == clip.language for one, clip in zip(found, test_set, strict=True)
        )
        print(f"| {name} | {errors.percent:.2f} | {runs} | {gaps} | {right} of {len(found)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", help="measure this one alone, in place of " + MODEL)
    model = parser.parse_args().model
    measure_word_times(model or MODEL)
    if model:
        measure_alone(model)
    else:
        measure_cost_of_word_times()
        compare_long_recordings()
        compare_languages()


if __name__ == "__main__":
    main()
