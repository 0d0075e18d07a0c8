"""A clip says its own text, though the subtitles that it is cut by are out of step."""

import json
import re
from datetime import timedelta

import pytest
import srt
from edited_talks import clip_texts
from program import SAMPLE

pytestmark = pytest.mark.published

OUT_OF_STEP = "is out of step with its speech"


@pytest.fixture
def cut(earful, default_model, shared):
    """Cuts a call by its human transcript, with each time moved, and gives the clips' rows."""
    call = shared / "data/speech/long/phone-call.flac"
    rows = [line.split(maxsplit=5) for line in call.with_suffix(".stm").read_text().splitlines()]
    turns = [(float(start), float(end), text) for *_, start, end, text in rows]

    def run(move, edit=lambda text: text):
        cues = [
            srt.Subtitle(1, timedelta(0, move(start)), timedelta(0, move(end)), edit(text))
            for start, end, text in turns
        ]
        (earful.folder / "a.srt").write_text(srt.compose(cues))
        assert OUT_OF_STEP in earful("dataset", "a.srt", "--audio", call, "-o", "set").err
        manifest = earful.folder / "set/train/a.clips/metadata.jsonl"
        return [json.loads(line) for line in manifest.read_text().splitlines()]

    run.turns = turns
    return run


def words_of(text):
    return re.findall(r"[a-z']+", text.lower())


@pytest.mark.parametrize(
    "move",
    [lambda time: time + 1, lambda time: time - 4, lambda time: time * 23.976 / 25],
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
    # The speech before one "Oh" is misheard, and that word is timed too early.
    assert lacking in ([], ["oh"])


@pytest.mark.parametrize("pseudonym", ["Mary", "[name]", ""])
def test_no_clip_of_late_subtitles_says_a_changed_name(earful, cut, pseudonym):
    cut(lambda time: time + 1, lambda text: re.sub("Diane|Sheila", pseudonym, text))
    heard = earful("transcribe", "set/train").out
    assert ("Chicago" in heard, "Diane" in heard, "Sheila" in heard) == (True, False, False)


def test_subtitles_that_are_in_step_keep_their_cues(earful, default_model):
    subtitles = earful("transcribe", SAMPLE, "-f", "srt").out
    (earful.folder / "a.srt").write_text(subtitles)
    assert OUT_OF_STEP not in earful("dataset", "a.srt", "--audio", SAMPLE, "-o", "set").err
    cues = " ".join(cue.content for cue in srt.parse(subtitles))
    assert words_of(" ".join(clip_texts(earful))) == words_of(cues)
