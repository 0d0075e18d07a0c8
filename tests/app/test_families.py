"""Every command with each family: tiny random models, then the published Parakeet and Canary."""

import json
import math
import shutil

import pytest
import srt
from program import (
    CLIP,
    MODELS,
    SAMPLE,
    SAMPLE_WORDS,
    ffmpeg,
    read_safetensors,
    word_errors,
    words,
)

FAMILIES = ["canary", "parakeet", "qwen3-asr", "qwen3-asr-original"]
PUBLISHED = ["parakeet-tdt-0.6b-v3", "canary-1b-v2"]
GATE = ("--vad", "builtin")


@pytest.mark.parametrize("family", FAMILIES)
def test_each_command_needs_only_the_model_changed(earful, family):
    model, timing = ("-m", MODELS / family), "word" if family == "parakeet" else "segment"
    result = earful("transcribe", CLIP, *model, *GATE, "-f", "json,txt,srt,vtt,tsv", "-o", "o")
    assert result.status == 0, result.err
    transcript = json.loads((earful.folder / "o/clip.json").read_text())
    assert transcript["timing"] == timing
    assert transcript["segments"] or transcript["gaps"]

    live = earful("live", "-", *model, *GATE, "-f", "jsonl", data=CLIP.read_bytes())
    events = [json.loads(line) for line in live.out.splitlines()]
    assert (live.status, events[0].get("timing", "word")) == (0, timing)
    assert all(("words" in e) == (timing == "word") for e in events if e["type"] == "commit")
    assert earful("export", "-", "-f", "json", data=live.out.encode()).json()["timing"] == timing

    assert earful("encode", CLIP, *model, "-o", "t.safetensors").status == 0
    header, _ = read_safetensors(earful.folder / "t.safetensors")
    assert ("cross_k" in header, "encoder" in header) == (family == "canary", True)


def test_an_aligner_is_fetched_only_when_word_times_are_asked_for(earful, hub):
    hub.publish("Qwen/Qwen3-ASR-0.6B", MODELS / "qwen3-asr-original")
    hub.publish("Qwen/Qwen3-ForcedAligner-0.6B", MODELS / "qwen3-aligner-original")
    command = ("transcribe", CLIP, "-m", "qwen3-asr-0.6b", *GATE, "-l", "en", "-f", "json")
    assert earful(*command).json()["timing"] == "segment"
    assert not any("Aligner" in str(request) for request in hub.requests)
    assert earful(*command, "--timing", "word").json()["timing"] == "word"


@pytest.mark.parametrize(
    ("family", "options", "mentions"),
    [
        ("parakeet", ["--translate"], ["cannot translate", "-m whisper-small"]),
        ("parakeet", ["--beam", "2"], ["beam", "-m whisper-small"]),
        ("parakeet", ["--aligner", MODELS / "qwen3-aligner"], ["its own words"]),
        ("canary", ["-l", "ja"], ['"ja"', "-m whisper-small"]),
        ("canary", ["--hints", "Earful"], ["no hints", "-m parakeet-tdt-0.6b-v3"]),
        ("canary", ["--aligner", MODELS / "parakeet"], ["not an aligner"]),
        ("qwen3-asr", ["--translate"], ["cannot translate"]),
        ("qwen3-asr", ["-l", "th", "--aligner", MODELS / "qwen3-aligner"], ['"th"', "aligner"]),
        ("qwen3-aligner", [], ["--aligner"]),
        ("qwen3-aligner-original", [], ["--aligner"]),
        ("canary-1b.nemo", [], [".nemo", "canary-1b-v2"]),
    ],
)
def test_what_a_model_cannot_do_is_refused(earful, family, options, mentions):
    earful("transcribe", CLIP, "-m", MODELS / family, *options).assert_one_error(2, *mentions)


