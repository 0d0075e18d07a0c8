"""Audio out of `earful vad`, against FFmpeg's own decoding of the source."""

import csv
import json
import resource
import shutil
import subprocess
from array import array
from itertools import pairwise

import pytest
from program import SAMPLE, ffmpeg

OPTIONS = ("--vad", "builtin", "--preset", "tight", "-f", "json", "-o", "out")


def samples(path):
    return array("d", ffmpeg("-i", path, "-f", "f64le", "-"))


def stream_of(path):
    command = ["ffprobe", "-v", "error", "-show_streams", "-of", "json", path]
    stream = json.loads(subprocess.check_output(command))["streams"][0]
    return int(stream["sample_rate"]), stream["channels"], stream["codec_name"]


def segments(earful, name="a"):
    found = json.loads((earful.folder / f"out/{name}.json").read_text())["segments"]
    return [(one["start"], one["end"]) for one in found]


@pytest.mark.parametrize(
    ("name", "options", "container", "codec"),
    [
        ("a.wav", "-ar 44100 -ac 2", "wav", "pcm_s16le"),
        ("a.wav", "-ar 8000 -c:a pcm_u8", "wav", "pcm_u8"),
        ("a.wav", "-ar 48000 -ac 6 -c:a pcm_s32le", "wav", "pcm_s32le"),
        ("a.wav", "-ar 11025 -c:a pcm_f64le", "wav", "pcm_f64le"),
        ("a.flac", "-ar 96000 -sample_fmt s32", "wav", "pcm_s24le"),
        ("a.wav", "-ar 48000 -ac 2 -c:a pcm_s24le", "flac", "flac"),
        ("a.mp3", "-ar 44100 -ac 2", "wav", "pcm_s16le"),
    ],
)
def test_clips_are_the_sources_own_samples(earful, name, options, container, codec):
    source = earful.folder / name
    ffmpeg("-i", SAMPLE, "-t", "8.0123", *options.split(), source)  # It ends in a word.
    assert earful("vad", name, *OPTIONS, "--clips", "--audio-format", container).status == 0
    whole, (rate, channels, _) = samples(source), stream_of(source)
    with (earful.folder / "out/a.clips/manifest.csv").open() as manifest:
        rows = list(csv.DictReader(manifest))
    assert [(float(row["start"]), float(row["end"])) for row in rows] == segments(earful)
    for row in rows:
        clip, first = earful.folder / "out/a.clips" / row["file"], int(row["first_sample"])
        end = first + int(row["samples"])
        assert first == pytest.approx(float(row["start"]) * rate, abs=0.51)
        errors = zip(samples(clip), whole[first * channels : end * channels], strict=True)
        assert max(abs(a - b) for a, b in errors) <= (2**-16 if name == "a.mp3" else 0)
    assert (stream_of(clip), end * channels) == ((rate, channels, codec), len(whole))


@pytest.mark.parametrize("kept", [0, 0.4])
def test_trimming_shortens_pauses_without_clicks(earful, kept):
    # An offset makes any bare join, or bare start, a step.
    ffmpeg("-i", SAMPLE, "-ar", "48000", "-af", "volume=0.5,dcshift=0.3", earful.folder / "a.wav")
    assert earful("vad", "a.wav", *OPTIONS, "--trim", "--keep-silence", str(kept)).status == 0
    whole, trimmed = samples(earful.folder / "a.wav"), samples(earful.folder / "out/a.trimmed.wav")
    pieces = []
    for start, end in segments(earful):
        first, last = max(0, round((start - kept / 2) * 48000)), round((end + kept / 2) * 48000)
        pieces.append([pieces.pop()[0] if pieces and first <= pieces[-1][1] else first, last])
    assert len(pieces) > 1
    at = 0
    for first, last in pieces:
        piece = trimmed[at : at + last - first]
        assert piece[240:-240] == whole[first:last][240:-240]
        edges = [0, *piece[:240]] if first > 0 else [], [*piece[-240:], 0]
        assert max(abs(a - b) for edge in edges for a, b in pairwise(edge)) < 0.02
        at += last - first
    assert at == len(trimmed)


