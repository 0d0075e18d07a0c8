"""Containers, channels, tracks and damage."""

import csv
import json
import random
import struct

import pytest
from program import MODELS, SAMPLE, TINY, ffmpeg, read_safetensors

RANDOM_MODEL = ("-m", TINY, "--vad", "builtin", "-f", "json", "-l", "en", "-f", "json")


def speech_in(earful, *arguments, **options):
    found = earful("vad", *arguments, "--vad", "builtin", "-f", "json", **options).json()
    return [time for segment in found["segments"] for time in (segment["start"], segment["end"])]


def features_of(earful, name):
    result = earful("encode", name, "-m", MODELS / "whisper-80", "-o", "features")
    assert result.status == 0, result.err
    return list(read_safetensors(earful.folder / "features")[1]["features"])


def test_every_ordinary_sample_decodes_to_its_length(earful, shared):
    folder = shared / "data/formats"
    with (folder / "expected.tsv").open() as table:
        rows = {row["file"]: row for row in csv.DictReader(table, delimiter="\t")}
    result = earful("vad", "--vad", "none", "-f", "json", *(folder / name for name in rows))
    durations = {
        found["source"].split("/")[-1]: found["duration"]
        for found in map(json.loads, result.out.splitlines())
    }
    assert durations["scipy-44100Hz-2ch-32bit-float-be.wav"] == 0.01
    assert durations["scipy-44100Hz-be-1ch-4bytes.wav"] == 0.1
    for name, row in rows.items():
        if int(row["decoded_frames"]) > 0:
            expected = int(row["decoded_frames"]) / int(row["sample_rate"])
            assert durations[name] == pytest.approx(expected, abs=0.11), name
        elif name not in durations:
            assert any("error:" in line and name in line for line in result.err.splitlines())
    cut_short = ("wma", "early-eof")
    warned = [line for line in result.err.splitlines() if "warning" in line]
    assert [line for line in warned if not any(part in line for part in cut_short)] == []


@pytest.mark.parametrize(("encoding", "tag", "size"), [("s16", 1, 2), ("s24", 1, 3), ("f32", 3, 4)])
def test_big_endian_wav_gives_the_same_samples(earful, encoding, tag, size):
    clip = ("-ss", "1", "-t", "1.5", "-i", SAMPLE)
    ffmpeg(*clip, "-c:a", f"pcm_{encoding}le", earful.folder / "little.wav")
    data = ffmpeg(*clip, "-f", f"{encoding}be", "-")
    fields = (b"WAVEfmt ", 16, tag, 1, 22050, 22050 * size, size, 8 * size, b"data", len(data))
    body = struct.pack(">8sIHHIIHH4sI", *fields) + data + b"LIST\0\0\0\4loud"
    (earful.folder / "big.wav").write_bytes(b"RIFX" + struct.pack(">I", len(body)) + body)
    assert features_of(earful, "big.wav") == features_of(earful, "little.wav")


@pytest.mark.parametrize(
    "layout", ["stereo|c0=c0|c1=c0", "stereo|c0=c0|c1=-1*c0", "stereo|c1=c0", "5.1|FC=c0"]
)
def test_any_wiring_of_one_voice_gives_the_same_samples_as_mono(earful, layout):
    clip = ("-ss", "1", "-t", "1.5", "-i", SAMPLE)
    ffmpeg(*clip, earful.folder / "mono.wav")
    ffmpeg(*clip, "-af", f"pan={layout}", earful.folder / "wired.wav")
    assert features_of(earful, "wired.wav") == features_of(earful, "mono.wav")


def test_a_rate_that_changes_midway_and_tags_between_joined_files(earful):
    for rate, channels in (("44100", "2"), ("8000", "1")):
        ffmpeg("-i", SAMPLE, "-ar", rate, "-ac", channels, earful.folder / f"{rate}.mp3")
    joined = b"".join((earful.folder / f"{rate}.mp3").read_bytes() for rate in (44100, 8000))
    (earful.folder / "両方 🙂.wav").write_bytes(joined)
    result = earful("vad", "両方 🙂.wav", "--vad", "builtin", "-f", "json")
    once = earful("vad", SAMPLE, "--vad", "builtin", "-f", "json").json()
    end = once["duration"] + once["segments"][-1]["end"]
    assert result.json()["segments"][-1]["end"] == pytest.approx(end, abs=0.4)
    assert "warning" not in result.err


def test_a_track_is_picked_by_number_or_language(earful):
    tracks = ("-filter_complex", "[0]adelay=2000[late]", "-map", "0", "-map", "[late]")
    ffmpeg(
        "-i",
        SAMPLE,
        *tracks,
        "-metadata:s:1",
        "language=deu",
        "-c:a",
        "flac",
        earful.folder / "a.mkv",
    )
    first = speech_in(earful, "a.mkv", "--track", "1")[0]
    for track in ("2", "DEU"):
        assert speech_in(earful, "a.mkv", "--track", track)[0] == pytest.approx(first + 2, abs=0.1)
    earful("vad", "a.mkv", "--track", "3").assert_one_error(1, "1 or 2 (deu)")


@pytest.mark.parametrize("junk", ["zeros", "random"])
@pytest.mark.parametrize("name", ["a.mp3", "a.flac", "a.ogg", "a.m4a", "a.aac", "a.ts"])
def test_damage_is_a_gap_and_later_times_hold(earful, name, junk):
    path = earful.folder / name
    hiss = ("-f", "lavfi", "-i", "anoisesrc=a=0.002:r=22050:seed=1")
    ffmpeg("-stream_loop", "3", "-i", SAMPLE, *hiss, "-filter_complex", "amix=duration=first", path)
    whole = speech_in(earful, name)
    data = bytearray(path.read_bytes())
    start, size = len(data) * 4 // 10, len(data) // 10
    data[start : start + size] = (
        bytes(size) if junk == "zeros" else random.Random(0).randbytes(size)
    )
    path.write_bytes(data)

    assert speech_in(earful, name)[-1] == pytest.approx(whole[-1], abs=0.4)
    result = earful("transcribe", name, *RANDOM_MODEL)
    gaps = [gap for gap in result.json()["gaps"] if gap["reason"] == "damaged"]
    assert gaps[0]["start"] == pytest.approx(0.4 * whole[-1], abs=2)
    assert gaps[-1]["end"] == pytest.approx(0.5 * whole[-1], abs=2)
    assert "of damaged audio, at 0:1" in result.err


@pytest.mark.parametrize("name", ["a.wav", "a.flac", "a.mp3", "a.mkv"])
def test_a_file_that_is_cut_short_ends_in_a_gap(earful, name):
    path = earful.folder / name
    ffmpeg("-i", SAMPLE, path)
    whole = earful("transcribe", name, *RANDOM_MODEL).json()
    assert [gap for gap in whole["gaps"] if gap["reason"] == "damaged"] == []
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 7 // 10])
    cut = earful("transcribe", name, *RANDOM_MODEL).json()
    (gap,) = (gap for gap in cut["gaps"] if gap["reason"] == "damaged")
    assert [gap["start"], gap["end"]] == pytest.approx(
        [cut["duration"], whole["duration"]], abs=0.2
    )