@pytest.mark.parametrize(
    "command", [("transcribe", CLIP), ("encode", CLIP, "-o", "t"), ("live", "-")]
)
def test_a_model_too_large_for_the_machine_is_refused_before_its_weights_are_read(earful, command):
    folder = shutil.copytree(MODELS / "parakeet", earful.folder / "huge")
    (folder / "model.safetensors").unlink()
    config = json.loads((folder / "config.json").read_text())
    config["encoder_config"] |= {
        "hidden_size": 65536,
        "num_attention_heads": 512,
        "num_hidden_layers": 256,
    }
    (folder / "config.json").write_text(json.dumps(config))
    earful(*command, "-m", folder, data=CLIP.read_bytes()).assert_one_error(1, "GB of memory")


def test_a_listed_model_is_refused_without_the_network(earful):
    result = earful("transcribe", CLIP, "-m", "qwen3-asr-0.6b", "--translate")
    result.assert_one_error(2, "cannot translate")


def test_the_list_of_models_marks_those_that_have_not_run(earful):
    listed = earful("models").out
    rows = {line.split()[0]: line for line in listed.splitlines() if line}
    assert "*" in rows["qwen3-asr-0.6b"]
    assert "*" not in rows["parakeet-tdt-0.6b-v3"]
    assert "not yet run on the published weights" in listed


@pytest.fixture
def large(earful, published, shared):
    def pull(model):
        published(model)
        earful.environment["EARFUL_MODEL_PATH"] = str(shared / "models")
        return ("-m", model)

    return pull


@pytest.mark.published
@pytest.mark.parametrize("model", PUBLISHED)
def test_published_models_match_human_transcripts_and_name_the_language(
    earful, large, shared, model
):
    folder = shared / "data/speech/multilingual"
    rows = [line.split("\t") for line in (folder / "refs.tsv").read_text().splitlines()]
    chosen = [next(row for row in rows if row[1] == code) for code in ("de", "es")]
    inputs = [SAMPLE, *(folder / name for name, _, _ in chosen)]
    lines = earful("transcribe", *inputs, *large(model), "-f", "json").out.splitlines()
    sample, *others = map(json.loads, lines)
    assert (words(sample["text"]), sample["language"]) == (SAMPLE_WORDS, "en")
    for found, (_, language, text) in zip(others, chosen, strict=True):
        assert found["language"] == language
        assert word_errors(words(text), words(found["text"])) <= 0.15 * len(words(text))


@pytest.mark.published
def test_the_default_encoder_without_its_idle_units_stays_near_the_whole_one(earful, default_model):
    def states(precision):
        earful("encode", SAMPLE, "--precision", precision, "-o", "t")
        return read_safetensors(earful.folder / "t")[1]["encoder"]

    whole = states("f32")
    # Rounding alone gives 0.05 to 0.1, and dropping a quarter of the units 0.15 to 0.45.
    assert math.dist(states("int8"), whole) < 0.15 * math.hypot(*whole)


@pytest.mark.published
@pytest.mark.parametrize("model", PUBLISHED)
def test_published_models_work_live(earful, large, model):
    result = earful("live", "-", *large(model), data=SAMPLE.read_bytes())
    assert words(result.out) == SAMPLE_WORDS


@pytest.mark.published
def test_the_default_says_when_it_was_told_the_wrong_language(earful, default_model):
    mistold = earful("transcribe", SAMPLE, "-l", "fr", "-f", "json")
    assert (mistold.json()["language"], "has English from" in mistold.err) == ("en", True)


@pytest.mark.published
def test_without_word_times_subtitles_are_cut_at_pauses(earful, large):
    ffmpeg("-stream_loop", "1", "-i", SAMPLE, earful.folder / "a.wav")
    earful("transcribe", "a.wav", *large("canary-1b-v2"), "-l", "en", "-f", "srt,json", "-o", "o")
    segments = json.loads((earful.folder / "o/a.json").read_text())["segments"]
    assert [len(words(segment["text"])) for segment in segments] == [9, 12, 9, 12]
    cues = list(srt.parse((earful.folder / "o/a.srt").read_text()))
    assert words(" ".join(cue.content for cue in cues)) == 2 * SAMPLE_WORDS
