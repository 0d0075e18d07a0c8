"""Random text models of any size, and what the references make of any such model."""

import io
import json
import random
from pathlib import Path
from typing import Any

import sentencepiece
import torch
import transformers

WORDS = (
    "the a of in and to met said works lives Anna Smith Berlin Acme Ltd. doctor Monday follow-up "
    "don't 3.5 42 Köln café naïve ﬁne 東京 привет , . ? - ( ) $ 🙂 snake_case"
).split()
TAGS = ["O", "B-PER", "I-PER", "B-ORG", "I-ORG", "B-LOC", "I-LOC"]
LABELS = {"PER": "person", "ORG": "organisation", "LOC": "place", "MISC": "misc"}
TINY = {
    "hidden_size": 32,
    "num_hidden_layers": 2,
    "num_attention_heads": 2,
    "intermediate_size": 48,
}


def seeded_text(words: int, seed: int) -> str:
    return " ".join(random.Random(seed).choices(WORDS, k=words))


def randomise(model: Any) -> Any:
    """The usual start leaves biases at zero and attention flat, and mistakes there would hide."""
    with torch.no_grad():
        for name, weight in model.named_parameters():
            if weight.ndim == 1:
                weight.normal_(*((1.0, 0.2) if name.endswith("weight") else (0.0, 0.05)))
            else:
                weight.normal_(0, 1 / weight.shape[1] ** 0.5)
    return model.eval()


def write_word_pieces(folder: Path) -> int:
    letters = sorted(set("".join(WORDS)) - set("🙂ï"))
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *WORDS[:12], "##ith", "##on", "Ber"]
    tokens = list(dict.fromkeys(tokens + letters + [f"##{letter}" for letter in letters]))
    folder.mkdir(parents=True)
    (folder / "vocab.txt").write_text("\n".join(tokens) + "\n")
    (folder / "tokenizer_config.json").write_text(
        '{"do_lower_case": false, "model_max_length": 512}'
    )
    return len(tokens)


def write_tiny_reader(folder: Path) -> None:
    size = write_word_pieces(folder)
    config = transformers.DistilBertConfig(
        vocab_size=size, dim=32, n_layers=2, n_heads=2, hidden_dim=48
    )
    randomise(transformers.DistilBertForQuestionAnswering(config)).save_pretrained(folder)


def write_tiny_tagger(folder: Path) -> None:
    size = write_word_pieces(folder)
    config = transformers.BertConfig(vocab_size=size, id2label=dict(enumerate(TAGS)), **TINY)
    randomise(transformers.BertForTokenClassification(config)).save_pretrained(folder)


def spread_scores(model: Any, text: str, labels: list[str]) -> None:
    """A random scorer says much the same of every word, and so finds all or nothing."""
    output, seen = model.model.scorer.out_mlp[3], []
    hook = output.register_forward_hook(lambda _, __, logits: seen.append(logits.reshape(-1, 3)))
    model.inference([text], labels, [], threshold=1.0)
    hook.remove()
    with torch.no_grad():
        output.weight /= seen[0].std(0)[:, None]
        output.bias.copy_((output.bias - seen[0].mean(0)) / seen[0].std(0))


def write_gliner(folder: Path, texts: list[str], pieces: int, **sizes: int) -> None:
    """The tokenizer is trained on `texts`, with DeBERTa-v3's special tokens."""
    from gliner.config import UniEncoderTokenRelexConfig
    from gliner.model import UniEncoderTokenRelexGLiNER

    folder.mkdir(parents=True)
    trained = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(texts),
        model_writer=trained,
        vocab_size=pieces,
        hard_vocab_limit=False,
        pad_id=0,
        bos_id=1,
        eos_id=2,
        unk_id=3,
        pad_piece="[PAD]",
        bos_piece="[CLS]",
        eos_piece="[SEP]",
        unk_piece="[UNK]",
        minloglevel=2,
        max_sentence_length=100_000,
        character_coverage=1.0,
        normalization_rule_name="nmt_nfkc" if pieces > 1000 else "identity",  # Its table is 240 KB.
    )
    (folder / "spm.model").write_bytes(trained.getvalue())
    (folder / "tokenizer_config.json").write_text('{"tokenizer_class": "DebertaV2Tokenizer"}')
    encoder = {
        "model_type": "deberta-v2",
        "relative_attention": True,
        "share_att_key": True,
        "pos_att_type": ["p2c", "c2p"],
        "norm_rel_ebd": "layer_norm",
        "position_biased_input": False,
        "type_vocab_size": 0,
        "vocab_size": pieces + 4,
    }
    config = UniEncoderTokenRelexConfig(
        model_name=str(folder),
        encoder_config=encoder | sizes,
        relations_layer="none",
        hidden_size=sizes["hidden_size"],
        max_len=512,
    )
    model = UniEncoderTokenRelexGLiNER.load_from_config(config, backbone_from_pretrained=False)
    randomise(model.model)
    spread_scores(model, " ".join(" ".join(texts).split()[:30]), ["person", "place"])
    model.save_pretrained(folder, safe_serialization=True)
    saved = json.loads((folder / "gliner_config.json").read_text())
    (folder / "gliner_config.json").write_text(
        json.dumps(saved | {"model_name": "random"}, indent=1)
    )


def reader_results(model: str, cases: list[dict[str, str]]) -> list[dict[str, Any]]:
    """As earful-text-probe prints them."""
    pipeline = transformers.pipeline("question-answering", model)
    results = []
    for case in cases:
        context = case["context"]
        alone = pipeline.tokenizer(context, add_special_tokens=False, return_offsets_mapping=True)
        answer = pipeline(**case)
        result = {"answer": answer["answer"], "share": answer["score"]}
        result["pieces"] = [
            [token, *(len(context[:place].encode()) for place in span)]
            for token, span in zip(alone["input_ids"], alone["offset_mapping"], strict=True)
        ]
        tokens = pipeline.tokenizer(case["question"], context, return_tensors="pt")["input_ids"]
        if tokens.shape[1] <= 384:
            with torch.no_grad():
                output = pipeline.model(tokens)
            logits = torch.stack([output.start_logits, output.end_logits], -1).flatten()
            result["logits"] = [round(value, 5) for value in logits.tolist()]
        results.append(case | result)
    return results


def tagger_results(model: str, texts: list[str]) -> list[dict[str, Any]]:
    """Entities are [offset, length, label, score]."""
    pipeline = transformers.pipeline("token-classification", model, aggregation_strategy="first")
    return [
        {
            "text": text,
            "entities": [
                [e["start"], e["end"] - e["start"], LABELS[e["entity_group"]], float(e["score"])]
                for e in pipeline(text)
            ],
            "relations": [],
        }
        for text in texts
    ]


def gliner_result(
    model: Any, text: str, labels: list[str], relations: list[str], threshold: float
) -> dict[str, Any]:
    """Relations are [head's offset, tail's offset, label, score]."""
    [entities], [pairs] = model.inference([text], labels, relations, threshold=threshold)
    distinct = {(r["head"]["start"], r["tail"]["start"], r["relation"]): r["score"] for r in pairs}
    return {
        "text": text,
        "labels": labels,
        "relation_labels": relations,
        "threshold": threshold,
        "entities": [[e["start"], e["end"] - e["start"], e["label"], e["score"]] for e in entities],
        "relations": sorted(
            [*key, round(score, 5)] for key, score in distinct.items() if key[0] != key[1]
        ),
    }
