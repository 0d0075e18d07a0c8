"""Runs Canary, Parakeet and Qwen3-ASR in `transformers`, one clip at a time, in float32."""

from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from numpy.typing import NDArray
from transformers.models.qwen3_asr.processing_qwen3_asr import LANGUAGE_CODE_TO_NAME

Audio = NDArray[np.float32]
Tensors = dict[str, Any]
SAMPLE_RATE = 16000


class Family(ABC):
    """Tensors have the names and shapes of `earful encode`."""

    model_class: Any

    def __init__(self, source: str | Path) -> None:
        self.model = self.model_class.from_pretrained(source, dtype=torch.float32).eval()
        self.tokenizer = transformers.AutoTokenizer.from_pretrained(source)

    def ids(self, *names: str) -> list[int]:
        return [int(self.tokenizer.convert_tokens_to_ids(name)) for name in names]

    def text(self, tokens: list[int]) -> str:
        return str(self.tokenizer.backend_tokenizer.decode(tokens, skip_special_tokens=True))

    @abstractmethod
    def tensors(self, audio: Audio, forced: list[int]) -> Tensors:
        """With `logits` for each place in an English text of `forced`, and for the one after."""

    @abstractmethod
    def tokens(self, audio: Audio, most: int, language: str = "en", **options: Any) -> list[int]:
        """Greedy, without the prompt and the end."""


def nemo_features(audio: Audio) -> Any:
    extractor = transformers.ParakeetFeatureExtractor(feature_size=128)
    return extractor(audio, sampling_rate=SAMPLE_RATE, return_tensors="pt")


