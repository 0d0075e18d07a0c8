"""Word error rates, with Whisper's English normaliser on both sides."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import jiwer
import numpy as np
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from transformers.models.whisper.english_normalizer import (
    BasicTextNormalizer,
    EnglishTextNormalizer,
)

RESAMPLES = 10_000


@cache
def normaliser() -> Callable[[str], str]:
    spellings = Path(hf_hub_download("openai/whisper-base", "normalizer.json")).read_text()
    normalise: Callable[[str], str] = EnglishTextNormalizer(json.loads(spellings))
    return normalise


@dataclass(frozen=True)
class Score:
    """Errors and reference words, for each clip."""

    errors: NDArray[np.int64]
    words: NDArray[np.int64]

    @property
    def percent(self) -> float:
        return float(100 * self.errors.sum() / self.words.sum())


def score(references: list[str], hypotheses: list[str]) -> Score:
    return count_errors(references, hypotheses, normaliser())


def score_any_language(references: list[str], hypotheses: list[str], by_character: bool) -> Score:
    """With Whisper's normaliser for languages other than English."""
    plain = BasicTextNormalizer()

    def normalise(text: str) -> str:
        return " ".join("".join(plain(text).split())) if by_character else str(plain(text))

    return count_errors(references, hypotheses, normalise)


def count_errors(
    references: list[str], hypotheses: list[str], normalise: Callable[[str], str]
) -> Score:
    results = [
        jiwer.process_words(normalise(reference), normalise(hypothesis))
        for reference, hypothesis in zip(references, hypotheses, strict=True)
    ]
    return Score(
        np.array([r.substitutions + r.deletions + r.insertions for r in results]),
        np.array([r.substitutions + r.deletions + r.hits for r in results]),
    )


@dataclass(frozen=True)
class Difference:
    """In points of WER, with the 95% interval of a paired bootstrap over clips."""

    points: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.points:+.2f} [{self.low:+.2f}, {self.high:+.2f}]"


def difference(ours: Score, theirs: Score) -> Difference:
    clips = len(ours.words)
    picks = np.random.default_rng(0).integers(clips, size=(RESAMPLES, clips))
    points = 100 * (ours.errors - theirs.errors)[picks].sum(axis=1) / ours.words[picks].sum(axis=1)
    low, high = np.percentile(points, [2.5, 97.5])
    return Difference(ours.percent - theirs.percent, float(low), float(high))