def test_a_long_pipe_gives_the_same_audio_as_its_file(earful):
    ffmpeg("-stream_loop", "7", "-i", SAMPLE, "-ar", "48000", "-ac", "2", earful.folder / "a.wav")
    earful(
        "vad",
        "a.wav",
        "-",
        *OPTIONS,
        "--trim",
        "--clips",
        data=(earful.folder / "a.wav").read_bytes(),
    )
    out, whole = earful.folder / "out", samples(earful.folder / "a.wav")
    assert (out / "a.trimmed.wav").read_bytes() == (out / "stdin.trimmed.wav").read_bytes()
    start, end = segments(earful, "stdin")[-1]
    assert (
        samples(max(out.glob("stdin.clips/*.wav")))
        == whole[2 * round(start * 48000) : 2 * round(end * 48000)]
    )


def test_audio_that_starts_after_its_video_is_cut_at_the_right_place(earful):
    video = "-f lavfi -i color=s=32x32:d=13 -c:v mjpeg -af asetpts=PTS+3/TB -c:a flac"
    ffmpeg("-i", SAMPLE, *video.split(), earful.folder / "a.mkv")
    earful("vad", "a.mkv", *OPTIONS, "--clips")
    first = round((segments(earful)[0][0] - 3) * 22050)
    clip = samples(earful.folder / "out/a.clips/a-00001.wav")
    assert clip in [samples(SAMPLE)[at : at + len(clip)] for at in (first - 1, first, first + 1)]


@pytest.mark.parametrize("container", ["wav", "flac"])
def test_no_speech_gives_a_valid_empty_file(earful, container):
    ffmpeg("-f", "lavfi", "-i", "anullsrc=r=44100", "-t", "2", earful.folder / "a.wav")
    assert earful("vad", "a.wav", *OPTIONS, "--trim", "--audio-format", container).status == 0
    assert stream_of(earful.folder / f"out/a.trimmed.{container}")[:2] == (44100, 2)


def test_results_beside_their_inputs_are_neither_inputs_nor_overwritten(earful):
    (earful.folder / "out").mkdir()
    shutil.copy(SAMPLE, earful.folder / "out/a.flac")
    for summary in ("1 done", "1 already done"):
        assert summary in earful("vad", "out", *OPTIONS, "--trim", "--clips").err
    assert "1 done" in earful("vad", "out", *OPTIONS, "--trim", "--audio-format", "flac").err
    both = earful("vad", "out/a.flac", "out/a.trimmed.wav", *OPTIONS, "--trim")
    both.assert_one_error(2, "a.trimmed.wav", "overwritten")
    earful("vad", "out/a.flac", "--probabilities", "out/a.flac").assert_one_error(2, "a.flac")

    earful("vad", "out/a.flac", *OPTIONS, "--clips", "--min-silence", "5")
    assert [path.name for path in earful.folder.glob("out/a.clips/*.wav")] == ["a-00001.wav"]


def test_a_folder_of_clips_is_all_of_one_run(earful):
    clips = earful.folder / "out/sample.clips"
    earful("vad", SAMPLE, *OPTIONS, "--clips")
    whole = sorted(clips.iterdir())
    whole[-1].unlink()
    earful("vad", SAMPLE, *OPTIONS, "--clips")
    assert sorted(clips.iterdir()) == whole

    earful("vad", "-", *OPTIONS, "--clips", data=SAMPLE.read_bytes())
    earful("vad", "-", *OPTIONS, "--clips", "--min-silence", "5", data=SAMPLE.read_bytes())
    assert len(list(earful.folder.glob("out/stdin.clips/*.wav"))) == 1
    assert (earful.folder / "out/stdin.clips/stdin-00002.wav.bak").exists()


def test_what_cannot_be_cut_exactly_is_refused_and_leaves_nothing(earful):
    parts = [ffmpeg("-i", SAMPLE, "-ar", rate, "-f", "mp3", "-") for rate in ("44100", "32000")]
    (earful.folder / "a.mp3").write_bytes(b"".join(parts))
    earful("vad", "a.mp3", *OPTIONS, "--trim").assert_one_error(1, "changes its rate")
    ffmpeg("-i", SAMPLE, "-c:a", "pcm_f32le", earful.folder / "a.wav")
    earful("vad", "a.wav", *OPTIONS, "--trim", "--audio-format", "flac").assert_one_error(1, "FLAC")

    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))

    earful("vad", "a.wav", *OPTIONS, "--trim", preexec_fn=small_disk).assert_one_error(1, "space")
    assert [path.name for path in (earful.folder / "out").iterdir()] == [".earful"]