def valid_part(inputs: Any, states: Any) -> Tensors:
    """The reference adds a frame of padding, which it masks."""
    frames = int(inputs.attention_mask.sum())
    return {"features": inputs.input_features[0, :frames], "encoder": states[0, : -(-frames // 8)]}


class Parakeet(Family):
    model_class = transformers.ParakeetForTDT

    @torch.inference_mode()
    def tensors(self, audio: Audio, forced: list[int]) -> Tensors:
        inputs = nemo_features(audio)
        text = torch.tensor([[self.model.config.blank_token_id, *forced]])
        output = self.model(**inputs, decoder_input_ids=text)
        tensors = valid_part(inputs, output.last_hidden_state)
        return tensors | {"logits": output.logits[0, len(tensors["encoder"]) // 2]}

    def timed_tokens(self, audio: Audio) -> list[tuple[int, int]]:
        """Each with its frame."""
        with torch.inference_mode():
            output = self.model.generate(**nemo_features(audio), max_new_tokens=4000)
        frames = (output.durations[0].cumsum(0) - output.durations[0]).tolist()
        pairs = zip(output.sequences[0].tolist(), frames, strict=True)
        return [pair for pair in pairs if pair[0] != self.model.config.blank_token_id]

    def tokens(self, audio: Audio, most: int, language: str = "en", **options: Any) -> list[int]:
        return [token for token, _ in self.timed_tokens(audio)][:most]


class Canary(Family):
    model_class = transformers.CanaryForConditionalGeneration

    def prompt(self, source: str, target: str) -> list[int]:
        """NeMo's, which starts with a space."""
        names = ["startofcontext", "startoftranscript", "emo:undefined", source, target]
        names += ["pnc", "noitn", "notimestamp", "nodiarize"]
        return self.ids("▁", *(f"<|{name}|>" for name in names))

    @torch.inference_mode()
    def tensors(self, audio: Audio, forced: list[int]) -> Tensors:
        inputs = nemo_features(audio)
        text = torch.tensor([self.prompt("en", "en") + forced])
        output = self.model(**inputs, decoder_input_ids=text, use_cache=True)
        tensors = valid_part(inputs, output.encoder_last_hidden_state)
        layers = output.past_key_values.cross_attention_cache.layers
        states = len(tensors["encoder"])
        return tensors | {
            "cross_k": torch.cat([layer.keys[:, :, :states] for layer in layers]),
            "cross_v": torch.cat([layer.values[:, :, :states] for layer in layers]),
            "logits": output.logits[0, -len(forced) - 1 :],
        }

    @torch.inference_mode()
    def tokens(self, audio: Audio, most: int, language: str = "en", **options: Any) -> list[int]:
        prompt = self.prompt(language, "en" if options.get("translate") else language)
        ends = self.ids("<|endoftext|>", "<|nospeech|>")
        controls = [i for name, i in self.tokenizer.get_added_vocab().items() if name[:2] == "<|"]
        sequence = self.model.generate(
            **nemo_features(audio),
            decoder_input_ids=torch.tensor([prompt]),
            decoder_start_token_id=prompt[0],
            eos_token_id=ends,
            suppress_tokens=[token for token in controls if token not in ends],
            max_new_tokens=most,
        )[0].tolist()
        return [token for token in sequence[len(prompt) :] if token not in ends]


class Qwen3Asr(Family):
    model_class = transformers.Qwen3ASRForConditionalGeneration

    def inputs(self, audio: Audio, text: str) -> dict[str, Any]:
        """`text` has {audio} where that goes."""
        extractor = transformers.Qwen3ASRFeatureExtractor()
        features = extractor(
            audio, sampling_rate=SAMPLE_RATE, padding=True, return_attention_mask=True
        )
        frames = int(features.attention_mask.sum())
        states = 13 * (frames // 100) - (-(frames % 100) // 8)
        marked = f"<|audio_start|>{'<|audio_pad|>' * states}<|audio_end|>"
        return {
            "input_ids": self.tokenizer(
                text.replace("{audio}", marked), return_tensors="pt"
            ).input_ids,
            "input_features": features.input_features,
            "input_features_mask": features.attention_mask,
        }

    def chat(self, audio: Audio, language: str, hints: str = "") -> dict[str, Any]:
        turns = [f"system\n{hints}", "user\n{audio}"]
        reply = f"assistant\nlanguage {LANGUAGE_CODE_TO_NAME[language]}<asr_text>"
        return self.inputs(audio, "<|im_start|>" + "<|im_end|>\n<|im_start|>".join([*turns, reply]))

    @torch.inference_mode()
    def tensors(self, audio: Audio, forced: list[int]) -> Tensors:
        inputs = self.chat(audio, "en")
        inputs["input_ids"] = torch.cat([inputs["input_ids"], torch.tensor([forced])], dim=1)
        features, mask = inputs["input_features"], inputs["input_features_mask"]
        encoded = self.model.model.get_audio_features(features, mask)
        return {
            "features": features[0, :, : int(mask.sum())],
            "encoder": encoded.last_hidden_state,
            "projected": encoded.pooler_output,
            "logits": self.model(**inputs, logits_to_keep=len(forced) + 1).logits[0],
        }

    @torch.inference_mode()
    def tokens(self, audio: Audio, most: int, language: str = "en", **options: Any) -> list[int]:
        inputs = self.chat(audio, language, options.get("hints", ""))
        ends = self.ids("<|endoftext|>", "<|im_end|>")
        controls = range(min(ends), self.model.config.text_config.vocab_size)
        sequence = self.model.generate(
            **inputs,
            eos_token_id=ends,
            suppress_tokens=[token for token in controls if token not in ends],
            max_new_tokens=most,
            do_sample=False,
        )[0].tolist()
        return [token for token in sequence[inputs["input_ids"].shape[1] :] if token not in ends]


class Qwen3Aligner(Qwen3Asr):
    model_class = transformers.Qwen3ASRForTokenClassification

    @torch.inference_mode()
    def align(self, audio: Audio, text: str) -> list[dict[str, Any]]:
        """Each unit's `text`, `start_time` and `end_time`."""
        processor: Any = transformers.Qwen3ASRProcessor
        units = processor.split_words_for_alignment(None, text)
        inputs = self.inputs(
            audio, "{audio}" + "".join(f"{u}<timestamp><timestamp>" for u in units)
        )
        logits = self.model(**inputs).logits
        slot = self.ids("<timestamp>")[0]
        found = processor.decode_forced_alignment(
            None, logits, inputs["input_ids"], [units], slot, 80
        )
        return list(found[0])


def family_of(source: str | Path) -> Family:
    kinds: dict[str, type[Family]] = {"canary": Canary, "parakeet": Parakeet, "qwen3": Qwen3Asr}
    name = Path(source).name.lower()
    return next(kind for start, kind in kinds.items() if name.startswith(start))(source)
