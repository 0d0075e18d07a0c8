import json
import os
import resource
import shutil
import signal

import pytest
from program import CLIP, MODELS, TINY, ffmpeg, finish

OFFLINE = ("-m", TINY, "--vad", "none")


def written(earful):
    return sorted(path.name for path in earful.folder.glob("out/[!.]*"))


@pytest.fixture
def model(earful):
    return shutil.copytree(TINY, earful.folder / "model")


@pytest.mark.parametrize("command", [("transcribe", *OFFLINE), ("vad",), ("encode", "-m", TINY)])
@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "No such file"),
        (b"", "is empty"),
        (b"Dear diary,\n" * 500, "not audio"),
        (CLIP.read_bytes()[:44], "holds no audio"),
    ],
    ids=["missing", "empty", "text", "header only"],
)
def test_bad_input(earful, command, content, cause):
    if content is not None:
        (earful.folder / "talk.wav").write_bytes(content)
    earful(*command, "talk.wav", "-o", "out").assert_one_error(1, "talk.wav", cause)
    assert not (earful.folder / "out").exists()


def test_a_picture_and_a_folder_are_not_audio(earful):
    ffmpeg("-f", "lavfi", "-i", "color", "-frames", "1", earful.folder / "a.png")
    earful("vad", "a.png").assert_one_error(1, "no audio track")
    earful("encode", ".", "-o", "x").assert_one_error(1, "is a folder")


def test_a_playlist_opens_nothing(earful, hub):
    playlist = f"#EXTM3U\n#EXT-X-TARGETDURATION:9\n#EXTINF:9,\n{hub.url}/a.ts\n#EXT-X-ENDLIST\n"
    (earful.folder / "list.m3u8").write_text(playlist)
    earful("vad", "list.m3u8", "--vad", "none").assert_one_error(1, "list.m3u8")
    earful("vad", f"{hub.url}/a.wav", "--vad", "none").assert_one_error(1, "No such file")
    assert hub.requests == []


def test_one_bad_file_does_not_stop_the_rest(earful):
    result = earful("transcribe", "no.wav", CLIP, *OFFLINE, "-o", "out")
    assert (result.status, result.err.count("error: cannot open no.wav")) == (1, 1)
    assert written(earful) == ["clip.txt"]


@pytest.mark.parametrize("name", ["model.safetensors", "config.json", "tokenizer.json"])
def test_a_truncated_model_file(earful, model, name):
    os.truncate(model / name, (model / name).stat().st_size // 2)
    result = earful("transcribe", CLIP, CLIP, "-m", model, "--vad", "none")
    result.assert_one_error(1, model / name)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"d_model": 64}, "is [32, 80, 3], not [64, 80, 3]"),
        ({"num_mel_bins": 128}, "conv1.weight"),
        ({"decoder_layers": 3}, "no tensor model.decoder.layers.2"),
        ({"encoder_layers": 1}, "more than the 1 encoder layers"),
        ({"encoder_attention_heads": 5}, "5 heads"),
        ({"vocab_size": 51866}, "tokenizer"),
        ({"model_type": "bert"}, '"bert"'),
    ],
)
def test_a_mismatched_configuration(earful, model, change, cause):
    config = model / "config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | change))
    earful("transcribe", CLIP, "-m", model, "--vad", "none", "-o", "out").assert_one_error(1, cause)
    assert written(earful) == []


@pytest.mark.parametrize("precision", ["int8", "f32"])
def test_weights_that_are_not_numbers(earful, model, precision):
    weights = bytearray((model / "model.safetensors").read_bytes())
    weights[-60_000:] = b"\xff" * 60_000
    (model / "model.safetensors").write_bytes(weights)
    result = earful("transcribe", CLIP, "-m", model, "--vad", "none", "--precision", precision)
    result.assert_one_error(1, "model.safetensors", "not numbers")


def test_a_damaged_gate_is_an_error_and_not_a_fallback(earful):
    gate = shutil.copytree(MODELS / "fsmn", earful.folder / "FireRedTeam/FireRedVAD/VAD")
    os.truncate(gate / "model.pth.tar", 9000)
    earful.environment["EARFUL_MODEL_PATH"] = str(earful.folder)
    earful("vad", CLIP).assert_one_error(1, "model.pth.tar", "truncated")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((), "no command"),
        (("transcribe",), "input"),
        (("transcribe", CLIP, "--colour"), "--colour"),
        (("transcribe", CLIP, "--threads", "0"), "--threads"),
        (("transcribe", CLIP, "--precision", "f16"), "f16"),
        (("transcribe", CLIP, "-f", "doc"), "txt,json,srt"),
        (("transcribe", CLIP, "-f", "txt,srt"), "-o DIR"),
        (("transcribe", CLIP, "-m", "wisper"), "wisper"),
        (("transcribe", CLIP, "-m", "firered"), "--vad"),
        (("transcribe", CLIP, "-m", "base"), "whisper-base"),
        (("transcribe", CLIP, "-f", "srt", "-o", "a.srt"), "takes a folder"),
        ((CLIP,), "earful transcribe"),
        (("transcribe", CLIP, "-m", TINY, "-l", "klingon"), "de en ja"),
        (("transcribe", CLIP, "-m", MODELS / "whisper-en", "-l", "de"), "one of: en"),
        (("transcribe", CLIP, "-m", MODELS / "whisper-en", "--translate"), "cannot translate"),
        (("transcribe", CLIP, "-m", TINY, "--hints", "far too many terms for it"), "tokens"),
        (("transcribe", CLIP, "--shard", "3/2"), "I/N"),
        (("transcribe", CLIP, "--cue-seconds", "nan"), "--cue-seconds"),
        (("vad", CLIP, "--vad", "silero"), "silero"),
        (("vad", "-", "-"), "only once"),
        (("encode", CLIP, "-o", CLIP), "input itself"),
        (("models", "remove", "../.."), "Hub id"),
    ],
)
def test_wrong_usage(earful, arguments, cause):
    earful(*arguments).assert_one_error(2, cause)


def test_a_write_that_fails_keeps_the_old_file_and_leaves_no_other(earful):
    (earful.folder / "out").mkdir()
    (earful.folder / "out/clip.safetensors").write_text("earlier")
    result = earful(
        *("encode", CLIP, "-m", TINY, "-o", "out/clip.safetensors"),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096)),
    )
    result.assert_one_error(1, "out/clip.safetensors")
    assert os.listdir(earful.folder / "out") == ["clip.safetensors"]
    assert (earful.folder / "out/clip.safetensors").read_text() == "earlier"


def test_a_full_standard_output_is_a_failure(earful):
    with open("/dev/full", "wb") as full:
        earful("vad", CLIP, "--vad", "none", stdout=full).assert_one_error(1, "standard output")


def test_ctrl_c_on_a_silent_pipe(earful):
    process = earful.start("transcribe", "-", *OFFLINE, "-o", "out")
    process.stdin.write(ffmpeg("-f", "lavfi", "-i", "anullsrc", "-t", "20", "-f", "wav", "-"))
    process.stdin.flush()  # More than a pipe holds, so the program is reading by now.
    process.send_signal(signal.SIGINT)
    process.wait(60)
    assert finish(process).status == 130
    assert written(earful) == []


def test_an_overlong_output_name_is_refused_before_any_work(earful):
    earful("encode", CLIP, "-m", "absent/model", "-o", "x" * 300).assert_one_error(1, "too long")
