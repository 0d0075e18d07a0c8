"""The Review page and its side panel."""

import base64
import json
import os
import re
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
import webvtt
from edited_talks import save
from program import SAMPLE, ffmpeg, wait_until
from window import Window, is_in_state, output_of, running

from gui.steps import export, replace_word, word_times

MARKUP = "<b>Zoë</b> & co"


def open_and_edit(window: Window, talk: Path) -> None:
    window.start(talk)
    window.find("Transcript")
    replace_word(window, "computer", "laptop")


def log_out(window: Window) -> None:
    os.kill(window.pid, signal.SIGTERM)
    window.wait_for_end()


def test_markup_stays_text_in_the_editor_the_clipboard_and_subtitles(window, talk, earful):
    window.start(talk)
    window.find("Transcript")
    replace_word(window, "computer", "@")
    window.keys("BackSpace")
    with running("sh", "-c", f"printf '{MARKUP}' | xclip -quiet -selection clipboard"):
        wait_until(lambda: subprocess.getoutput("xclip -o -selection clipboard") == MARKUP)
        window.keys("ctrl+v")
        wait_until(lambda: MARKUP in window.text("Transcript"))
    window.click("Copy")
    window.find(".*on the clipboard.*")
    assert f"own {MARKUP} and" in " ".join(
        output_of("xclip", "-o", "-selection", "clipboard").split()
    )
    export(window, "Export…", "Text", earful.folder / "out.vtt")
    assert "&lt;b&gt;Zoë" in " ".join(cue.text for cue in webvtt.read(earful.folder / "out.vtt"))


def test_edits_are_undone_kept_through_a_crash_and_asked_about(window, talk):
    original = talk.read_text()
    window.start(talk)
    before = window.text("Transcript")
    replace_word(window, "short", "X")
    window.keys("ctrl+z")
    wait_until(lambda: window.text("Transcript") == before)

    replace_word(window, "computer", "laptop")
    unsaved = window.data / "unsaved.json"
    wait_until(lambda: unsaved.exists() and "laptop" in unsaved.read_text())
    window.kill()
    window.start()
    assert "own laptop" in window.text("Transcript")

    window.ask_to_close()
    window.click("Cancel")
    wait_until(lambda: window.is_active("Earful.*"))
    assert talk.read_text() == original
    window.ask_to_close()
    wait_until(lambda: window.is_active("Unsaved.*"))
    window.keys("Return")
    window.wait_for_end()
    assert "laptop" in talk.read_text()
    assert not unsaved.exists()


def test_a_logout_keeps_the_last_keys(window, talk):
    open_and_edit(window, talk)
    log_out(window)
    assert "laptop" in (window.data / "unsaved.json").read_text()


def test_saving_keeps_what_another_program_wrote(window, talk):
    open_and_edit(window, talk)
    talk.write_text("theirs")
    window.keys("ctrl+s")
    window.find(".*kept as talk.json.bak.*")
    assert talk.with_suffix(".json.bak").read_text() == "theirs"


def test_saving_updates_the_other_formats_and_keeps_their_edits(window, talk, earful):
    earful("export", talk, "-f", "txt,srt", "-o", ".")
    talk.with_suffix(".srt").write_text("mine")
    talk.chmod(0o600)
    open_and_edit(window, talk)
    window.keys("ctrl+s")
    window.find(".*kept as talk.srt.bak.*")
    assert [path.read_text() for path in talk.parent.glob("*.bak")] == ["mine"]
    for path in (talk.with_suffix(".txt"), talk.with_suffix(".srt")):
        assert ("laptop" in path.read_text(), path.stat().st_mode & 0o777) == (True, 0o600)


def test_saving_updates_a_recordings_text(window, earful):
    commits = [
        {"type": "commit", "text": f" {text}", "start": at, "end": at + 1}
        for at, text in enumerate(["My computer.", "Yes."])
    ]
    events = [event for commit in commits for event in (commit, commit | {"type": "end"})]
    (earful.folder / "a.jsonl").write_text("".join(json.dumps(event) + "\n" for event in events))
    (earful.folder / "a.txt").write_text("My computer.\nYes.\n")
    open_and_edit(window, earful.folder / "a.jsonl")
    window.keys("ctrl+s")
    wait_until((earful.folder / "a.json").exists)
    assert (earful.folder / "a.txt").read_text() == "My laptop. Yes.\n"
    assert not list(earful.folder.glob("*.bak"))


def test_an_edit_of_the_top_level_text_is_pointed_out_and_kept(window, talk):
    talk.write_text(json.dumps(json.loads(talk.read_text()) | {"text": "my own words"}))
    open_and_edit(window, talk)
    window.find(".*top-level.*")
    window.keys("ctrl+s")
    window.find(".*kept as talk.json.bak.*")
    assert "my own words" in talk.with_suffix(".json.bak").read_text()


def test_restored_edits_wait_for_their_transcript_and_respect_its_changes(window, talk):
    open_and_edit(window, talk)
    log_out(window)
    times, theirs = word_times(talk), talk.read_text().replace("whisper-base", "theirs")

    talk.unlink()
    window.start()
    window.find(".*without times.*")
    log_out(window)

    talk.write_text(theirs)
    window.start()
    window.keys("ctrl+s")
    window.find(".*kept as talk.json.bak.*")
    assert talk.with_suffix(".json.bak").read_text() == theirs
    assert "laptop" in talk.read_text()
    assert word_times(talk) == times


