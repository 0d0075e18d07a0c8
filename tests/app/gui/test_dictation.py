"""Dictation into real programs, under X11 and Wayland."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from dictating import (
    Resident,
    has_focus_on_x11,
    headless_sway,
    keyboard_on_x11,
    private_microphone,
    terminal,
)
from program import SAMPLE, TINY, ffmpeg, wait_until
from window import Accessible, first_line, output_of, running

from gui.steps import FORMATS

SENTENCE = "This is a short recording to test speech recognition. "
# More letters than any keyboard has keys to spare, so that they are used again.
FOREIGN = (
    "Съешь же ещё этих мягких французских булок да выпей чаю ЁЖИК ЩУКА "
    "Ξεσκεπάζω την ψυχοφθόρα βδελυγμία Größe łódź 今日は良い天気ですね 😀 aa ЖЖ"
)
HINTS = ("--hints", f"short recording -> {FOREIGN}")
MIXED = SENTENCE.replace("short recording", FOREIGN)


@pytest.fixture(scope="module")
def microphone():
    with private_microphone() as made:
        yield made


@pytest.fixture(scope="module")
def sentence(tmp_path_factory):
    """It starts with its first sound, and ends with its last."""
    path = tmp_path_factory.mktemp("speech") / "sentence.wav"
    trim = "silenceremove=start_periods=1:start_threshold=-45dB"
    ffmpeg("-t", "4.2", "-i", SAMPLE, "-af", f"{trim},areverse,{trim},areverse", path)
    return path


@pytest.fixture
def resident(earful, microphone, shared):
    earful.environment["EARFUL_MODEL_PATH"] = str(shared / "models")
    earful.environment["ASAN_OPTIONS"] = "detect_leaks=0"
    made = Resident(earful, microphone)
    yield made
    made.end()


@pytest.fixture
def sway(resident):
    with headless_sway() as made:
        resident.earful.environment |= made.variables
        yield made
        resident.end()


def type_into_editor(resident, sentence, command, has_focus):
    with running(*command, "mousepad", "--disable-server") as process:
        wait_until(has_focus)
        editor = Accessible(process).find("", "text").queryText()
        resident.dictate(sentence)
        wait_until(lambda: editor.characterCount >= len(MIXED))
        assert editor.getText(0, -1) == MIXED


@pytest.mark.published
def test_x11_gets_the_exact_text_in_any_layout_and_keeps_its_keyboard(
    default_model, resident, sentence, tmp_path
):
    before = keyboard_on_x11()
    subprocess.run(["xclip", "-selection", "clipboard"], input=b"mine", check=True)
    resident.start(*HINTS)
    with terminal(tmp_path) as typed:
        resident.dictate(sentence)
        typed.wait_for(MIXED)
        output_of("setxkbmap", "ru,fr")
        output_of("xdotool", "key", "66")  # Caps Lock.
        try:
            resident.dictate(sentence)
            typed.wait_for(2 * MIXED)
            assert "Caps Lock:   on" in keyboard_on_x11()[2]
        finally:
            output_of("xdotool", "key", "66")
            output_of("setxkbmap", "us")
    type_into_editor(resident, sentence, (), lambda: has_focus_on_x11("Mousepad"))
    assert not resident.microphone.is_open()
    assert not list(resident.data.glob("*.txt"))

    resident.end(signal.SIGKILL)
    assert keyboard_on_x11() != before
    resident.start("-m", TINY)
    assert keyboard_on_x11() == before
    assert output_of("xclip", "-o", "-selection", "clipboard") == "mine"


@pytest.mark.published
def test_wayland_gets_the_exact_text(default_model, resident, sway, sentence, tmp_path):
    resident.start(*HINTS)
    with terminal(tmp_path, sway) as typed:
        resident("start")
        assert [window["app_id"] for window in sway.windows()] == sway.focused() == ["foot"]
        resident.dictate(sentence)
        typed.wait_for(MIXED)
    type_into_editor(resident, sentence, sway.command(), lambda: "mousepad" in str(sway.focused()))
    assert "bind one of its shortcuts" in resident.log.read_text()


@pytest.mark.published
def test_a_held_key_dictates_and_what_cannot_be_typed_is_kept(
    default_model, resident, sentence, tmp_path
):
    resident.start()
    signs = Accessible(resident.process)
    with terminal(tmp_path) as typed:
        output_of("xdotool", "keydown", "ctrl+alt+space")
        signs.find("Listening")
        assert has_focus_on_x11("Typed")
        resident.microphone.hear(sentence)
        output_of("xdotool", "keyup", "65", "sleep", "1", "keyup", "ctrl+alt")  # 65 is the space.
        typed.wait_for(SENTENCE)

        resident("start")
        resident.microphone.hear(sentence)
        resident("cancel")
        resident("toggle")
        time.sleep(0.5)
        resident("toggle")
        assert (typed.text(), resident("status")) == (SENTENCE, "idle")

    wait_until(lambda: not has_focus_on_x11("Typed"))
    resident("start")
    resident.microphone.hear(sentence)
    failed = resident.order("stop")
    kept = resident.data / "not-typed.txt"
    assert (failed.status, "No window has the focus" in failed.err) == (1, True)
    signs.find(".*not-typed.txt.*")
    assert kept.read_text().endswith(f"  {SENTENCE.strip()}\n")
    assert kept.stat().st_mode & 0o777 == 0o600


@pytest.mark.published
def test_typing_waits_for_held_keys_and_can_be_cancelled_but_outlasts_quit(
    default_model, resident, sentence, tmp_path
):
    resident.start(*HINTS)
    with terminal(tmp_path) as typed:
        resident("start")
        resident.microphone.hear(sentence)
        with resident.earful.start("dictate", "stop") as stopping:
            typed.wait_for_more(30)  # It now pauses, before it uses the spare keys again.
            output_of("xdotool", "sleep", "0.1", "keydown", "ctrl", "sleep", "1", "keyup", "ctrl")
            assert stopping.wait(60) == 0
        typed.wait_for(MIXED)

        for order, expected in (("cancel", MIXED), ("quit", 2 * MIXED)):
            output_of("xdotool", "keydown", "ctrl+alt+space")
            wait_until(resident.microphone.is_open)
            resident.microphone.hear(sentence)
            output_of("xdotool", "keyup", "65", "sleep", "1")
            resident(order)
            output_of("xdotool", "keyup", "ctrl+alt", "sleep", "0.3")
            typed.wait_for(expected)
    assert resident.process.wait(60) == 0


@pytest.mark.published
def test_a_lost_microphone_costs_no_words_that_were_heard(
    default_model, resident, sentence, tmp_path
):
    resident.start("--replace", "recording -> y")
    settings = tmp_path / "config/earful/desktop.json"
    draft = tmp_path / "draft"
    hints = "short -> x, recording -> z"
    draft.write_text(json.dumps({"version": 1, "dictation_history": True, "hints": hints}))
    draft.rename(settings)
    expected = SENTENCE.replace("short recording", "x y")
    with terminal(tmp_path) as typed:
        resident("start")
        resident.microphone.hear(sentence)
        time.sleep(0.2)
        resident.microphone.unplug()
        try:
            Accessible(resident.process).find(".*was lost.*")
            resident("stop")
            typed.wait_for(expected)
            assert "no microphone" in resident.order("start").err
        finally:
            resident.microphone.plug_in()
    assert expected.strip() in (resident.data / "dictations.txt").read_text()


@pytest.mark.published
def test_the_portal_gives_the_key_and_takes_the_text(default_model, resident, sentence, tmp_path):
    """Weston is like GNOME and KDE in having no virtual keyboard."""
    display = Path(os.environ["XDG_RUNTIME_DIR"], "weston")
    weston = (
        "weston",
        "--backend=x11-backend.so",
        "--use-pixman",
        "--socket=weston",
        "--no-config",
    )
    resident.earful.environment["WAYLAND_DISPLAY"] = str(display)
    resident.data.mkdir(parents=True)
    (resident.data / "portal.json").write_text((FORMATS / "portal-v1.json").read_text())
    mock = Path(__file__).with_name("typing_portal.py")
    with running(*weston), running(sys.executable, mock) as portal:
        assert first_line(portal) == "up"
        wait_until(display.exists)
        resident.start()
        portal.send_signal(signal.SIGUSR1)
        wait_until(resident.microphone.is_open)
        resident.microphone.hear(sentence)
        portal.send_signal(signal.SIGUSR2)
        wait_until(lambda: resident("last") and resident("status") == "idle")
        resident.end(signal.SIGTERM)

        resident.start(*HINTS)
        resident("start")
        resident.microphone.hear(sentence)
        assert 'they lack "С"' in resident.order("stop").err
        portal.terminate()
        calls = [json.loads(line) for line in portal.stdout]
    keys = [(chr(call[3]), call[4]) for call in calls if call[0] == "NotifyKeyboardKeysym"]
    assert keys == [(letter, is_down) for letter in SENTENCE for is_down in (1, 0)]
    tokens = [call[2]["restore_token"] for call in calls if call[0] == "SelectDevices"]
    assert tokens[:2] == ["0b9c5d1e-sample", "granted"]  # It asks again after the failure.
    bound = next(call for call in calls if call[0] == "BindShortcuts")
    assert bound[2][0][1]["preferred_trigger"] == "CTRL+ALT+space"


def test_orders_reach_one_resident_of_this_user(resident, earful):
    resident.order("toggle").assert_one_error(1, "not running")
    earful("dictate", "-l", "de", "start").assert_one_error(2, "resident")
    assert "no key" in earful("dictate", "--key", "Ctrl+Nothing").err
    wrong = earful("dictate", "-m", TINY, "-l", "Klingon")
    assert (wrong.status, "klingon" in wrong.err) == (1, True)

    resident.start("-m", TINY)
    assert "running already" in earful("dictate").err
    socket = Path(os.environ["XDG_RUNTIME_DIR"], "earful-dictation")
    assert socket.stat().st_mode & 0o077 == 0
    assert not resident.microphone.is_open()
    resident("start")
    assert (resident("status"), resident.microphone.is_open()) == ("listening", True)
    resident("cancel")
    wait_until(lambda: not resident.microphone.is_open())
    resident("start")
    resident("stop")
    assert resident("last") == ""
    resident("start")
    resident("quit")
    assert resident.process.wait(60) == 0, resident.log.read_text()


def test_the_window_starts_dictation_and_keeps_its_settings(window, earful):
    sample = json.loads((FORMATS / "desktop-v1-dictation.json").read_text())
    window.configure(**sample)
    history = window.data / "dictations.txt"
    window.data.mkdir(parents=True)
    history.write_text("2026-01-01 10:00  Hello.\n")
    window.start()
    window.keys("ctrl+5")

    def press(name):
        window.find(name).queryAction().doAction(0)

    try:
        press("Dictate into other programs")
        wait_until(lambda: earful("dictate", "status").out == "idle\n")
        press("Dictate into other programs")
        wait_until(lambda: "not running" in earful("dictate", "status").err)
    finally:
        earful("dictate", "quit")
    press("Start dictation at login")
    entry = earful.folder / "config/autostart/earful-dictation.desktop"
    wait_until(entry.exists)
    assert output_of("desktop-file-validate", entry) == ""
    press("Start dictation at login")
    press("Delete the history")
    press("Keep a history of dictations")
    wait_until(lambda: window.stored().items() >= (sample | {"dictation_history": False}).items())
    wait_until(lambda: not entry.exists() and not history.exists())


def test_the_window_is_a_native_one_under_wayland(window):
    with headless_sway() as sway:
        window.earful.environment |= sway.variables
        program = Path(window.earful.command[0]).with_name("earful-desktop")
        with subprocess.Popen([program], env=window.earful.environment) as process:
            try:
                wait_until(sway.windows)
                assert [(w["app_id"], w["shell"]) for w in sway.windows()] == [
                    ("earful", "xdg_shell")
                ]
                Accessible(process).find("Live page")
            finally:
                process.terminate()
