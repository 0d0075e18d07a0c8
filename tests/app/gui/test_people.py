"""Speakers in the window."""

import json
import shutil

import pytest
import webvtt
from program import SAMPLE, wait_until

from gui.steps import FORMATS, export


def name(window, speaker, text):
    window.click(speaker, "push button")
    wait_until(lambda: window.is_active("Speaker's name.*"))
    window.type(text)
    window.keys("Return")
    wait_until(lambda: window.is_active("Earful.*"))


def select(window, words):
    window.keys("ctrl+f", "ctrl+a")
    window.type(words)
    window.find("1 of 1")
    window.keys("Escape")


def saved_lines(window, path):
    before = path.read_text()
    window.keys("ctrl+s")
    wait_until(lambda: path.read_text() != before)
    return [(one["speaker"], one["text"]) for one in json.loads(path.read_text())["segments"]]


@pytest.fixture
def with_no_choice(window):
    window.settings.write_text(
        json.dumps({k: v for k, v in window.stored().items() if k != "speakers"})
    )


@pytest.mark.published
@pytest.mark.unsanitized
def test_two_people_are_named_a_turn_is_moved_and_the_export_shows_it(
    window, real_model, voices, with_no_choice, earful
):
    window.start(voices / "call-sample.flac", SAMPLE)
    window.find("sample.flac, Done")
    alone = json.loads((window.results / "sample.json").read_text())
    assert {one["speaker"] for one in alone["segments"]} == {None}
    window.click("call-sample.flac, Done")
    window.click("Review", "push button")
    segments = json.loads((window.results / "call-sample.json").read_text())["segments"]
    [sheila] = {one["speaker"] for one in segments if "Texas" in one["text"]}
    name(window, sheila, "Sheila")
    name(window, "Speaker .", "Diane")
    select(window, "Yankee")
    window.click("Said by")
    window.keys("d", "Return")
    export(window, "Export…", "WebVTT", earful.folder / "out.vtt")
    cues = list(webvtt.read(earful.folder / "out.vtt"))
    said = [
        {cue.raw_text.partition(">")[0] for cue in cues if word in cue.text}
        for word in ("Texas", "though", "Yankee", "difference")
    ]
    assert said == [{"<v Sheila"}, {"<v Diane"}, {"<v Diane"}, {"<v Sheila"}]


def test_edits_of_speakers_are_undone_merged_and_kept_through_a_crash(window, talk):
    transcript = json.loads(talk.read_text())
    for segment, speaker in zip(transcript["segments"], ("Speaker 1", "Speaker 2"), strict=True):
        segment["speaker"] = speaker
    talk.write_text(json.dumps(transcript))
    window.start(talk)
    name(window, "Speaker 1", "Q&A")
    name(window, "Speaker 2", "Wrong")
    window.find("Wrong")
    window.keys("ctrl+z")
    window.find("Speaker 2")
    select(window, "your own")
    window.keys("alt+1")
    unsaved = window.data / "unsaved.json"
    wait_until(lambda: unsaved.exists() and "samples" in unsaved.read_text())
    window.kill()
    window.start()
    assert saved_lines(window, talk)[1:] == [
        ("Speaker 2", "everything runs on"),
        ("Q&A", "your own"),
        ("Speaker 2", "computer and your voice never leaves it"),
    ]
    name(window, "Speaker 2", "Q&A")
    assert {speaker for speaker, _ in saved_lines(window, talk)} == {"Q&A"}


def test_stored_edits_of_speakers_come_back(window, earful):
    talk = shutil.copy(FORMATS / "transcript-v1-speakers.json", earful.folder / "talk.json")
    stored = json.loads((FORMATS / "unsaved-v1-speakers.json").read_text())
    window.data.mkdir(parents=True)
    (window.data / "unsaved.json").write_text(json.dumps(stored | {"transcript": str(talk)}))
    window.start()
    assert saved_lines(window, talk) == [("Cy", "Well?"), ("Bo", "No.")]


def test_without_the_networks_a_file_is_still_transcribed(window, with_no_choice):
    window.start(SAMPLE)
    window.find("sample.flac, Done.*")
    assert "speakers are not told apart" in " ".join(
        control.name.lower() for control in window.controls()
    )


@pytest.mark.parametrize(("key", "second"), [("x", "Ann"), ("ctrl+z", "Speaker 1")])
def test_edits_that_were_saved_are_not_made_again_after_a_crash(window, earful, key, second):
    talk = shutil.copy(FORMATS / "transcript-v1-speakers.json", earful.folder / "talk.json")
    window.start(talk)
    name(window, "Ann", "Bo")
    name(window, "Speaker 1", "Ann")
    saved_lines(window, talk)
    unsaved = window.data / "unsaved.json"
    wait_until(lambda: not unsaved.exists())
    window.keys(key)
    wait_until(unsaved.exists)
    window.kill()
    window.start()
    assert [speaker for speaker, _ in saved_lines(window, talk)] == ["Bo", second]


def test_edits_of_speakers_are_named_when_their_transcript_has_gone(window, talk):
    transcript = json.loads(talk.read_text())
    transcript["segments"][0]["speaker"] = "Speaker 1"
    talk.write_text(json.dumps(transcript))
    window.start(talk)
    name(window, "Speaker 1", "Reporter")
    unsaved = window.data / "unsaved.json"
    wait_until(lambda: unsaved.exists() and "Reporter" in unsaved.read_text())
    window.kill()
    talk.unlink()
    window.start()
    window.find(".*talk restored.json. Saving loses .* speakers: Speaker 1 to Reporter.")
