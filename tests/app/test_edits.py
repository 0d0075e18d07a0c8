"""No edit is lost, and none is undone by another copy of the text."""

import json
import re
import shutil

import pytest
import srt
from program import MODELS

SUBTITLES = MODELS.parent / "subtitles"


@pytest.fixture
def files(shared):
    return shared / "data/faults/files"


def said(*texts):
    """A transcript with a word a second."""
    timed = [{"word": f" {text}", "start": i, "end": i + 1} for i, text in enumerate(texts)]
    segment = {"start": 0, "end": len(texts), "text": " ".join(texts), "words": timed}
    return {"version": 1, "timing": "word", "text": segment["text"], "segments": [segment]}


def exported(earful, transcript):
    return earful("export", "-", "-f", "json", data=json.dumps(transcript).encode())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ask her now", [(" Ask", 0, 1), (" her", 1, 3), (" now", 3, 4)]),
        ("Ask now", [(" Ask", 0, 1), (" now", 3, 4)]),
        ("", []),
    ],
)
def test_the_words_follow_an_edit_of_a_segments_text(earful, text, expected):
    transcript = said("Ask", "Ann", "Lee", "now")
    transcript["segments"][0]["text"] = text
    result = exported(earful, transcript)
    found = result.json()["segments"][0]["words"]
    assert [(word["word"], word["start"], word["end"]) for word in found] == expected
    assert (result.json()["text"], "warning" in result.err) == (text, False)


def test_the_words_follow_an_edit_of_a_segments_times(earful):
    transcript = said("Ask", "now")
    transcript["segments"][0] |= {"start": 10, "end": 11}
    found = exported(earful, transcript).json()["segments"][0]["words"]
    assert [(word["start"], word["end"]) for word in found] == [(10, 10.5), (10.5, 11)]


def test_subtitles_follow_a_segment_that_was_given_more_time(earful):
    transcript = said("One", "two", "three", "four")
    del transcript["text"], transcript["segments"][0]["words"][:2]
    transcript["segments"][0] |= {"text": "three four", "start": 0.5, "end": 5.5}
    text = earful("export", "-", "-f", "srt", data=json.dumps(transcript).encode()).out
    assert "00:00:00,500 --> 00:00:05,500" in text


def test_subtitles_that_were_timed_by_hand_keep_their_cues(earful):
    times = ["00:00:06,690 --> 00:00:08,000", "00:00:08,200 --> 00:00:09,900"]
    (earful.folder / "a.srt").write_text(f"1\n{times[0]}\nHello?\n\n2\n{times[1]}\n<i>Oh</i>\n")
    result = earful("export", "a.srt", "-f", "vtt")
    assert all(time.replace(",", ".") in result.out for time in times)
    assert "not its styles" in result.err


def test_an_edit_in_the_wrong_place_gets_a_message(earful):
    top, inner = said("Ask", "Ann"), said("Ask", "Ann")
    top["text"] = "Ask her"
    inner["segments"][0]["words"][1]["word"] = " her"
    both = inner | {"text": "Ask her"}
    for transcript, place in ((top, 'top-level "text"'), (inner, '"words"'), (both, '"words"')):
        message = exported(earful, transcript).err
        assert (place in message, 'under "segments"' in message) == (True, True)


def test_keys_that_were_added_by_hand_are_named(earful):
    transcript = said("Ask", "Ann") | {"version": 1}
    assert "no place" not in exported(earful, transcript).err
    transcript["title"] = "Minutes"
    transcript["segments"][0]["note"] = "check this"
    assert 'no place for "note", "title"' in exported(earful, transcript).err


def test_a_key_that_is_given_twice_is_refused(earful):
    typed = json.dumps(said("Ask")).replace(
        '"start"', '"speaker": "Dee", "speaker": null, "start"', 1
    )
    (earful.folder / "a.json").write_text(typed)
    result = earful("export", "a.json")
    assert (result.status, '"speaker" twice' in result.err) == (1, True)


