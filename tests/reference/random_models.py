"""Random Canary, Parakeet and Qwen3-ASR checkpoints of any size, saved as the Hub has them."""

import json
import random
import shutil
from pathlib import Path
from typing import Any

import tokenizers
import torch
import transformers
from safetensors.torch import load_file, save_file
from transformers.initialization import no_init_weights
from transformers.models.canary.processing_canary import LANGUAGE_CODE_TO_NAME as CANARY_LANGUAGES
from transformers.models.qwen3_asr.processing_qwen3_asr import LANGUAGE_CODE_TO_NAME

SYLLABLES = [
    *"the ing 's 'RE Köln ß é ñ ł ы ї при вет και το 今日 は 晴れ 。 한국 มา हि ी سل ام 🙂".split(),
    *["1", "42", "3.5", ", ", ". ", "-", "!?", "<b>", " ", " ", " ", " ", "  ", "\n", "\t"],
]


def seeded_texts(count: int, seed: int) -> list[str]:
    choices = random.Random(seed)
    return ["".join(choices.choices(SYLLABLES, k=choices.randint(1, 12))) for _ in range(count)]


def randomise(model: Any) -> Any:
    """The usual start leaves biases at zero and attention flat, and mistakes there would hide."""
    with torch.no_grad():
        for name, weight in model.state_dict().items():
            if name.endswith("running_var"):
                weight.uniform_(0.5, 2)
            elif weight.ndim == 1:
                weight.normal_(*((1.0, 0.2) if name.endswith("weight") else (0.0, 0.05)))
            elif weight.ndim > 1:
                weight.normal_(0, 1 / weight[0].numel() ** 0.5)
        for name, weight in model.named_parameters():
            # With gains of one sign, a tied output layer only ever repeats its input token.
            if name.endswith(("decoder.norm.weight", "language_model.norm.weight")):
                weight.normal_(0, 1)
            # Otherwise the mean of all that is attended to drowns each token, and text is one loop.
            if name.endswith("embed_tokens.weight"):
                weight.normal_(0, 1.5)
            if name.endswith(("q_norm.weight", "embedding_layernorm.weight")):
                weight *= 3
    return model.eval()


def sentence_piece_tokenizer() -> Any:
    """As NVIDIA's: control tokens first, and the digits among the added tokens."""
    names = ["nospeech", "endoftext", "startoftranscript", "startofcontext", "emo:undefined"]
    names += ["pnc", "noitn", "notimestamp", "nodiarize", *CANARY_LANGUAGES]
    trained = tokenizers.SentencePieceBPETokenizer()
    controls = ["<unk>", "<pad>", *(f"<|{name}|>" for name in names)]
    trained.train_from_iterator(
        seeded_texts(300, 0), vocab_size=160, special_tokens=controls, show_progress=False
    )
    trained.add_tokens(["1", "4"])
    return transformers.TokenizersBackend(tokenizer_object=trained._tokenizer)


def conformer_config(has_biases: bool) -> Any:
    return transformers.ParakeetEncoderConfig(
        hidden_size=32,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=136,
        num_mel_bins=128,
        subsampling_conv_channels=8,
        attention_bias=has_biases,
        convolution_bias=has_biases,
        scale_input=has_biases,
    )


def save_tiny_canary(folder: Path) -> None:
    tokenizer = sentence_piece_tokenizer()
    decoder = transformers.CanaryDecoderConfig(
        vocab_size=len(tokenizer),
        hidden_size=32,
        num_hidden_layers=2,
        num_attention_heads=2,
        num_key_value_heads=2,
        head_dim=16,
        intermediate_size=40,
        max_position_embeddings=64,
        pad_token_id=1,
    )
    config = transformers.CanaryConfig(
        encoder_config=conformer_config(True), decoder_config=decoder, vocab_size=len(tokenizer)
    )
    randomise(transformers.CanaryForConditionalGeneration(config)).save_pretrained(folder)
    tokenizer.save_pretrained(folder)


def save_tiny_parakeet(folder: Path) -> None:
    tokenizer = sentence_piece_tokenizer()
    blank = len(tokenizer)
    config = transformers.ParakeetTDTConfig(
        encoder_config=conformer_config(False),
        vocab_size=blank + 1,
        blank_token_id=blank,
        decoder_hidden_size=48,
        pad_token_id=1,
    )
    model = randomise(transformers.ParakeetForTDT(config))
    with torch.no_grad():
        model.decoder.embedding.weight *= 20
        model.decoder.decoder_projector.weight *= 4
        model.joint.head.weight -= model.joint.head.weight.mean(dim=1, keepdim=True)
        model.joint.head.bias[blank] += 1
    model.generation_config = transformers.GenerationConfig(
        decoder_start_token_id=blank, pad_token_id=1, suppress_tokens=[*range(blank + 1, blank + 6)]
    )
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)


