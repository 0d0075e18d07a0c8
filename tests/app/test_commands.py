import os
import platform
import pty
import re
import shutil
import subprocess
import time

import pytest
from program import (
    BINARY,
    CLIP,
    MODELS,
    SAMPLE,
    SAMPLE_WORDS,
    TINY,
    ffmpeg,
    finish,
    read_safetensors,
    word_errors,
    words,
)


@pytest.mark.published
@pytest.mark.parametrize("model", ["whisper-tiny", "whisper-base"])
@pytest.mark.parametrize("precision", ["int8", "f32"])
def test_the_sample_is_transcribed(earful, published, model, precision):
    arguments = ("-m", published(model), "--precision", precision, "-f", "json")
    transcript = earful("transcribe", SAMPLE, *arguments).json()
    assert words(transcript["text"]) == SAMPLE_WORDS
    assert transcript["language"] == "en"


@pytest.mark.published
def test_a_chapter_with_long_silences_keeps_its_words_and_its_clock(earful, published, shared):
    folder = shared / "data/speech/chapters"
    rows = [line.split("\t") for line in (folder / "refs.tsv").read_text().splitlines()[1:25]]
    slot = 40  # Seconds for each utterance, most of them silent.
    raw = b"".join(
        ffmpeg("-i", folder / name, "-f", "s16le", "-").ljust(slot * 32000, b"\0")
        for name, _, _ in rows
    )
    (earful.folder / "raw").write_bytes(raw)
    ffmpeg("-f", "s16le", "-ar", "16000", "-i", earful.folder / "raw", earful.folder / "a.wav")
    model = published("whisper-base")
    earful.environment["EARFUL_MODEL_PATH"] = (
        os.environ.get("EARFUL_MODEL_PATH", "") + f":{shared}/models"
    )

    transcript = earful("transcribe", "a.wav", "-m", model, "-f", "json").json()
    assert (transcript["vad"], transcript["duration"]) == ("firered", slot * len(rows))
    reference = words(" ".join(text for _, _, text in rows))
    assert word_errors(reference, words(transcript["text"])) < 0.1 * len(reference)
    for segment in transcript["segments"]:
        index = int(segment["start"] // slot)
        assert segment["end"] < (index + 1) * slot
        heard = words(segment["text"])
        assert 2 * sum(w in words(rows[index][2]) for w in heard) >= len(heard)


@pytest.mark.published
@pytest.mark.parametrize("name", ["de-fleurs-000", "ja-commonvoice-38833628", "zh-fleurs-1883"])
def test_the_language_is_detected(earful, published, shared, name):
    clip = shared / f"data/speech/multilingual/{name}.flac"
    transcript = earful("transcribe", clip, "-m", published("whisper-base"), "-f", "json").json()
    assert transcript["language"] == name[:2]
    assert "\ufffd" not in transcript["text"]


def test_silence_gives_an_empty_transcript_and_a_notice(earful):
    silence = ffmpeg("-f", "lavfi", "-i", "anullsrc", "-t", "3", "-f", "wav", "-")
    result = earful("transcribe", "-", "-m", TINY, "--vad", "builtin", "-f", "json", data=silence)
    assert (result.json()["text"], result.json()["language"]) == ("", None)
    assert "no speech" in result.err


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a b:c,é.wav", "-ar 48000 -ac 2 -c:a pcm_s24le"),
        ("a.wav", "-ar 8000 -c:a pcm_mulaw"),
        ("a.wav", "-ar 192000 -ac 6 -c:a pcm_f32le"),
        ("a.mp3", "-ar 44100 -ac 2"),
        ("a.opus", ""),
        ("a.m4a", ""),
        ("a.mkv", "-f lavfi -i color=s=32x32 -shortest -c:v mjpeg -c:a flac"),
    ],
)
def test_any_encoding_gives_the_same_segments(earful, name, options):
    def boundaries(*arguments, **options):
        found = earful("vad", *arguments, "--vad", "builtin", "-f", "json", **options).json()
        return [found["segments"][0]["start"], found["segments"][-1]["end"]]

    path = earful.folder / name
    ffmpeg("-i", SAMPLE, *options.split(), path)
    # A narrow band loses the last consonant, so the end is judged by FFmpeg's own decoding.
    ffmpeg("-i", path, "-ar", "16000", "-ac", "1", earful.folder / "decoded.wav")
    expected = pytest.approx([boundaries(SAMPLE)[0], boundaries("decoded.wav")[1]], abs=0.08)
    assert boundaries(name) == expected
    if path.suffix != ".m4a":  # Its index comes last.
        assert boundaries("-", data=path.read_bytes()) == expected


@pytest.mark.parametrize(
    ("name", "options", "delays"),
    [
        ("hole.webm", ["-af", "asetpts='PTS+if(gt(T,4.3),10/TB,0)'"], [0, 10]),
        (
            "late.mkv",
            "-f lavfi -i color=s=32x32:d=13 -c:v mjpeg -af asetpts=PTS+3/TB".split(),
            [3, 3],
        ),
    ],
)
def test_times_follow_the_containers_clock(earful, name, options, delays):
    ffmpeg("-i", SAMPLE, *options, "-c:a", "libopus", earful.folder / name)
    plain, moved = (
        earful("vad", path, "--vad", "builtin", "--preset", "tight", "-f", "json").json()[
            "segments"
        ]
        for path in (SAMPLE, name)
    )
    shifts = [moved[i]["start"] - plain[i]["start"] for i in (0, -1)]  # Onsets are sharp.
    assert shifts == pytest.approx(delays, abs=0.08)


