"""Headers that lie, files that are joined or change under us, and pipes: no audio goes missing."""

import os
import signal
import struct

import pytest
from program import SAMPLE, TINY, ffmpeg, finish, wait_until

LENGTH = 9.58
GATE = ("--vad", "builtin", "-f", "json")


def heard(earful, data, piped):
    """The duration, and where the speech ends, of audio that draws no warning."""
    (earful.folder / "input").write_bytes(data)
    result = earful("vad", "-" if piped else "input", *GATE, data=data if piped else b"")
    assert "warning" not in result.err
    return result.json()["duration"], result.json()["segments"][-1]["end"]


def encoded(earful, name, *options):
    ffmpeg("-y", "-i", SAMPLE, *options, earful.folder / name)
    return (earful.folder / name).read_bytes()


@pytest.mark.parametrize("piped", [False, True])
@pytest.mark.parametrize("stated", [0, 32000])
@pytest.mark.parametrize(
    ("name", "options", "chunk", "offset", "field"),
    [
        ("a.wav", "", b"data", 4, "<I"),
        ("a.wav", "-c:a pcm_mulaw", b"data", 4, "<I"),
        ("a.wav", "-rf64 always", b"ds64", 16, "<Q"),
        ("a.w64", "", b"data", 16, "<Q"),
        ("a.aiff", "", b"SSND", 4, ">I"),
        ("a.caf", "", b"data", 4, ">Q"),
    ],
    ids=["wav", "mu-law", "rf64", "w64", "aiff", "caf"],
)
def test_a_crashed_recorder_loses_nothing(
    earful, name, options, chunk, offset, field, stated, piped
):
    data = bytearray(encoded(earful, name, *options.split()))
    whole = heard(earful, data, False)
    counted_header = {"a.w64": 24, "a.aiff": 8, "a.caf": 4}.get(name, 0)
    struct.pack_into(field, data, data.index(chunk) + offset, stated + counted_header)
    assert heard(earful, data, piped) == whole
    assert whole[0] == pytest.approx(LENGTH, abs=0.01)


@pytest.mark.parametrize("piped", [False, True])
@pytest.mark.parametrize(
    "trailer",
    [b"LIST" + struct.pack("<I", 40000) + b"Z" * 40000, b"ID3\4\0" + b"Z" * 40000],
    ids=["chunk", "tag"],
)
def test_what_follows_the_samples_is_not_taken_for_sound(earful, trailer, piped):
    data = encoded(earful, "a.wav")
    assert heard(earful, data + trailer, piped) == heard(earful, data, False)


@pytest.mark.parametrize("piped", [False, True])
@pytest.mark.parametrize(
    "links",
    [
        ("a.ogg -ar 16000", "a.ogg -ar 44100 -ac 2"),
        ("a.ogg -ar 44100 -ac 2", "a.ogg -ar 8000", "a.ogg -ar 48000"),
        ("a.opus", "a.ogg -ar 16000", "a.oga"),
        ("a.opus -bitexact", "a.opus -bitexact"),
        ("a.wav -ar 16000", "a.wav -ar 44100 -ac 2"),
        ("a.flac -ar 16000", "a.flac -ar 48000"),
        ("a.m4a", "a.m4a -ar 48000"),
        ("a.webm", "a.webm -ar 16000"),
    ],
    ids=["faster", "slower", "other codecs", "one serial number", "wav", "flac", "m4a", "webm"],
)
def test_joined_files_are_read_on_one_clock(earful, links, piped):
    parts = [encoded(earful, *link.split()) for link in links]
    duration, end = heard(earful, b"".join(parts), piped)
    earlier = LENGTH * (len(parts) - 1)
    assert duration == pytest.approx(earlier + LENGTH, abs=0.1)
    assert end == pytest.approx(earlier + heard(earful, parts[-1], False)[1], abs=0.2)


def test_joined_matroska_files_are_read_whole(earful):
    data = encoded(earful, "a.webm") + encoded(earful, "a.mka", "-c:a", "flac")
    assert heard(earful, data, False)[0] == pytest.approx(2 * LENGTH, abs=0.1)


@pytest.mark.parametrize("options", ["", "-movflags faststart", "-movflags frag_keyframe"])
def test_an_m4a_can_be_piped(earful, options):
    data = encoded(earful, "a.m4a", "-b:a", "128k", *options.split())
    earful.environment["TMPDIR"] = str(earful.folder)
    assert heard(earful, data, True) == heard(earful, data, False)
    assert sorted(path.name for path in earful.folder.iterdir()) == ["a.m4a", "input"]


def test_a_piped_wav_that_ends_early_gets_a_warning(earful):
    data = encoded(earful, "a.wav")
    assert "damaged at 4.8 s" in earful("vad", "-", *GATE, data=data[: len(data) // 2]).err


def test_a_file_that_is_truncated_while_it_is_read_ends_in_a_gap(earful):
    path = earful.folder / "a.wav"
    ffmpeg("-stream_loop", "99", "-i", SAMPLE, path)
    options = ("-m", TINY, "-l", "en", "--timing", "segment", "-o", "out", *GATE)
    process = earful.start("transcribe", path, *options)
    wait_until(lambda: any(p.stat().st_size for p in earful.folder.glob("out/.earful/*")), 0.002)
    process.send_signal(signal.SIGSTOP)
    os.truncate(path, path.stat().st_size * 8 // 10)
    process.send_signal(signal.SIGCONT)
    assert "of damaged audio" in finish(process).err
    gap = earful("export", "out/a.json", "-f", "json").json()["gaps"][-1]
    assert gap["reason"] == "damaged"
    assert [gap["start"], gap["end"]] == pytest.approx([80 * LENGTH, 100 * LENGTH], abs=1)


@pytest.mark.parametrize(
    ("name", "duration"), [("wav-stale-size-1.wav", 5.61), ("ogg-chain-rate-clock-1.ogg", 10.26)]
)
def test_the_shared_faulty_containers_have_their_true_lengths(earful, shared, name, duration):
    found, _ = heard(earful, (shared / "data/faults" / name).read_bytes(), False)
    assert found == pytest.approx(duration, abs=0.05)
