"""Rewrites tests/fixtures/text: tiny random text models, and what the references make of them."""

import json
import shutil
from pathlib import Path
from typing import Any

import torch
from gliner import GLiNER
from text_models import (
    TINY,
    gliner_result,
    reader_results,
    seeded_text,
    tagger_results,
    write_gliner,
    write_tiny_reader,
    write_tiny_tagger,
)

FIXTURES = Path(__file__).resolve().parents[1] / "fixtures" / "text"
AWKWARD = (
    "An\u00adna\u200b met\tSm\x0bith,東京\u00a0\ufffd e\u0301 “Acme”—x"
    + "n" * 100
    + " "
    + "n" * 100
)


def keep(name: str, results: list[dict[str, Any]]) -> None:
    (FIXTURES / name / "expected.json").write_text(json.dumps(results) + "\n")


def main() -> None:
    shutil.rmtree(FIXTURES, ignore_errors=True)
    torch.manual_seed(0)
    write_tiny_reader(FIXTURES / "reader")
    contexts = [AWKWARD, *(seeded_text(words, words) for words in (1, 9, 30, 400))]
    cases = [
        {"question": seeded_text(4, seed), "context": text} for seed, text in enumerate(contexts)
    ]
    keep("reader", reader_results(str(FIXTURES / "reader"), cases))

    write_tiny_tagger(FIXTURES / "tagger")
    # The reference takes an unknown token for the start of a word, and for nothing else.
    keep(
        "tagger", tagger_results(str(FIXTURES / "tagger"), [seeded_text(n, n) for n in (3, 20, 90)])
    )

    # So few buckets reach the logarithmic ones.
    folder = FIXTURES / "gliner"
    write_gliner(
        folder,
        [seeded_text(20, seed) for seed in range(99)],
        120,
        position_buckets=16,
        max_position_embeddings=160,
        **TINY,
    )
    model = GLiNER.from_pretrained(str(folder))
    requests: list[tuple[int, list[str], list[str]]] = [
        (8, ["person"], []),
        (16, ["person", "a city", "Köln"], ["lives in", "met"]),
        (30, ["a", "of"], ["said"]),
    ]
    keep(
        "gliner",
        [
            gliner_result(model, seeded_text(n, n).replace("ﬁ", ""), labels, relations, 0.4)
            for n, labels, relations in requests
        ],
    )


if __name__ == "__main__":
    main()
