"""What tests of several pages do."""

import json
from pathlib import Path

from program import (
    MODELS,
    SAMPLE,
    Program,
    ffmpeg,
    wait_until,
)
from window import Window

FORMATS = MODELS.parent / "formats"


def repeated(earful: Program, times: int) -> Path:
    path = earful.folder / "long.wav"
    ffmpeg("-stream_loop", str(times), "-i", SAMPLE, "-af", "apad=pad_dur=1", path)
    return path


def wait_for_files(folder: Path, pattern: str) -> list[Path]:
    wait_until(lambda: list(folder.glob(pattern)))
    return list(folder.glob(pattern))


def word_times(path: Path) -> list[tuple[float, float]]:
    segments = json.loads(path.read_text())["segments"]
    return [(word["start"], word["end"]) for segment in segments for word in segment["words"]]


def replace_word(window: Window, word: str, text: str) -> None:
    window.keys("ctrl+f")
    window.type(word)
    window.find("1 of 1")
    window.keys("Escape")
    window.type(text)
    wait_until(lambda: text in window.text("Transcript"))


def export(window: Window, menu: str, item: str, path: Path) -> None:
    window.click(menu)
    window.keys(item[0].lower())  # Qt tells screen readers of a menu only by events.
    window.answer_dialog("Export", path)
    window.find(f"Exported to .*{path.name}.*")
