"""What a list of 1,000 terms does to the default model's errors and time, on LibriSpeech.

The list has every rare word of the references, and is filled up with other rare words.
"""

import argparse
import json
import random
import time

import jiwer
import numpy as np
from corpus import EARFUL, WORK, chapters, clips, output_of
from scoring import Score, difference, normaliser
from wordfreq import top_n_list, zipf_frequency

TERMS = 1000
RARE = 3.0  # Under one word in a million.
ROUNDS = 3


def is_rare(word: str) -> bool:
    return word.isalpha() and word.isascii() and bool(zipf_frequency(word, "en") < RARE)


def split_scores(references: list[str], texts: list[str], listed: set[str]) -> list[Score]:
    """For other words, and then for the listed ones. An insertion counts against its own kind."""
    errors, counts = np.zeros((2, 2, len(texts)), dtype=np.int64)
    for clip, pair in enumerate(zip(references, texts, strict=True)):
        result = jiwer.process_words(*map(normaliser(), pair))
        said, written = result.references[0], result.hypotheses[0]
        wrong: list[str] = []
        for chunk in result.alignments[0]:
            if chunk.type == "insert":
                wrong += written[chunk.hyp_start_idx : chunk.hyp_end_idx]
            elif chunk.type != "equal":
                wrong += said[chunk.ref_start_idx : chunk.ref_end_idx]
        for table, words in ((errors, wrong), (counts, said)):
            for word in words:
                table[int(word in listed), clip] += 1
    return [Score(errors[kind], counts[kind]) for kind in range(2)]


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    test_set = clips("clean", "other")
    references = [clip.text for clip in test_set]
    spoken = sorted({word for text in references for word in text.lower().split() if is_rare(word)})
    others = [word for word in top_n_list("en", 100_000) if is_rare(word) and word not in spoken]
    terms = spoken + random.Random(0).sample(others, TERMS - len(spoken))
    path = WORK / "terms.txt"
    path.write_text("\n".join(terms))
    variants: list[list[str]] = [[], ["--hints", str(path)]]

    listed = {word for term in terms for word in normaliser()(term).split() if is_rare(word)}
    scores = []
    for options in variants:
        lines = output_of(
            EARFUL, "transcribe", "-f", "json", *options, *(one.path for one in test_set)
        )
        scores.append(
            split_scores(
                references, [json.loads(line)["text"] for line in lines.splitlines()], listed
            )
        )
    print(f"{len(spoken)} of the {TERMS} terms are spoken.\n")
    print("| Words | Count | Errors without hints | With | Difference in points |")
    print("|---|---|---|---|---|")
    for name, plain, hinted in zip(("Other", "Listed"), *scores, strict=True):
        counts = f"{plain.words.sum()} | {plain.errors.sum()} | {hinted.errors.sum()}"
        print(f"| {name} | {counts} | {difference(hinted, plain)} |")

    seconds = np.zeros((ROUNDS, 2))
    for turn in np.ndindex(seconds.shape):
        began = time.perf_counter()
        output_of(EARFUL, "transcribe", chapters().path, *variants[turn[1]])
        seconds[turn] = time.perf_counter() - began
    print(
        f"\nTime with hints against without, by round: {np.round(seconds[:, 1] / seconds[:, 0], 3)}"
    )


if __name__ == "__main__":
    main()
