"""What the window exports has the latest corrections, and no name that they took away."""

import json
import re
import shutil

import pytest
from program import CLIP, SAMPLE, ffmpeg, wait_until
from window import Window

from gui.steps import export, repeated, replace_word


@pytest.fixture
def call(earful):
    """It is named for Diane, who is also its speaker."""
    shutil.copy(SAMPLE, earful.folder / "Diane.flac")
    text = "Good morning to you all, this is Diane from the office, and I have news."
    segment = {"start": 0, "end": 7, "text": text, "speaker": "Host"}
    (earful.folder / "in.json").write_text(
        json.dumps({"source": str(earful.folder / "Diane.flac"), "segments": [segment]})
    )
    path = earful.folder / "results" / "Diane.json"
    path.parent.mkdir()
    path.write_text(earful("export", "in.json", "-f", "json").out)
    return path


def open_and_rename(window: Window, call) -> None:
    window.start(call)
    window.find("Transcript")
    replace_word(window, "Diane", "Mary")


def sound_in(page: str) -> str:
    return re.findall(r"[A-Za-z0-9+/=]{10000,}", page)[0]


def export_from_files(window: Window, key: str) -> None:
    window.keys("ctrl+2")
    window.click("Export…")
    window.keys(key)


def test_save_drops_an_unspoken_passage_that_holds_a_changed_name(window, call):
    passages = [{"text": "A talk with Diane", "at": 0}, {"text": "Part one", "at": 0}]
    call.write_text(json.dumps(json.loads(call.read_text()) | {"unspoken": passages}))
    window.start(call)
    window.find("Transcript")
    for old, new in (("Diane", "Mary"), ("office", "garden")):
        replace_word(window, old, new)
        window.keys("ctrl+s")
        wait_until(lambda new=new: new in call.read_text())
        saved = json.loads(call.read_text())
        assert saved["unspoken"] == passages[1:]
        assert saved["source"].endswith("Diane.flac")


def test_files_exports_nothing_older_than_review_shows(window, call):
    list_as_done(window, call, str(SAMPLE))
    open_and_rename(window, call)
    export_from_files(window, "t")
    window.find("Nothing was exported. Save your corrections to Diane first.")
    assert not call.with_suffix(".txt").exists()
    window.click("Run again")
    window.find("Nothing was started. Save your corrections to Diane first.")

    window.click("Go to them")
    window.keys("ctrl+s")
    wait_until(lambda: "Mary" in call.read_text())
    export_from_files(window, "t")
    window.find("Exported 1 file. The file's own name, Diane, holds a name that you changed.*")
    assert "this is Mary" in call.with_suffix(".txt").read_text()
    export_from_files(window, "e")
    window.find(".*holds its recording's path, which has a name that you changed.*")


def test_a_name_that_stays_as_a_speakers_is_pointed_out(window, call):
    call.write_text(call.read_text().replace("Host", "Diane"))
    open_and_rename(window, call)
    window.click("Copy")
    window.find(".*clipboard.*Diane.* is still a speaker's name.*")
    window.click("Export…")
    window.keys("m")
    wait_until(lambda: window.is_active("Export.*"))
    window.keys("Return")
    window.find("Exported to .*Transcript.md.*Diane.* is still a speaker's name.*")
    window.keys("ctrl+s")
    window.find("Saved.*Diane.* is still a speaker's name.*")


def test_saving_names_the_earlier_exports_that_keep_a_name(window, call, earful):
    call.with_name("for client.srt").write_text(earful("export", call, "-f", "srt").out)
    call.with_name("other.txt").write_text("Diane said something else on another day.")
    window.start(call)
    window.find("Transcript")
    export(window, "Export…", "Text", earful.folder / "elsewhere.txt")
    replace_word(window, "Diane", "Mary")
    window.keys("ctrl+s")
    window.find(
        r"Saved. .* A name that you changed \(Diane\) is still in elsewhere.txt, for client.srt."
    )


def test_closing_waits_for_a_warning_to_be_seen(window, call, earful):
    call.with_name("early.txt").write_text(earful("export", call).out)
    open_and_rename(window, call)
    window.ask_to_close()
    wait_until(lambda: window.is_active("Unsaved.*"))
    window.keys("Return")
    window.find(r"Saved. .* A name that you changed \(Diane\) is still in early.txt.")
    window.close()


