"""The real window, under Xvfb."""

import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import wave
from pathlib import Path

import pytest
import srt
import webvtt
from program import CLIP, MODELS, SAMPLE, SAMPLE_WORDS, TINY, ffmpeg, wait_until, word_errors, words
from window import DESKTOP, Window, first_line, output_of, private_screen, running

FORMATS = MODELS.parent / "formats"
MARKUP = "<b>Zoë</b> & co"


@pytest.fixture(scope="module", autouse=True)
def screen():
    with tempfile.TemporaryDirectory() as folder, private_screen(Path(folder)):
        yield


@pytest.fixture
def window(earful, shared):
    earful.environment["EARFUL_MODEL_PATH"] = str(shared / "models")
    earful.environment["XDG_CACHE_HOME"] = str(earful.folder / "cache")
    earful.environment["ASAN_OPTIONS"] = "detect_leaks=0"  # Qt and fontconfig keep what they load.
    made = Window(earful)
    made.configure(model=str(TINY), language="en")
    yield made
    made.kill()


@pytest.fixture
def real_model(window, base):
    del window.earful.environment["XDG_CACHE_HOME"]  # The published model is in the user's own.
    window.configure(model=base[1])


@pytest.fixture
def talk(earful):
    """A transcript of the sample, with even word times and one uncertain word."""
    shutil.copy(SAMPLE, earful.folder)
    transcript = json.loads((FORMATS / "transcript-v1.json").read_text())
    timed = [
        {
            "word": f" {word}",
            "start": i / 4,
            "end": (i + 1) / 4,
            "probability": 0.3 if word == "voice" else 1,
        }
        for i, word in enumerate(SAMPLE_WORDS)
    ]
    segments = [
        {
            "start": part[0]["start"],
            "end": part[-1]["end"],
            "text": "".join(w["word"] for w in part),
            "language": "en",
            "words": part,
        }
        for part in (timed[:9], timed[9:])
    ]
    transcript |= {
        "source": SAMPLE.name,
        "duration": 7,
        "segments": segments,
        "gaps": [],
        "timing": "word",
    }
    path = earful.folder / "talk.json"
    path.write_text(json.dumps(transcript))
    return path


def repeated(earful, times):
    path = earful.folder / "long.wav"
    ffmpeg("-stream_loop", str(times), "-i", SAMPLE, "-af", "apad=pad_dur=1", path)
    return path


def wait_for_files(folder, pattern):
    wait_until(lambda: list(folder.glob(pattern)))
    return list(folder.glob(pattern))


def word_times(path):
    segments = json.loads(path.read_text())["segments"]
    return [(word["start"], word["end"]) for segment in segments for word in segment["words"]]


def replace_word(window, word, text):
    window.keys("ctrl+f")
    window.type(word)
    window.find("1 of 1")
    window.keys("Escape")
    window.type(text)
    wait_until(lambda: text in window.text("Transcript"))


def export(window, menu, item, path):
    window.click(menu)
    window.keys(item[0].lower())  # Qt tells screen readers of a menu only by events.
    window.answer_dialog("Export", path)
    window.find(f"Exported to .*{path.name}.*")


def brightness():
    """Of the middle of the screen, from 0 to 255."""
    grab = ("-f", "x11grab", "-i", os.environ["DISPLAY"], "-frames:v", "1")
    return ffmpeg(*grab, "-vf", "crop=400:400,scale=1:1,format=gray", "-f", "rawvideo", "-")[0]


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
    window.start(talk)
    window.find("Transcript")
    replace_word(window, "computer", "laptop")
    os.kill(window.pid, signal.SIGTERM)
    window.wait_for_end()
    assert "laptop" in (window.data / "unsaved.json").read_text()


def test_saving_keeps_what_another_program_wrote(window, talk):
    window.start(talk)
    window.find("Transcript")
    replace_word(window, "computer", "laptop")
    talk.write_text("theirs")
    window.keys("ctrl+s")
    window.find(".*kept as talk.json.bak.*")
    assert talk.with_suffix(".json.bak").read_text() == "theirs"


def test_restored_edits_wait_for_their_transcript_and_respect_its_changes(window, talk):
    window.start(talk)
    window.find("Transcript")
    replace_word(window, "computer", "laptop")
    os.kill(window.pid, signal.SIGTERM)
    window.wait_for_end()
    times, theirs = word_times(talk), talk.read_text().replace("whisper-base", "theirs")

    talk.unlink()
    window.start()
    window.find(".*without times.*")
    os.kill(window.pid, signal.SIGTERM)
    window.wait_for_end()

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
    talk.write_text(json.dumps(transcript))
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


@pytest.mark.published
@pytest.mark.unsanitized
def test_the_side_panel_asks_and_redacts(window, real_model, published, talk, earful):
    published("distilbert-squad")
    published("bert-ner")
    talk.write_text(json.dumps(json.loads(talk.read_text()) | {"duration": 9.58}))  # The audio's.
    window.start(talk)
    window.find("Transcript")
    replace_word(window, "computer", "farm in Portugal")
    window.keys("ctrl+k")
    window.type("Where does everything run?")
    window.keys("Return")
    window.click(r"0:0\d .*farm in Portugal\n.*")
    window.find("0:0[3-5] / .*")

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