def test_removing_one_of_two_equal_lines_keeps_the_times_of_the_other(window, talk):
    transcript = json.loads(talk.read_text())
    transcript["segments"] = [
        {"start": at, "end": at + 1, "text": "Thank you.", "words": []} for at in (1, 5)
    ]
    talk.write_text(json.dumps(transcript | {"text": "Thank you. Thank you."}))
    window.start(talk)
    window.find("Transcript")
    window.keys("shift+Down", "Delete", "ctrl+s")
    wait_until(lambda: len(json.loads(talk.read_text())["segments"]) == 1)
    assert json.loads(talk.read_text())["segments"][0]["start"] == 5
    assert not list(talk.parent.glob("*.bak"))


def test_a_clicked_word_is_heard(window, talk, shared, earful):
    # Only the second sentence has any sound, and the first must stay silent.
    ffmpeg("-y", "-f", "lavfi", "-i", "sine=d=4,adelay=3000", earful.folder / SAMPLE.name)
    ffmpeg("-f", "lavfi", "-i", "anullsrc=d=120", earful.folder / "silence.wav")
    window.start(talk, inside=(shared / "virtual-mic", earful.folder / "silence.wav"))
    window.find("1 uncertain word")
    heard = earful.folder / "heard.raw"
    record = (
        'exec parec -s "$0" -d speakers.monitor --rate=16000 --channels=1 --latency-msec=20 >"$1"'
    )
    with running("sh", "-c", record, window.sound_server, heard):
        window.click_line(0, 0.15)
        window.find("0:02 / .*")
        assert not any(heard.read_bytes())
        window.click_line(1, 0.9)
        window.find("0:05 / .*")
        wait_until(lambda: any(heard.read_bytes()) and heard.read_bytes().endswith(bytes(32000)))
    # The last word alone, of a sentence that has two seconds of sound.
    assert len(heard.read_bytes().strip(b"\0")) / 32000 == pytest.approx(0.4, abs=0.2)


def test_a_double_click_selects_its_word_though_a_banner_moves_the_text(window, earful):
    lines = [(second, second + 1, f"Line{second}" + "m" * 30) for second in range(6)]
    window.start(earful.folder / save(earful, "lines.json", *lines, source=str(SAMPLE)))
    wait_until(lambda: is_in_state(window.find("Play"), "ENABLED"))
    window.click_line(4, 0.2, times=2)  # There is no sound device, which the banner says.
    window.type("Typed")
    wait_until(lambda: "Typed" in window.text("Transcript"))
    assert window.text("Transcript").splitlines()[4] == "Typed"


@pytest.mark.published
@pytest.mark.unsanitized
def test_the_side_panel_asks_and_redacts(window, real_model, published, talk, earful):
    published("distilbert-squad")
    published("bert-ner")
    talk.write_text(earful("transcribe", SAMPLE.name, "-m", "whisper-base", "-f", "json").out)
    window.start(talk)
    window.find("Transcript")
    replace_word(window, "computer", "farm in Portugal")
    window.keys("ctrl+k")
    window.type("Where does everything run?")
    window.keys("Return")
    window.click(r"0:0\d .*farm in Portugal\n.*")
    window.find("0:0[5-8] / .*")

    window.click("Names and redaction", "page tab")
    window.click("Other words")
    window.type("voice")
    window.keys("Return")
    window.find(r"0:0\d  Portugal\nplace")
    out = earful.folder / "out"
    out.mkdir()
    window.click("Redact…")
    window.answer_dialog("Write the redacted", out)
    window.find(".*The redacted copy is in.*")
    assert "farm in [PLACE] and your [REDACTED] never" in (out / "talk.txt").read_text()
    assert (out / "talk.wav").exists()

    replace_word(window, "recording", "tape")
    window.keys("ctrl+s")
    window.find("Saved. The redacted copy in .*out lacks your latest changes.*")


@pytest.mark.published
@pytest.mark.unsanitized
def test_a_changed_name_is_in_no_title_source_or_sound(window, default_model, earful):
    del earful.environment["XDG_CACHE_HOME"]  # The published model is in the user's own.
    shutil.copy(SAMPLE, earful.folder / "everything.flac")
    earful("transcribe", "everything.flac", "-f", "json,md", "-o", "out")
    window.start(earful.folder / "out/everything.json")
    window.find("Transcript")
    replace_word(window, "Everything", "Alexandra")
    window.keys("ctrl+s")
    wait_until(lambda: "Alexandra" in (earful.folder / "out/everything.md").read_text())
    copies = [earful.folder / name for name in ("everything.json", "everything.html")]
    export(window, "Export…", "Earful", copies[0])
    export(window, "Export…", "Page", copies[1])
    for path in (*copies, earful.folder / "out/everything.md"):
        assert "everything" not in path.read_text().lower()
    sound = re.search(r"[A-Za-z0-9+/=]{10000,}", copies[1].read_text()).group()
    (earful.folder / "page.mp3").write_bytes(base64.b64decode(sound))
    heard = earful("transcribe", "page.mp3").out.lower()
    assert ("voice never leaves" in heard, "everything" in heard) == (True, False)
