"""The Live page."""

import os
import subprocess
import wave

import pytest
from program import SAMPLE, SAMPLE_WORDS, ffmpeg, wait_until, word_errors, words
from window import DESKTOP, is_in_state, output_of

from gui.steps import repeated, wait_for_files


@pytest.mark.published
@pytest.mark.unsanitized
def test_speech_appears_as_it_is_spoken_and_is_saved(window, real_model, shared, earful):
    window.start(inside=(shared / "virtual-mic", repeated(earful, 9)))
    window.click("Captions", "check box")
    window.click("Start")
    wait_until(lambda: "leaves it" in window.text("Live transcript"))
    assert (
        word_errors(SAMPLE_WORDS, words(window.text("Live transcript"))[: len(SAMPLE_WORDS)]) <= 2
    )
    wait_until(lambda: "computer" in window.find("Captions", "filler").description)
    assert "_NET_WM_STATE_ABOVE" in output_of("xprop", "-name", "Earful captions", "_NET_WM_STATE")

    window.click("Stop")
    window.find("Saved in .*")
    shown = window.text("Live transcript")
    [saved] = window.results.glob("Recordings/*.json")
    assert earful("export", saved).out.split() == shown.split()
    window.click("Review", "push button")
    assert window.text("Transcript").split() == shown.split()
    window.type("x")
    window.keys("ctrl+1")
    window.find("Press Start, and speak")


@pytest.mark.published
@pytest.mark.unsanitized
def test_a_recording_is_offered_again_after_a_crash(window, real_model, shared, earful):
    window.start(inside=(shared / "virtual-mic", repeated(earful, 9)))
    window.keys("ctrl+r")
    wait_until(lambda: "own computer" in window.text("Live transcript"))
    window.kill()
    assert not list(window.results.glob("Recordings/*.json"))

    window.start()
    window.find(".* was cut short.*")
    window.click("Review", "push button")
    assert "short recording" in window.text("Transcript")
    window.find(r"0:00 / 0:(?!00).*")


@pytest.mark.published
@pytest.mark.unsanitized
def test_changes_during_a_recording_are_not_passed_over(window, real_model, shared, earful):
    window.start(inside=(shared / "virtual-mic", repeated(earful, 9)))
    window.keys("ctrl+r")
    wait_until(lambda: "own computer" in window.text("Live transcript"))
    [events] = window.results.glob("Recordings/*.jsonl")
    subprocess.run([DESKTOP, events], env=earful.environment, check=True, timeout=60)
    wait_until(lambda: "recording" in window.text("Transcript"))
    window.type("x")
    window.keys("ctrl+s", "ctrl+1")
    window.find("Stop")
    assert not is_in_state(window.find("Copy", "push button"), "ENABLED")

    window.keys("ctrl+5")
    window.click("Names and terms", "text")
    window.type("computer -> desk")
    window.keys("ctrl+1")
    window.find("Your changes to Names and terms are not used in this recording.*")
    window.click("Stop")
    window.find("Press Start, and speak")


def test_nothing_is_recorded_during_a_pause(window, shared, earful):
    ffmpeg("-f", "lavfi", "-i", "sine=d=120", earful.folder / "tone.wav")
    window.start(inside=(shared / "virtual-mic", earful.folder / "tone.wav"))
    window.click("Start")
    window.find(r"0:0[3-9] .*")
    window.click("Pause")
    before = window.find(".*Paused.*").name
    subprocess.run(["paplay", "-s", window.sound_server, SAMPLE], check=True)  # Seven seconds.
    window.click("Stop")
    window.find("Review", "push button")
    [audio] = window.results.glob("Recordings/*.wav")
    with wave.open(str(audio)) as saved:
        assert saved.getnframes() / 16000 < int(before[2:4]) + 3
        assert not any(saved.readframes(10**8)[-16000:])


def test_closing_asks_before_it_stops_a_recording(window, shared, earful):
    window.start(inside=(shared / "virtual-mic", repeated(earful, 9)))
    window.click("Start")
    window.find(".*Listening.*")
    window.ask_to_close()
    window.click("Stop and close")
    [saved] = wait_for_files(window.results, "Recordings/*.json")
    wait_until(lambda: not os.path.exists(f"/proc/{window.pid}"))
    window.kill()

    saved.rename(saved.with_name("renamed.json"))
    window.start()
    window.keys("ctrl+2")
    window.find(f"{saved.stem}, Recorded live")
    assert not saved.exists()


def test_a_missing_microphone_is_named(window):
    window.start()
    window.click("Start")
    window.find(".*(no microphone|No microphone|sound server).*", "label")
    window.find("Start")


def test_a_replacement_that_live_never_made_is_pointed_out(window, shared, earful):
    window.configure(hints="Dianne -> Mary")
    window.start(inside=(shared / "virtual-mic", repeated(earful, 9)))
    window.click("Start")
    window.find(r"0:0[1-9] .*Listening.*")
    window.click("Stop")
    window.find(".*Recordings.*has no .Dianne. to replace.*")
