"""Hints, styles, word times, alignment and parts of a recording, with the default model."""

import csv
import re
import statistics

import pytest
from program import SAMPLE, SAMPLE_WORDS, ffmpeg, words

pytestmark = pytest.mark.published


def words_of(transcript):
    return [word for segment in transcript["segments"] for word in segment["words"]]


@pytest.fixture
def chapter(earful, shared, default_model):
    """The start of a chapter with rare names: its text, and when some of its words start."""
    folder = shared / "data/speech/chapters"
    tables = [
        [
            row
            for row in csv.DictReader((folder / name).open(), delimiter="\t")
            if "2961-960-000" in row["file"]
        ]
        for name in ("refs.tsv", "word_times.tsv")
    ]
    sound, text, starts = b"", "", []
    for row in tables[0][:3]:
        own = [one for one in tables[1] if one["file"] == row["file"]]
        starts += [(one["word"].lower(), len(sound) / 32000 + float(one["start_s"])) for one in own]
        sound += ffmpeg("-i", folder / row["file"], "-f", "s16le", "-")
        text += row["text"].capitalize() + ".\n"
    (earful.folder / "a.raw").write_bytes(sound)
    ffmpeg("-f", "s16le", "-ar", "16000", "-i", earful.folder / "a.raw", earful.folder / "a.wav")
    return text, starts


def errors_of(transcript, starts):
    return [
        min(abs(one["start"] - start) for one in same)
        for word, start in starts
        if (same := [one for one in words_of(transcript) if words(one["word"]) == [word]])
    ]


def test_words_start_when_the_reference_alignment_says(earful, chapter):
    text, starts = chapter
    lines = text.splitlines()
    unspoken = "Purple giraffes never dance the tango on Sundays."
    (earful.folder / "a.txt").write_text("\n".join([lines[0], unspoken, *lines[1:]]))
    aligned = earful("align", "a.wav", "a.txt").json()
    assert (aligned["text"], aligned["gaps"]) == (" ".join(lines), [])
    assert [passage["text"] for passage in aligned["unspoken"]] == [unspoken]
    errors = errors_of(aligned, starts)
    assert len(errors) == len(starts) >= 10
    assert statistics.median(errors) <= 0.05
    assert statistics.quantiles(errors, n=10)[-1] <= 0.15


def test_hints_keep_the_default_model_in_files_and_live(earful, shared, default_model):
    clip = shared / "data/speech/long/phone-call.flac"
    ffmpeg("-ss", "12.4", "-t", "5.6", "-i", clip, earful.folder / "a.wav")
    assert "Diane in New Jersey" in earful("transcribe", "a.wav").out
    (earful.folder / "terms.txt").write_text("Dianne\nKubernetes\nnew jersey → NJ\n")
    hinted = earful("transcribe", "a.wav", "-f", "json", "--hints", "terms.txt").json()
    assert hinted["model"] == "parakeet-tdt-0.6b-v3"
    live = earful("live", "-", "--hints", "terms.txt", data=(earful.folder / "a.wav").read_bytes())
    for text in (hinted["text"], live.out):
        assert ("Dianne in NJ" in text, "Kubernetes" in text) == (True, False)


def test_hints_are_never_written_for_noise(earful, shared, default_model):
    noises = sorted((shared / "data/nonspeech").glob("*.flac"))[::11]
    result = earful(
        "transcribe", *noises, "--vad", "none", "--hints", "Kubernetes,Siobhan,Yeah Corp"
    )
    assert (result.status, {"kubernetes", "siobhan", "corp"} & set(words(result.out))) == (0, set())


def test_the_default_style_writes_figures_and_a_part_keeps_its_clock(earful, shared, default_model):
    call = ("transcribe", shared / "data/speech/long/earnings22-4482311.flac", "-f", "json")
    part = ("--start", "0:10", "--end", "17.5")
    written, verbatim = (
        earful(*call, *part, *more).json() for more in ((), ("--style", "verbatim"))
    )
    assert re.search(r"year 2021\.? I", written["text"])  # In f32 it has no full stop.
    assert re.search(r"year twenty twenty one\.? I", verbatim["text"])
    year = next(word for word in words_of(written) if "2021" in word["word"])
    assert (year["start"], year["end"]) == pytest.approx((14.2, 15.1), abs=0.2)
    assert written["duration"] == pytest.approx(59.6, abs=0.1)
    assert 10 <= written["segments"][0]["start"] < written["segments"][-1]["end"] <= 17.5


def test_a_session_of_two_sources_is_transcribed_again_in_one_step(earful, default_model):
    ffmpeg("-i", SAMPLE, "-t", "4", earful.folder / "call.microphone.wav")
    ffmpeg("-i", SAMPLE, "-af", "volume=0:enable='lt(t,4)'", earful.folder / "call.system.wav")
    (earful.folder / "call.jsonl").write_text("")
    result = earful("transcribe", "call.jsonl", "-f", "json").json()
    assert words(result["text"]) == SAMPLE_WORDS
    assert [segment["speaker"] for segment in result["segments"]] == ["microphone", "system"]
