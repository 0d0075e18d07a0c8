"""The Files page."""

import shutil
import subprocess

import pytest
import srt
from program import CLIP, SAMPLE, SAMPLE_WORDS, wait_until, word_errors, words
from window import DESKTOP

from gui.steps import export, repeated, replace_word, wait_for_files, word_times


@pytest.mark.published
@pytest.mark.unsanitized
def test_a_file_is_queued_corrected_and_exported(window, real_model, earful):
    window.start()
    window.keys("ctrl+2")
    window.click("Add files…")
    window.answer_dialog("Add audio", SAMPLE)
    window.find("sample.flac, Done")
    saved = window.results / "sample.json"
    times = word_times(saved)
    window.click("Review", "push button")
    assert word_errors(SAMPLE_WORDS, words(window.text("Transcript"))) <= 1

    replace_word(window, "computer", "laptop")
    export(window, "Export…", "SubRip", earful.folder / "out.srt")
    cues = srt.parse((earful.folder / "out.srt").read_text())
    assert "own laptop" in " ".join(" ".join(cue.content.split()) for cue in cues)
    window.keys("ctrl+s")
    wait_until(lambda: "laptop" in saved.read_text())
    assert word_times(saved) == times
    window.close()


def test_a_bad_file_shows_its_reason_and_stops_nothing(window, earful):
    folder = earful.folder / "dropped"
    folder.mkdir()
    (folder / "<i>bad.mp3").write_text("not audio")
    shutil.copy(CLIP, folder / "good.wav")
    window.start(folder)
    window.find("<i>bad.mp3, Failed: .*not audio.*")
    window.find("good.wav, Done.*")
    window.find("1 done, 1 failed")
    assert [path.name for path in window.results.rglob("*.json")] == ["good.json"]

    window.click("good.wav, Done.*")
    window.keys("ctrl+a")
    window.click("Export…")
    window.keys("b")
    [table] = wait_for_files(window.results, "**/*.tsv")
    assert table.read_text() == earful("export", table.with_suffix(".json"), "-f", "tsv").out


@pytest.mark.published
@pytest.mark.unsanitized
def test_closing_in_the_middle_of_a_job_loses_nothing(window, real_model, earful):
    window.start(repeated(earful, 40))
    window.find(r"long.wav, [1-3]:.. of .*")
    window.close()
    saved = window.results / "long.json"
    assert not saved.exists()

    window.start()
    window.find(r"long.wav, Stopped at \d+%")
    window.click("Resume all")
    window.find(r"long.wav, \d:.. of .*")
    window.click("Cancel")
    window.find(r"long.wav, Stopped.*")
    window.click("Resume")
    wait_until(saved.exists)
    window.find("long.wav, Done.*")
    assert word_errors(SAMPLE_WORDS * 41, words(earful("export", saved).out)) < 30


def test_a_second_start_hands_its_files_to_the_first(window, earful):
    window.start()
    subprocess.run([DESKTOP, CLIP], env=earful.environment, check=True)
    window.find("clip.wav, Done.*")
