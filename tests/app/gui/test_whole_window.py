"""The first run, the theme, the keyboard, and what is stored."""

import json
import os
import shutil
import signal
import sys
from pathlib import Path

import pytest
from program import CLIP, MODELS, TINY, ffmpeg, wait_until
from window import first_line, running

from gui.steps import FORMATS


def brightness():
    """Of the middle of the screen, from 0 to 255."""
    grab = ("-f", "x11grab", "-i", os.environ["DISPLAY"], "-frames:v", "1")
    return ffmpeg(*grab, "-vf", "crop=400:400,scale=1:1,format=gray", "-f", "rawvideo", "-")[0]


def test_the_first_run_offers_a_model_whose_download_can_be_cancelled(window, hub):
    window.settings.unlink()
    window.earful.environment["LC_ALL"] = "ja_JP.UTF-8"  # The default serves every language.
    hub.publish("nvidia/parakeet-tdt-0.6b-v3", MODELS / "parakeet")
    hub.publish("openai/whisper-base", TINY)
    hub.storage_open.clear()
    window.start()
    window.find("Welcome to Earful")
    assert hub.requests == []
    window.click(r"Download [\d.]+ GB")
    wait_until(hub.downloads)
    window.click("Cancel download")
    window.find("Cancelled.*")

    hub.storage_open.set()
    window.click(r"Download [\d.]+ GB")
    window.find("Ready, with parakeet-tdt-0.6b-v3")

    window.keys("ctrl+5")
    window.click("Delete a model")
    window.keys("Return")
    window.find("Delete parakeet.*")
    window.click("Delete", "push button")
    window.find("parakeet-tdt-0.6b-v3 is deleted.")
    window.find("Welcome to Earful")
    cache = window.earful.folder / "hf/hub"
    assert [path.name for path in cache.glob("models--*")] == ["models--openai--whisper-base"]
    window.close()
    assert window.stored()["model"] == "parakeet-tdt-0.6b-v3"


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
    added = {"speakers": True, "style": "written", "dictation_style": "clean"}
    added |= {"dictation_key": "Ctrl+Alt+Space", "dictation_history": False}
    assert window.stored() == settings | added | {"caption_size": 31}
    assert json.loads((window.data / "queue.json").read_text()) == queue


@pytest.mark.parametrize(
    ("content", "cause"), [("{", "damaged"), ('{"version": 2}', "later release")]
)
def test_settings_that_cannot_be_read_are_kept(window, content, cause):
    window.settings.write_text(content)
    window.start()
    window.find(f".*{cause}.*")
    assert window.settings.with_suffix(".json.bak").read_text() == content
