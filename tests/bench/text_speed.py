"""The text models' speed beside the references in f32, and how time grows with the transcript."""

import json
from collections.abc import Callable
from functools import partial

import torch
import transformers
from corpus import EARFUL, clips
from text_corpus import json_from
from text_parity import (
    GLINER_LABELS,
    READER,
    TAGGER,
    full_size_gliner,
    passages,
    single_passage_cases,
)
from timing import best_seconds

WORDS_AN_HOUR = 9000


def compare(name: str, ours: Callable[[bool], object], theirs: Callable[[], object]) -> None:
    """The reference is loaded already, so our time for an empty job is taken off."""
    runs: list[Callable[[], object]] = [theirs, partial(ours, True), partial(ours, False)]
    rounds = [[best_seconds(run, 1) for run in runs] for _ in range(3)]
    reference, whole, loading = map(min, zip(*rounds, strict=True))
    own = whole - loading
    print(
        f"| {name} | {reference:.1f} s | {own:.1f} s | {reference / own:.1f} | {loading:.1f} s |",
        flush=True,
    )


def entities(text: str, labels: list[str], model: str, has_work: bool) -> object:
    options = ("-m", model, "--labels", ",".join(labels))
    return json_from(
        EARFUL, "entities", "-", "-f", "json", *options, given=text if has_work else ""
    )


def main() -> None:
    from gliner import GLiNER

    torch.set_num_threads(2)
    print("| Model | Reference | Earful | Ratio | Loading |\n|---|---|---|---|---|")
    cases = single_passage_cases()[::2]
    reader = transformers.pipeline("question-answering", READER)
    probe = EARFUL.with_name("earful-text-probe")
    compare(
        "distilbert-squad",
        lambda has_work: json_from(
            probe, READER, "int8", "answers", given=json.dumps(cases * has_work)
        ),
        lambda: [reader(**case) for case in cases],
    )

    # The references get no overlap, and so less work than ours.
    parts = passages(300)[:12]
    text = " ".join(parts)
    tagger = transformers.pipeline("token-classification", TAGGER, aggregation_strategy="first")
    compare("bert-ner", partial(entities, text, ["person"], TAGGER), lambda: tagger(parts))
    folder = str(full_size_gliner())
    gliner = GLiNER.from_pretrained(folder)
    compare(
        "gliner-relex-base",
        partial(entities, text, GLINER_LABELS, folder),
        lambda: gliner.inference(parts, GLINER_LABELS, batch_size=1, threshold=0.999),
    )

    print("\n| Hours of text | `ask` | `entities` |\n|---|---|---|")
    words = " ".join(clip.text for clip in clips("long")).split()
    for hours in (1, 4, 100):
        long = " ".join((words * 2 * hours)[: hours * WORDS_AN_HOUR])
        ask = best_seconds(
            partial(
                json_from,
                EARFUL,
                "ask",
                "-",
                "-f",
                "json",
                "-q",
                "Where do ticks live?",
                given=long,
            )
        )
        tagging = (
            f"{best_seconds(partial(entities, long, ['person'], TAGGER, True), 1):.0f} s"
            if hours < 10
            else ""
        )
        print(f"| {hours} | {ask:.1f} s | {tagging} |", flush=True)


if __name__ == "__main__":
    main()
