"""Dictation with no options into a terminal: `delay` after the key's release, or `endurance`."""

import argparse
import csv
import os
import random
import signal
import statistics
import subprocess
import sys
import tempfile
import time
import wave
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "app"))

from dictating import (
    Resident,
    Sway,
    Terminal,
    headless_sway,
    keyboard_on_x11,
    private_microphone,
    terminal,
)
from program import SAMPLE, SHARED, Program, ffmpeg, wait_until, word_errors, words
from window import output_of, private_screen

TRIM = "silenceremove=start_periods=1:start_threshold=-35dB"


@contextmanager
def desktop(on_wayland: bool) -> Iterator[tuple[Resident, Terminal, Sway | None]]:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        stack.enter_context(private_screen(folder))
        earful = Program(folder)
        earful.environment = dict(os.environ)
        del earful.environment["QT_LINUX_ACCESSIBILITY_ALWAYS_ON"]
        sway = stack.enter_context(headless_sway()) if on_wayland else None
        earful.environment |= sway.variables if sway else {}
        resident = Resident(earful, stack.enter_context(private_microphone()))
        stack.callback(resident.end)
        yield resident, stack.enter_context(terminal(folder, sway)), sway


def sentences(folder: Path, count: int) -> Iterator[tuple[Path, str]]:
    """Of 9 to 11 s, from their first sound to their last, with their human transcripts."""
    for name in ("clean", "other"):
        source = SHARED / "data/speech" / name
        for row in csv.DictReader((source / "refs.tsv").read_text().splitlines(), delimiter="\t"):
            if not 120_000 < (source / row["file"]).stat().st_size < 260_000:
                continue
            path = folder / f"{row['file']}.wav"
            ffmpeg("-i", source / row["file"], "-af", f"{TRIM},areverse,{TRIM},areverse", path)
            with wave.open(str(path)) as audio:
                seconds = audio.getnframes() / audio.getframerate()
            if 9 <= seconds <= 11:
                yield path, row["text"]
                count -= 1
            if count == 0:
                return


def measure_delay(resident: Resident, typed: Terminal, sway: Sway | None, count: int) -> None:
    resident.start()
    delays, errors, file_errors, total, first_words = [], 0, 0, 0, 0
    for audio, reference in list(sentences(resident.earful.folder, count)):
        before = typed.text()
        resident("start") if sway else output_of("xdotool", "keydown", "ctrl+alt+space")
        resident.microphone.hear(audio)
        released = time.time()
        resident("stop") if sway else output_of("xdotool", "keyup", "--delay=0", "ctrl+alt+space")
        wait_until(lambda: resident("status") == "idle", 1)
        typed.wait_for(before + resident("last") + " ")
        delays.append(typed.path.stat().st_mtime - released)
        wanted, heard = words(reference), words(resident("last"))
        from_file = words(resident.earful("transcribe", audio, "--style", "clean").out)
        errors += word_errors(wanted, heard)
        file_errors += word_errors(wanted, from_file)
        total += len(wanted)
        if heard != from_file:
            print(f"typed: {' '.join(heard)}\nfile:  {' '.join(from_file)}")
        first_words += heard[0] in (wanted[0], from_file[0])
    print(
        f"{len(delays)} sentences: the last letter comes after {statistics.median(delays):.2f} s "
        f"({min(delays):.2f} to {max(delays):.2f}). {errors} of {total} words are wrong, against "
        f"{file_errors} from the files, and {first_words} first words are kept."
    )
    time.sleep(11)  # It then gives back any keys that it borrowed.
    ticks = resident.processor_ticks()
    time.sleep(10)
    print(f"Idle for 10 s, it used {resident.processor_ticks() - ticks} ticks of processor time.")


def check_endurance(resident: Resident, typed: Terminal, sway: Sway | None, count: int) -> None:
    audio = resident.earful.folder / "short.wav"
    ffmpeg("-ss", "0.7", "-t", "1.5", "-i", SAMPLE, audio)
    options = ("--hints", "short -> короткая")
    copy = sway.command("wl-copy") if sway else ("xclip", "-selection", "clipboard")
    paste = sway.command("wl-paste", "-n") if sway else (*copy, "-o")
    keyboard = keyboard_on_x11()
    resident.start(*options)
    subprocess.run(copy, input=b"mine", stdout=subprocess.DEVNULL, check=True)
    chance = random.Random(0)
    fates = (["typed"] * 15 + ["cancelled"] * 3 + ["unplugged", "killed"]) * (count // 20)
    chance.shuffle(fates)
    for fate in fates:
        before = typed.text()
        resident("start")
        resident.microphone.hear(audio)
        if fate == "cancelled":
            resident("cancel")
            typed.wait_for(before)
        elif fate == "killed":
            with resident.earful.start("dictate", "stop"):
                typed.wait_for_more(len(before))
                resident.end(signal.SIGKILL)
            time.sleep(1)  # A key that was left down would now be repeating.
            assert len(typed.text()) < len(before) + 40, typed.text()
            assert keyboard_on_x11()[1] == []
            resident.start(*options)
        else:
            if fate == "unplugged":
                resident.microphone.unplug()
            resident("stop")
            assert "короткая" in resident("last"), resident("last")
            typed.wait_for(before + resident("last") + " ")
            if fate == "unplugged":
                resident.microphone.plug_in()
        assert output_of(*paste) == "mine"
    assert resident.process
    status = Path(f"/proc/{resident.process.pid}/status").read_text()
    memory = next(line for line in status.splitlines() if line.startswith("VmHWM"))
    assert resident.end(signal.SIGTERM) == 0
    assert keyboard_on_x11() == keyboard
    print(f"{len(fates)} dictations left the keyboard and the clipboard as they were. {memory}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=("delay", "endurance"))
    parser.add_argument("--wayland", action="store_true", help="under sway, not Xvfb")
    parser.add_argument("--count", type=int)
    given = parser.parse_args()
    with desktop(given.wayland) as (resident, typed, sway):
        if given.part == "delay":
            measure_delay(resident, typed, sway, given.count or 11)
        else:
            check_endurance(resident, typed, sway, given.count or 100)


if __name__ == "__main__":
    main()