def test_a_speakers_old_name_is_pointed_out_in_the_text_and_in_copies(window, call, earful):
    call.write_text(call.read_text().replace("Host", "Diane"))
    call.with_name("early.md").write_text(earful("export", call, "-f", "md").out)
    window.start(call)
    window.click("Diane.*", "push button")
    window.keys("ctrl+a")
    window.type("Mary")
    window.keys("Return")
    window.find("Mary.*", "push button")
    window.click("Copy")
    window.find(".*clipboard.*Diane.* was changed or deleted, but is still in the text at 0:00.")
    window.keys("ctrl+s")
    window.find("Saved.*still in early.md.")


def test_a_redacted_copy_cannot_lose_a_word_that_its_other_files_keep(window, call, earful):
    earful("redact", "in.json", "--terms", "office", "-o", "share")
    open_and_rename(window, earful.folder / "share/in.json")
    window.keys("ctrl+s")
    window.find("This is a redacted copy, and the other files in its folder would keep .Diane.*")
    assert "Mary" not in (earful.folder / "share/in.json").read_text()


def test_an_export_says_that_it_lacks_another_programs_changes(window, call, earful):
    window.start(call)
    window.find("Transcript")
    call.write_text(call.read_text().replace("is Diane", "is Mary"))
    export(window, "Export…", "Text", earful.folder / "a.txt")
    window.find(".*file has changed since it was opened.*")
    window.click("Copy")
    window.find(".*clipboard.*file has changed since it was opened.*")
    window.keys("ctrl+2", "ctrl+3")
    wait_until(lambda: "this is Mary" in window.text("Transcript"))


def test_the_original_is_not_exported_into_a_redacted_folder(window, call, earful):
    earful("redact", call, "--terms", "Diane", "-o", "share")
    window.start(call)
    window.find("Transcript")
    window.click("Export…")
    window.keys("s")
    window.answer_dialog("Export", earful.folder / "share/subs.srt")
    window.find(".*holds a redacted copy, and this text is not redacted.*")
    assert not (earful.folder / "share/subs.srt").exists()


def test_only_the_file_that_another_program_changed_gets_a_backup(window, talk, earful):
    earful("export", talk, "-f", "txt,md", "-o", ".")
    window.start(talk)
    window.find("Transcript")
    replace_word(window, "computer", "laptop")
    talk.write_text("theirs")
    window.click("Export…")
    window.keys("e")
    wait_until(lambda: window.is_active("Export.*"))
    window.keys("Return")
    window.click("Yes")
    window.find("Saved. Other changes are kept as talk.json.bak.")
    assert "laptop" in talk.with_suffix(".md").read_text()


@pytest.mark.published
@pytest.mark.unsanitized
def test_a_page_that_is_being_exported_follows_a_save_or_keeps_its_sound(
    window, default_model, earful
):
    del earful.environment["XDG_CACHE_HOME"]  # The published model is in the user's own.
    transcript = earful("transcribe", repeated(earful, 14), "-f", "json").out
    (earful.folder / "a.json").write_text(transcript.replace("short", "brief", 3))
    window.start(earful.folder / "a.json")
    window.find("Transcript")

    def start_export(name):
        window.click("Export…")
        window.keys("p")
        window.answer_dialog("Export", earful.folder / name)
        window.find("Listening again.*")

    start_export("a.html")
    window.click_line(0, 0.9)
    window.type(" Alexandra")
    window.keys("ctrl+s")
    window.find("Exported to .*a.html.*")
    assert "Alexandra" in (earful.folder / "a.html").read_text()

    page = (earful.folder / "a.html").read_text()
    window.type("x")
    window.keys("BackSpace", "ctrl+s")
    wait_until(lambda: not window.is_active(r"Earful\*"))
    assert (earful.folder / "a.html").read_text() == page

    start_export("b.html")
    window.click("Keep their sound")
    window.find("Exported to .*b.html.*")
    silenced, kept = (sound_in((earful.folder / name).read_text()) for name in ("a.html", "b.html"))
    assert silenced != kept
    assert kept == sound_in(earful("export", "a.json", "-f", "html", "--no-listening").out)


