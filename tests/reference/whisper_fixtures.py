"""Tiny random Whisper checkpoints in each published layout, run through `transformers`."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from numpy.typing import NDArray
from safetensors.torch import save_file
from tokenizers import ByteLevelBPETokenizer

WINDOW_SECONDS = 2
POSITIONS = 50 * WINDOW_SECONDS
TEXTS = ["the cat sat on the mat", " Grüße aus Köln, señor", "今日は晴れです。", " Привет 🙂\t<b>"]


@dataclass(frozen=True)
class Variant:
    name: str
    bins: int
    dtype: torch.dtype
    languages: list[str]
    multilingual: bool = True
    sharded: bool = False
    legacy: bool = False  # pytorch_model.bin, vocab.json and an untied output layer.


VARIANTS = [
    Variant("whisper-80", 80, torch.float32, ["en", "de", "ja"]),
    Variant("whisper-128", 128, torch.bfloat16, ["en", "de", "ja", "yue"], sharded=True),
    Variant("whisper-en", 80, torch.float16, ["en", "de", "ja"], multilingual=False, legacy=True),
]


def make_tokenizer(variant: Variant, folder: Path) -> Any:
    tokenizer = ByteLevelBPETokenizer()
    tokenizer.train_from_iterator(TEXTS, vocab_size=280, min_frequency=1, show_progress=False)
    names = ["endoftext", "startoftranscript", *variant.languages, "translate", "transcribe"]
    names += ["startoflm", "startofprev", "nospeech", "notimestamps"]
    added = [f"<|{name}|>" for name in names]
    tokenizer.add_special_tokens(added)
    if variant.legacy:
        tokenizer.save_model(str(folder))
        (folder / "merges.txt").unlink()
        ids = {token: tokenizer.token_to_id(token) for token in added}
        (folder / "added_tokens.json").write_text(json.dumps(ids))
    else:
        tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
    return tokenizer


def make_model(variant: Variant, tokenizer: Any) -> Any:
    def token(name: str) -> int:
        return int(tokenizer.token_to_id(f"<|{name}|>"))

    end, start, plain = token("endoftext"), token("startoftranscript"), token("notimestamps")
    ids = {"bos_token_id": end, "eos_token_id": end, "pad_token_id": end}
    config = transformers.WhisperConfig(
        vocab_size=plain + POSITIONS + 2,
        num_mel_bins=variant.bins,
        d_model=32,
        encoder_layers=2,
        decoder_layers=2,
        encoder_attention_heads=2,
        decoder_attention_heads=2,
        encoder_ffn_dim=136,  # More than one quantisation group, and a ragged one.
        decoder_ffn_dim=40,
        max_source_positions=POSITIONS,
        max_target_positions=40,
        tie_word_embeddings=not variant.legacy,
        decoder_start_token_id=start,
        begin_suppress_tokens=None,
        **ids,
    )
    model = transformers.WhisperForConditionalGeneration(config).eval()
    with torch.no_grad():  # The usual start leaves biases at zero and attention flat.
        for name, weight in model.named_parameters():
            if weight.ndim == 1:
                weight.normal_(1.0 if name.endswith("weight") else 0.0, 0.2)
            else:
                weight.normal_(0, 0.7 if "embed" in name else 1.5 / weight[0].numel() ** 0.5)
        # With gains of one sign, a tied output layer only ever repeats its input token.
        model.model.decoder.layer_norm.weight.normal_(0, 1)
        if variant.legacy:
            model.proj_out.weight.normal_(0, 0.7)

    generation: dict[str, Any] = {"is_multilingual": variant.multilingual, **ids}
    if variant.multilingual:
        generation["lang_to_id"] = {f"<|{code}|>": token(code) for code in variant.languages}
        generation["task_to_id"] = {task: token(task) for task in ("transcribe", "translate")}
    model.generation_config = transformers.GenerationConfig(
        decoder_start_token_id=start,
        no_timestamps_token_id=plain,
        max_initial_timestamp_index=10,
        max_length=config.max_target_positions,
        suppress_tokens=[*range(0, end, 3), *range(start, plain)],
        **generation,
    )
    return model.to(variant.dtype)


def save(variant: Variant, model: Any, folder: Path) -> None:
    model.save_pretrained(folder, max_shard_size="100KB" if variant.sharded else "1GB")
    if variant.legacy:
        (folder / "model.safetensors").unlink()
        torch.save(model.state_dict(), folder / "pytorch_model.bin")


def greedy_runs(variant: Variant, model: Any, features: Any) -> list[dict[str, Any]]:
    requests = [(code, task) for code in variant.languages for task in ("transcribe", "translate")]
    runs = []
    for language, task in requests if variant.multilingual else requests[:1]:
        options = {"language": language, "task": task} if variant.multilingual else {}
        sequence = model.generate(
            features, return_timestamps=True, force_unique_generate_call=True, **options
        )[0].tolist()
        tokens = [t for t in sequence[3 if options else 1 :] if t != model.config.eos_token_id]
        runs.append({"language": language, "task": task, "tokens": tokens})
    return runs


def write_expected(variant: Variant, model: Any, tokenizer: Any, clip: Any, folder: Path) -> None:
    extractor = transformers.WhisperFeatureExtractor(variant.bins, chunk_length=WINDOW_SECONDS)
    features = extractor(clip, sampling_rate=16000, return_tensors="pt").input_features
    forced = torch.randint(model.config.vocab_size, (1, 7))
    output = model(features, decoder_input_ids=forced, use_cache=True)
    layers = output.past_key_values.cross_attention_cache.layers
    tensors = {
        "features": features[0],
        "encoder": output.encoder_last_hidden_state[0],
        "cross_k": torch.cat([layer.keys for layer in layers]),
        "cross_v": torch.cat([layer.values for layer in layers]),
        "logits": output.logits[0],
    }
    save_file({k: v.contiguous() for k, v in tensors.items()}, folder / "expected.safetensors")
    detected = model.detect_language(features).item() if variant.multilingual else None
    expected = {
        "forced": forced[0].tolist(),
        "language": tokenizer.id_to_token(detected)[2:-2] if detected else "en",
        "runs": greedy_runs(variant, model, features),
        "texts": [{"text": text, "tokens": tokenizer.encode(text).ids} for text in TEXTS],
    }
    (folder / "expected.json").write_text(json.dumps(expected, ensure_ascii=False) + "\n")


def write_whisper_fixtures(root: Path, clip: NDArray[np.float32]) -> None:
    for variant in VARIANTS:
        folder = root / variant.name
        folder.mkdir()
        tokenizer = make_tokenizer(variant, folder)
        model = make_model(variant, tokenizer)
        save(variant, model, folder)
        with torch.no_grad():
            write_expected(variant, model.float(), tokenizer, clip, folder)