def test_stray_edits_of_live_events_get_a_message(earful):
    word = {"word": " Ann", "start": 1, "end": 2, "probability": 1}
    commit = {"type": "commit", "text": " Ann", "start": 1, "end": 2, "words": [word]}
    for edit, message in (
        ({}, ""),
        ({"note": "x"}, '"note"'),
        ({"words": [word | {"word": " her"}]}, '"words"'),
    ):
        (earful.folder / "a.jsonl").write_text(json.dumps(commit | edit) + "\n")
        result = earful("export", "a.jsonl")
        assert (message in result.err, bool(result.err)) == (True, bool(edit))


def test_the_shared_edits_are_followed(earful, files):
    result = earful("export", files / "edited-segments.json", "-f", "json")
    assert (result.status, "Diane" in result.out, "Sheila" in result.out) == (0, False, False)
    assert "top-level" in earful("export", files / "edited-toptext.json").err
    cues = srt.parse(earful("export", files / "corrected.json", "-f", "srt").out)
    starts = {cue.content.split()[0]: cue.start.total_seconds() for cue in cues}
    assert [starts["review"], starts["this"]] == pytest.approx([5.5, 24.7], abs=0.05)


def test_export_keeps_an_edited_file_and_replaces_its_own(earful):
    shutil.copy(SUBTITLES / "talk.json", earful.folder)
    out = earful.folder / "out"
    export = ("export", "talk.json", "-f", "srt,txt", "-o", "out")
    (warning,) = re.findall("warning: (.*)", earful(*export).err)
    assert warning == '"Zoë" was changed or deleted, but is still in the text at 0:01'
    (out / "talk.txt").write_text("mine")
    source = earful.folder / "talk.json"
    source.write_text(source.read_text().replace("Hello", "Welcome"))
    assert "out/talk.txt.bak" in earful(*export).err
    assert sorted(path.name for path in out.iterdir()) == ["talk.srt", "talk.txt", "talk.txt.bak"]
    assert (out / "talk.txt.bak").read_text() == "mine"
    assert "Welcome" in (out / "talk.srt").read_text()
    source.write_text(source.read_text().replace("Welcome", "Hi"))
    assert "talk.srt is from before" in earful("export", "talk.json", "-o", "out").err


@pytest.mark.parametrize("command", [("export",), ("redact", "--terms", "Bob")])
def test_two_inputs_with_one_stem_keep_their_own_results(earful, command):
    for name in ("x", "y", "x", "y"):
        (earful.folder / name).mkdir(exist_ok=True)
        (earful.folder / name / "a.json").write_text(json.dumps(said("Bob", "says", name)))
        assert earful(*command, f"{name}/a.json", "-f", "txt", "-o", "out").status == 0
    found = {path.name: path.read_text()[-2] for path in earful.folder.glob("out/*.txt*")}
    assert found == {"a.txt": "x", "a-2.txt": "y"}


@pytest.mark.unsanitized
def test_a_segment_of_thirty_hours_is_exported(earful):
    """Quadratic work would run past the time that a command is given."""
    segment = {"start": 0, "end": 108_000, "text": "internationalisation " * 270_000}
    result = earful("export", "-", "-f", "vtt", data=json.dumps({"segments": [segment]}).encode())
    assert result.out.count("internationalisation") == 270_000


@pytest.mark.parametrize(
    ("edit", "copy"),
    [
        (lambda _, word: word.update(speaker="Bob"), '"speaker"'),
        (lambda _, word: word.update(word=" Joan"), '"words"'),
        (lambda _, word: word.update(end=9), "the times"),
        (lambda whole, word: whole.update(word_segments=[word | {"word": "Jo"}]), "word_segments"),
    ],
)
def test_an_edit_of_a_copy_in_another_programs_json_is_told(earful, edit, copy):
    transcript = {"segments": said("We", "met", "Ann")["segments"]}
    assert exported(earful, transcript).err == ""
    edit(transcript, transcript["segments"][0]["words"][-1])
    assert copy in exported(earful, transcript).err


def test_an_edit_of_whisper_cpps_timestamps_is_told(earful, files):
    transcript = json.loads((files / "whispercpp.json").read_text())
    assert exported(earful, transcript).err == ""
    transcript["transcription"][0]["timestamps"]["to"] = "00:00:09,000"
    assert '"timestamps"' in exported(earful, transcript).err