def test_writing_to_a_redirected_descriptor_goes_through_it(earful):
    (earful.folder / "link").symlink_to("/proc/self/fd/1")
    with (earful.folder / "redirected").open("wb") as file:
        earful("vad", CLIP, "--vad", "none", "--probabilities", "link", "-o", "o", stdout=file)
        assert os.fstat(file.fileno()).st_size == 168 * len("0.123456\n")
    assert (earful.folder / "link").is_symlink()


def test_probabilities_have_a_line_for_each_frame(earful):
    assert earful("vad", CLIP, "--vad", MODELS / "fsmn", "--probabilities", "p.txt").status == 0
    ours = [float(line) for line in (earful.folder / "p.txt").read_text().splitlines()]
    expected = read_safetensors(MODELS / "fsmn/expected.safetensors")[1]["probabilities"]
    assert ours == pytest.approx(list(expected), abs=2e-4)


def test_encode_writes_the_reference_tensors(earful):
    model = MODELS / "whisper-128"
    assert earful("encode", CLIP, "-m", model, "--precision", "f32", "-o", "x").status == 0
    header, ours = read_safetensors(earful.folder / "x")
    expected_header, expected = read_safetensors(model / "expected.safetensors")
    assert sorted(ours) == ["cross_k", "cross_v", "encoder", "features"]
    for name, values in ours.items():
        assert header[name]["shape"] == expected_header[name]["shape"]
        assert list(values) == pytest.approx(list(expected[name]), abs=1e-3)
    metadata = header["__metadata__"]
    assert (metadata["version"], metadata["model"], metadata["scale"]) == ("1", str(model), "0.25")
    earful("encode", SAMPLE, "-m", model, "-o", "y").assert_one_error(1, "longer than the 2 s")


def test_a_terminal_gets_a_bar_that_is_wiped_at_the_end(earful):
    earful.environment |= {"TERM": "xterm"}
    ours, theirs = pty.openpty()
    os.set_blocking(ours, False)
    process = earful.start("vad", "-", "--vad", "builtin", stderr=theirs)
    process.stdin.write(ffmpeg("-f", "lavfi", "-i", "anullsrc", "-t", "20", "-f", "wav", "-"))
    time.sleep(0.3)  # The bar waits a moment before it first shows.
    assert finish(process, bytes(400_000)).status == 0
    shown = os.read(ours, 65536).decode()
    assert re.search(r"\r.*0:\d\d done +[\d.]+x", shown)
    assert shown.endswith("\r\x1b[K")


@pytest.mark.unsanitized
@pytest.mark.skipif(platform.machine() != "x86_64", reason="emulates older x86 CPUs")
@pytest.mark.parametrize(("cpu", "precision"), [("Nehalem", "f32"), ("Haswell", "int8")])
def test_the_same_binary_runs_on_older_cpus(earful, cpu, precision):
    earful.environment = {k: v for k, v in earful.environment.items() if "OPENBLAS" not in k}
    earful.command = ["qemu-x86_64", "-cpu", cpu, BINARY]
    transcript = earful("transcribe", CLIP, "-m", TINY, "--vad", "none", "-f", "json").json()
    assert transcript["precision"] == precision
    assert earful("encode", CLIP, "-m", TINY, "-o", "x").status == 0
    ours = read_safetensors(earful.folder / "x")[1]["cross_k"]
    expected = read_safetensors(TINY / "expected.safetensors")[1]["cross_k"]
    tolerance = max(expected) * (1e-4 if precision == "f32" else 0.1)
    assert list(ours) == pytest.approx(list(expected), abs=tolerance)


@pytest.mark.unsanitized
def test_the_installed_program_works_elsewhere(earful):
    prefix = earful.folder / "prefix"
    subprocess.run(["cmake", "--install", BINARY.parent, "--prefix", prefix], check=True)
    earful.command = [prefix / "bin/earful"]
    shutil.copytree(TINY, earful.folder / "model")
    assert "whisper-base" in earful("models").out
    assert earful("transcribe", CLIP, "-m", "model", "--vad", "none").status == 0
    assert (prefix / "share/doc/earful/NOTICE").exists()


def test_models_and_devices_are_listed_as_json(earful):
    models = {model["name"]: model for model in earful("models", "-f", "json").json()["models"]}
    default = models["parakeet-tdt-0.6b-v3"]
    assert (default["default"], default["downloaded"], default["role"]) == (
        True,
        False,
        "recogniser",
    )
    assert (default["abilities"], len(default["languages"])) == (["words", "hints"], 25)
    assert set(earful("devices", "-f", "json").json()) == {"version", "devices"}


@pytest.mark.parametrize(
    ("options", "status", "cause"),
    [
        (("--start", "1:75"), 2, "not a time"),
        (("--start", "2", "--end", "0:02"), 2, "not after"),
        (("--start", "1:00:00"), 1, "before the part"),
    ],
)
def test_a_part_that_the_recording_lacks_is_refused(earful, options, status, cause):
    result = earful("transcribe", CLIP, "-m", TINY, "--vad", "none", *options)
    result.assert_one_error(status, cause)