def list_as_done(window: Window, transcript, recording="") -> None:
    row = {"name": "a", "path": recording, "state": "done", "transcript": str(transcript)}
    window.data.mkdir(parents=True)
    (window.data / "queue.json").write_text(json.dumps({"version": 1, "files": [row]}))


def test_corrections_in_another_format_are_pointed_out_at_each_step(window, call, earful):
    call.with_suffix(".txt").write_text(earful("export", call).out.replace("Diane", "Mary"))
    list_as_done(window, call, str(SAMPLE))
    told = r"Diane.txt differs from .*Diane.json, as at .Diane.*"
    window.start(call)
    window.find(f".*{told}")
    export(window, "Export…", "Markdown", earful.folder / "a.md")
    window.find(f"Exported to .*{told}")
    export_from_files(window, "s")
    window.find(f"Exported 1 file.*{told}")


@pytest.fixture
def session(earful):
    """Its events have Diane, and the transcript beside them was corrected."""
    commit = {"type": "commit", "text": " I am Diane.", "start": 1, "end": 2}
    (earful.folder / "a.jsonl").write_text(json.dumps(commit) + "\n")
    ffmpeg("-i", CLIP, earful.folder / "a.wav")
    saved = earful.folder / "a.json"
    saved.write_text(earful("export", "a.jsonl", "-f", "json").out.replace("Diane", "Mary"))
    return saved


def test_a_sessions_events_open_with_their_corrections(window, session):
    window.start(session.with_suffix(".jsonl"))
    wait_until(lambda: "I am Mary." in window.text("Transcript"))


def test_transcribing_again_says_that_corrections_are_missing(window, session):
    list_as_done(window, session)
    window.start()
    window.keys("ctrl+2")
    window.click("Transcribe again")
    window.find("a, transcribed again, Done.*none of your corrections.*")


@pytest.mark.published
@pytest.mark.unsanitized
def test_a_new_replacement_names_the_exports_that_keep_the_name(window, real_model, earful):
    window.results.mkdir(parents=True)
    (window.results / "sample.txt").write_text("Everything runs on your own computer.")
    window.configure(hints="Everything -> Ann")
    window.start(SAMPLE)
    window.find("sample.flac, Done.*sample.txt still holds a name.*")


def test_saving_says_that_it_brings_back_a_name(window, call):
    window.start(call)
    window.find("Transcript")
    replace_word(window, "news", "plans")
    call.write_text(call.read_text().replace("is Diane", "is Mary"))
    window.keys("ctrl+s")
    window.find("Saved.*Diane., which had been taken out of the file.*")


def test_a_replacement_that_came_after_the_transcript_is_pointed_out(window, call):
    list_as_done(window, call, str(SAMPLE))
    window.configure(hints="Diane -> Mary")
    window.start(call)
    window.click("Copy")
    window.find(".*clipboard.*Diane. is in the text, though Settings now replaces it.*")
    export_from_files(window, "t")
    window.find("Exported 1 file.*though Settings now replaces it.*")


def test_an_export_is_remembered_when_its_transcript_is_opened_again(window, call, earful):
    window.start(call)
    window.find("Transcript")
    export(window, "Export…", "Text", earful.folder / "elsewhere.txt")
    call.write_text(call.read_text().replace("news", "plans"))
    window.keys("ctrl+2", "ctrl+3")
    wait_until(lambda: "plans" in window.text("Transcript"))
    replace_word(window, "Diane", "Mary")
    window.keys("ctrl+s")
    window.find("Saved.*still in elsewhere.txt.")


def test_save_tells_of_a_changed_name_in_its_own_name(window, call):
    open_and_rename(window, call)
    window.keys("ctrl+s")
    window.find("Saved. This file's name holds a name that you changed, so share an export.*")


def test_save_brings_no_replaced_name_back_into_another_format(window, call):
    window.earful("export", call, "--replace", "Diane -> Bo", "-f", "srt", "-o", call.parent)
    window.start(call)
    window.find("Transcript")
    replace_word(window, "office", "garden")
    window.keys("ctrl+s")
    window.find(".*Diane.srt is not brought up to date.*")
    assert "garden" in call.read_text()
    assert "Diane" not in call.with_suffix(".srt").read_text()
