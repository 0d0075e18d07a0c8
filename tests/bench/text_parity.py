"""The text models beside their references: two on published weights, and GLiNER on random ones."""

import json
import shutil
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import torch
from corpus import EARFUL, WORK, clips
from gliner import GLiNER
from text_corpus import json_from, questions
from text_models import (
    LABELS,
    gliner_result,
    reader_results,
    spread_scores,
    tagger_results,
    write_gliner,
)

READER = "distilbert/distilbert-base-cased-distilled-squad"
TAGGER = "dslim/bert-base-NER"
GLINER_LABELS = ["person", "place", "medical condition", "date"]
GLINER_RELATIONS = ["lives with", "suffers from"]
PRECISIONS = ("f32", "int8")


def full_size_gliner() -> Path:
    folder = WORK / "random" / "gliner-relex-base"
    if not folder.exists():
        torch.manual_seed(0)
        sizes = {
            "hidden_size": 768,
            "num_hidden_layers": 12,
            "num_attention_heads": 12,
            "intermediate_size": 3072,
        }
        texts = [clip.text for clip in clips("long")]
        write_gliner(
            folder, texts, 8000, position_buckets=256, max_position_embeddings=512, **sizes
        )
    return folder


def passages(length: int) -> list[str]:
    texts = [clip.text.split() for clip in clips("long")]
    return [
        " ".join(words[i : i + length]) for words in texts for i in range(0, len(words), length)
    ]


def single_passage_cases() -> list[dict[str, str]]:
    """Each answerable question with 120 words around its answer, then with 300, to make 100."""
    texts = {clip.path: clip.text for clip in clips("long")}
    cases = []
    for reach in (60, 150):
        for question in (q for q in questions() if q.keys):
            text = texts[question.recording]
            place = next(text.lower().index(key) for key in question.keys if key in text.lower())
            middle = len(text[:place].split())
            context = " ".join(text.split()[max(0, middle - reach) : middle + reach])
            cases.append({"question": question.text, "context": context})
    return cases[:100]


def compare_reader() -> None:
    cases = single_passage_cases()
    expected = reader_results(READER, cases)
    for precision in PRECISIONS:
        found = json_from(
            EARFUL.with_name("earful-text-probe"), READER, precision, given=json.dumps(cases)
        )
        pairs = list(zip(found, expected, strict=True))
        error = max(
            np.abs(np.subtract(a["logits"], b["logits"])).max() for a, b in pairs if "logits" in b
        )
        same = {key: sum(a[key] == b[key] for a, b in pairs) for key in ("pieces", "answer")}
        print(
            f"| distilbert-squad | {precision} | {same['answer']} of {len(pairs)} answers; "
            f"tokens and offsets in {same['pieces']} | {error:.1e} in a logit |",
            flush=True,
        )


def compare_entities(name: str, expected: list[dict[str, Any]], *options: str | Path) -> None:
    for precision in PRECISIONS:
        ours: dict[tuple[Any, ...], float] = {}
        theirs: dict[tuple[Any, ...], float] = {}
        for number, case in enumerate(expected):
            found = json_from(
                EARFUL,
                "entities",
                "-",
                "-f",
                "json",
                "--precision",
                precision,
                *options,
                given=case["text"],
            )
            entities = found["entities"]
            ours |= {
                (number, "entities", e["offset"], e["length"], e["label"]): e["score"]
                for e in entities
            }
            for r in found["relations"]:
                ours[
                    number,
                    "relations",
                    entities[r["head"]]["offset"],
                    entities[r["tail"]]["offset"],
                    r["label"],
                ] = r["score"]
            theirs |= {
                (number, kind, *row[:3]): row[3]
                for kind in ("entities", "relations")
                for row in case[kind]
            }
        both = ours.keys() & theirs.keys()
        counts = [
            f"{sum(key[1] == kind for key in both)} of {total} {kind}"
            for kind in ("entities", "relations")
            if (total := sum(key[1] == kind for key in theirs))
        ]
        error = max(abs(ours[key] - theirs[key]) for key in both)
        print(
            f"| {name} | {precision} | {', '.join(counts)}; "
            f"{len(ours) - len(both)} more | {error:.1e} in a score |",
            flush=True,
        )


def compare_tagger() -> None:
    names = " ".join(
        clip.text.title() for clip in clips("clean")
    ).split()  # Novels name more people.
    texts = passages(250)[::2] + [" ".join(names[i : i + 200]) for i in range(0, 1600, 200)]
    compare_entities(
        "bert-ner", tagger_results(TAGGER, texts), "--labels", ",".join(LABELS.values())
    )


def compare_gliner() -> None:
    model = GLiNER.from_pretrained(str(full_size_gliner()))
    with torch.no_grad():  # Twelve random layers at full strength would make all words alike.
        for name, weight in model.named_parameters():
            weight *= 0.3 if name.endswith("output.dense.weight") else 1
    texts = passages(200)[2:5]
    spread_scores(model, texts[0], GLINER_LABELS)
    expected = [gliner_result(model, text, GLINER_LABELS, GLINER_RELATIONS, 0.6) for text in texts]
    options = ("--labels", ",".join(GLINER_LABELS), "--relations", ",".join(GLINER_RELATIONS))
    with tempfile.TemporaryDirectory() as folder:
        model.save_pretrained(folder, safe_serialization=True)
        shutil.copy(full_size_gliner() / "spm.model", folder)
        compare_entities("gliner-relex-base", expected, "-m", folder, "--threshold=0.6", *options)


def main() -> None:
    print("| Model | Precision | Equal to the reference's | Largest error |\n|---|---|---|---|")
    compare_reader()
    compare_tagger()
    compare_gliner()


if __name__ == "__main__":
    main()
