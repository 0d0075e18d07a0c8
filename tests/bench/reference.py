"""Greedy decoding in `transformers`, float32: the yardstick. Results are kept on disk."""

import hashlib
import json
from functools import cached_property
from typing import Any

import torch
import transformers
from corpus import SAMPLE_RATE, WORK, Audio
from families import family_of

BATCH = 8


class Reference:
    def __init__(self, name: str) -> None:
        self.repository = f"openai/{name}"
        self.cache = WORK / "results" / f"transformers-{transformers.__version__}" / name
        self.cache.mkdir(parents=True, exist_ok=True)
        transformers.logging.set_verbosity_error()

    @cached_property
    def processor(self) -> Any:
        return transformers.WhisperProcessor.from_pretrained(self.repository)

    @cached_property
    def model(self) -> Any:
        return transformers.WhisperForConditionalGeneration.from_pretrained(
            self.repository, dtype=torch.float32
        )

    def features(self, windows: list[Audio]) -> Any:
        return self.processor(
            windows, sampling_rate=SAMPLE_RATE, return_tensors="pt"
        ).input_features

    def tokens(
        self, windows: list[Audio], timestamps: bool = True, language: str = "en"
    ) -> list[list[int]]:
        """One pass over each window, without the prompt and the end token."""
        mode = f"{language}-timed" if timestamps else f"{language}-plain"
        paths = [self.cache / f"{hashlib.sha1(w.tobytes()).hexdigest()}-{mode}" for w in windows]
        missing = [i for i, path in enumerate(paths) if not path.exists()]
        missing.sort(key=lambda i: len(windows[i]))  # Similar lengths finish together.
        for first in range(0, len(missing), BATCH):
            batch = missing[first : first + BATCH]
            decoded = self._generate([windows[i] for i in batch], timestamps, language)
            for i, tokens in zip(batch, decoded, strict=True):
                paths[i].write_text(json.dumps(tokens))
        return [json.loads(path.read_text()) for path in paths]

    def text(self, tokens: list[int]) -> str:
        end = self.processor.tokenizer.eos_token_id
        return str(self.processor.tokenizer.decode([token for token in tokens if token < end]))

    def _generate(self, windows: list[Audio], timestamps: bool, language: str) -> list[list[int]]:
        with torch.inference_mode():
            sequences = self.model.generate(
                self.features(windows),
                language=language,
                task="transcribe",
                return_timestamps=timestamps,
                force_unique_generate_call=True,
                do_sample=False,
                num_beams=1,
            )
        prompt = 3 if timestamps else 4
        end = self.processor.tokenizer.eos_token_id
        return [[t for t in row[prompt:] if t != end] for row in sequences.tolist()]


def english_texts(model: str, windows: list[Audio]) -> list[str]:
    """For a Whisper model or one of NVIDIA's."""
    whisper = Reference(model)
    if model.startswith("whisper"):
        return [whisper.text(tokens) for tokens in whisper.tokens(windows, timestamps=False)]
    paths = [whisper.cache / hashlib.sha1(window.tobytes()).hexdigest() for window in windows]
    missing = [(path, w) for path, w in zip(paths, windows, strict=True) if not path.exists()]
    if missing:
        family = family_of(f"nvidia/{model}")
        for path, window in missing:
            path.write_text(" " + family.text(family.tokens(window, 500)))
    return [path.read_text() for path in paths]