def qwen_tokenizer() -> Any:
    chat = [f"language {name}" for name in [*LANGUAGE_CODE_TO_NAME.values(), "None"]]
    texts = [*seeded_texts(300, 0), *["system", "user", "assistant", *chat] * 20]
    tokenizer = transformers.Qwen2Tokenizer().backend_tokenizer
    alphabet = tokenizers.pre_tokenizers.ByteLevel.alphabet()
    trainer = tokenizers.trainers.BpeTrainer(
        vocab_size=520, initial_alphabet=alphabet, show_progress=False
    )
    tokenizer.train_from_iterator(texts, trainer)
    learnt = json.loads(tokenizer.to_str())["model"]
    merges = [tuple(pair) for pair in learnt["merges"]]
    whole = transformers.Qwen2Tokenizer(vocab=learnt["vocab"], merges=merges)
    names = ["im_start", "im_end", "audio_start", "audio_end", "audio_pad"]
    whole.add_tokens([f"<|{name}|>" for name in names], special_tokens=True)
    whole.add_tokens(["<asr_text>", "<timestamp>"])
    return whole


# Encoder width, layers, heads and stem channels; decoder width, layers, heads and their size.
QWEN_SIZES = {
    "tiny": (32, 2, 2, 8, 48, 2, 4, 16),
    "0.6b": (896, 18, 14, 480, 1024, 28, 16, 128),
    "1.7b": (1024, 24, 16, 480, 2048, 28, 16, 128),
    "aligner": (1024, 24, 16, 480, 1024, 28, 16, 128),
}


def save_qwen(folder: Path, size: str, classes: int = 0) -> None:
    """In the layout of `transformers`. With `classes` of times, it is an aligner."""
    tokenizer = qwen_tokenizer()
    audio_width, audio_layers, audio_heads, channels, width, layers, heads, head = QWEN_SIZES[size]
    audio = transformers.Qwen3ASREncoderConfig(
        d_model=audio_width,
        encoder_layers=audio_layers,
        encoder_attention_heads=audio_heads,
        encoder_ffn_dim=4 * audio_width,
        downsample_hidden_size=channels,
        output_dim=width,
        num_mel_bins=128,
        n_window=50,
        n_window_infer=800,
    )
    text = transformers.Qwen3Config(
        vocab_size=len(tokenizer) + 5 if size == "tiny" else 151936,
        hidden_size=width,
        intermediate_size=3 * width,
        num_hidden_layers=layers,
        num_attention_heads=heads,
        num_key_value_heads=heads // 2,
        head_dim=head,
        rope_parameters={"rope_type": "default", "rope_theta": 1e6},
        tie_word_embeddings=True,
    )
    config = transformers.Qwen3ASRConfig(
        audio_config=audio,
        text_config=text,
        audio_token_id=tokenizer.convert_tokens_to_ids("<|audio_pad|>"),
        timestamp_token_id=tokenizer.convert_tokens_to_ids("<timestamp>"),
        eos_token_id=tokenizer.convert_tokens_to_ids("<|im_end|>"),
        pad_token_id=tokenizer.convert_tokens_to_ids("<|endoftext|>"),
    )
    kind = transformers.Qwen3ASRForConditionalGeneration
    if classes:
        config.num_labels, kind = classes, transformers.Qwen3ASRForTokenClassification
    with no_init_weights():
        model = kind(config)
    model.tie_weights()
    with torch.no_grad():  # Every slot has this token, so only what it attends to tells them apart.
        randomise(model).get_input_embeddings().weight[config.timestamp_token_id] /= 30
    model.to(torch.bfloat16).save_pretrained(folder, max_shard_size="4GB")
    tokenizer.save_pretrained(folder)


def save_in_original_layout(source: Path, folder: Path) -> None:
    """The makers' names and files, for a Qwen checkpoint of one shard."""
    renames = {
        "model.audio_tower.": "thinker.audio_tower.",
        "model.multi_modal_projector.linear_": "thinker.audio_tower.proj",
        "model.language_model.": "thinker.model.",
        "score.": "thinker.lm_head.",
    }
    tensors = {
        next(name.replace(a, b, 1) for a, b in renames.items() if name.startswith(a)): tensor
        for name, tensor in load_file(source / "model.safetensors").items()
    }
    config = json.loads((source / "config.json").read_text())
    text = config["text_config"]
    text["rope_theta"] = text.pop("rope_parameters")["rope_theta"]
    thinker = {"audio_config": config["audio_config"], "text_config": text}
    if "thinker.lm_head.weight" in tensors:
        thinker["classify_num"] = len(tensors["thinker.lm_head.weight"])
    else:
        tensors["thinker.lm_head.weight"] = tensors["thinker.model.embed_tokens.weight"].clone()

    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    save_file(tensors, folder / "model.safetensors")
    tokenizer = json.loads((source / "tokenizer.json").read_text())
    added = {str(token.pop("id")): token for token in tokenizer["added_tokens"]}
    for name, content in {
        "config.json": {"model_type": "qwen3_asr", "thinker_config": thinker},
        "vocab.json": tokenizer["model"]["vocab"],
        "tokenizer_config.json": {"added_tokens_decoder": added},
    }.items():
        (folder / name).write_text(json.dumps(content, ensure_ascii=False))