def test_segments_follow_the_sliders_and_equal_the_command_line(window, earful):
    window.start()
    window.keys("ctrl+4", "ctrl+o")
    window.answer_dialog("Open audio", SAMPLE)
    before = window.find(r"\d+ segments? .*").name
    changes = {"Threshold": 80, "Padding before": 3, "Padding after": 5, "Shortest silence": 10}
    for name, value in changes.items():
        window.find(name, "slider").queryValue().currentValue = value
    assert window.find(r"\d+ segments? .*").name != before

    options = (
        "--threshold",
        "0.8",
        "--pad-before",
        "0.03",
        "--pad-after",
        "0.05",
        "--min-silence",
        "0.1",
    )
    expected = earful("vad", SAMPLE, *options, "-f", "audacity").out
    export(window, "Export labels…", "Audacity", earful.folder / "labels.txt")
    assert (earful.folder / "labels.txt").read_text() == expected != ""

    window.click("Export clips…")
    window.answer_dialog("Make a folder", earful.folder)
    window.find("Exported to .*sample.clips.*")
    lengths = [float(end) - float(start) for start, end, _ in map(str.split, expected.splitlines())]
    clips = sorted(earful.folder.glob("sample.clips/*.wav"))
    decoded = [len(ffmpeg("-i", clip, "-ar", "16000", "-f", "u8", "-")) / 16000 for clip in clips]
    assert decoded == pytest.approx(lengths, abs=0.002)


def test_the_first_run_offers_a_model_whose_download_can_be_cancelled(window, hub):
    window.settings.unlink()
    window.earful.environment["LC_ALL"] = "ja_JP.UTF-8"  # Parakeet does not know Japanese.
    hub.publish("openai/whisper-base", TINY)
    hub.storage_open.clear()
    window.start()
    window.find("Welcome to Earful")
    assert hub.requests == []
    window.click(r"Download \d+ MB")
    wait_until(hub.downloads)
    window.click("Cancel download")
    window.find("Cancelled.*")

    hub.storage_open.set()
    window.click(r"Download \d+ MB")
    window.find("Ready, with whisper-base")
    window.close()
    assert window.stored()["model"] == "whisper-base"


def test_the_theme_follows_the_system(window):
    with running(sys.executable, Path(__file__).with_name("theme_portal.py")) as portal:
        assert first_line(portal) == "dark"
        window.start()
        wait_until(lambda: brightness() < 80)
        portal.send_signal(signal.SIGUSR1)
        wait_until(lambda: brightness() > 200)


def test_every_control_has_a_name_and_is_reached_by_tab(window, talk):
    window.start(talk, CLIP)
    window.find("clip.wav, Done.*")
    for number, page in enumerate(("Live", "Files", "Review", "Segments", "Settings"), 1):
        window.keys(f"ctrl+{number}")
        window.find(f"{page} page")
        wanted = window.operable()
        assert all(control.name for control in wanted), [
            control.getRoleName() for control in wanted
        ]
        reached = []
        for _ in range(2 * len(wanted)):
            window.keys("Tab")
            reached += window.focused(wanted)
        assert {control.name for control in reached} == {control.name for control in wanted}


def test_version_1_of_what_is_stored_opens_whole(window, earful):
    window.data.mkdir(parents=True)
    for name, path in (
        ("desktop", window.settings),
        ("queue", window.data / "queue.json"),
        ("unsaved", window.data / "unsaved.json"),
    ):
        text = (FORMATS / f"{name}-v1.json").read_text()
        path.write_text(text.replace("/home/user", str(earful.folder)))
    shutil.copy(FORMATS / "transcript-v1.json", earful.folder / "café.json")
    settings, queue = window.stored(), json.loads((window.data / "queue.json").read_text())
    window.start()
    assert window.text("Transcript") == "A corrected line."
    window.keys("ctrl+2")
    for row in ("café.mp3, Done", "lecture.mkv, Stopped at 40%", "notes.wav, Failed: It is empty."):
        window.find(row)
    window.keys("ctrl+5")
    window.find("Caption size", "slider").queryValue().currentValue = 31
    os.kill(window.pid, signal.SIGTERM)
    window.wait_for_end()
    assert window.stored() == settings | {"caption_size": 31}
    assert json.loads((window.data / "queue.json").read_text()) == queue


@pytest.mark.parametrize(
    ("content", "cause"), [("{", "damaged"), ('{"version": 2}', "later release")]
)
def test_settings_that_cannot_be_read_are_kept(window, content, cause):
    window.settings.write_text(content)
    window.start()
    window.find(f".*{cause}.*")
    assert window.settings.with_suffix(".json.bak").read_text() == content
