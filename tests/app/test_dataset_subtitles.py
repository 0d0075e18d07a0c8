"""A clip says its own text, though the subtitles that it is cut by are out of step."""

import json
import re
from datetime import timedelta

import pytest
import srt
from program import SAMPLE

pytestmark = pytest.mark.published

OUT_OF_STEP = "are out of step with"


@pytest.fixture
def cut(earful, default_model, shared):
    """Cuts a call by its human transcript, with each time moved, and gives the clips' rows."""
    call = shared / "data/speech/long/phone-call.flac"
    rows = [line.split(maxsplit=5) for line in call.with_suffix(".stm").read_text().splitlines()]
    turns = [(float(start), float(end), text) for *_, start, end, text in rows]

    def run(move, edit=lambda text: text, moves=True):
        cues = [
            srt.Subtitle(1, timedelta(0, move(start)), timedelta(0, move(end)), edit(text))
            for start, end, text in turns
        ]
        (earful.folder / "a.srt").write_text(srt.compose(cues))
        told = earful("dataset", "a.srt", "--audio", call, "-o", "set").err
        assert (OUT_OF_STEP in told) == moves
        manifest = earful.folder / "set/train/a.clips/metadata.jsonl"
        return [json.loads(line) for line in manifest.read_text().splitlines()]

    run.turns = turns
    return run


def words_of(text):
    return re.findall(r"[a-z']+", text.lower())


@pytest.mark.parametrize(
    "move",
    [lambda time: time + 20, lambda time: time - 4, lambda time: time * 23.976 / 25],
    ids=["late", "early", "drifting"],
)
def test_clips_have_the_times_that_people_gave_their_words(cut, move):
    clips = cut(move)
    assert sum(clip["duration"] for clip in clips) > 12
    lacking = []
    for clip in clips:
        near, inside = set(), set()
        for start, end, text in cut.turns:
            if start < clip["end"] - 0.3 and end > clip["start"] + 0.3:
                near.update(words_of(text))
            if start > clip["start"] and end < clip["end"]:
                inside.update(words_of(text))
        assert set(words_of(clip["text"])) <= near
        lacking += inside - set(words_of(clip["text"]))
    assert lacking == []


@pytest.mark.parametrize("pseudonym", ["Mary", "[name]", ""])
def test_no_clip_of_late_subtitles_says_a_changed_name(earful, cut, pseudonym):
    cut(lambda time: time + 1, lambda text: re.sub("Diane|Sheila", pseudonym, text))
    heard = earful("transcribe", "set/train").out
    assert ("Chicago" in heard, "Diane" in heard, "Sheila" in heard) == (True, False, False)


def test_subtitles_that_people_timed_keep_their_cues(cut):
    first, *_ = cut(lambda time: time, moves=False)
    assert first["start"] == pytest.approx(cut.turns[0][0] - 0.2)


def test_subtitles_that_outlast_their_recording_are_refused(earful, default_model):
    subtitles = earful("transcribe", SAMPLE, "-f", "srt").out
    (earful.folder / "a.srt").write_text(subtitles + "9\n00:09:00,000 --> 00:09:02,000\nGoodbye.\n")
    refused = earful("dataset", "a.srt", "--audio", SAMPLE, "-o", "set")
    assert "it has another length" in refused.err
