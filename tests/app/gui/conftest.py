"""A private screen, a window on it, and a transcript to open."""

import json
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest
from program import (
    SAMPLE,
    SAMPLE_WORDS,
    TINY,
    Program,
)
from window import Window, private_screen

from gui.steps import FORMATS


@pytest.fixture(scope="package", autouse=True)
def screen() -> Iterator[None]:
    """One for all, since a process can join only one accessibility bus."""
    with tempfile.TemporaryDirectory() as folder, private_screen(Path(folder)):
        yield


@pytest.fixture
def window(earful: Program, shared: Path) -> Iterator[Window]:
    earful.environment["EARFUL_MODEL_PATH"] = str(shared / "models")
    earful.environment["XDG_CACHE_HOME"] = str(earful.folder / "cache")
    earful.environment["ASAN_OPTIONS"] = "detect_leaks=0"  # Qt and fontconfig keep what they load.
    made = Window(earful)
    made.configure(model=str(TINY), language="en", speakers=False)
    yield made
    made.kill()


@pytest.fixture
def real_model(window: Window, base: tuple[str, str]) -> None:
    del window.earful.environment["XDG_CACHE_HOME"]  # The published model is in the user's own.
    window.configure(model=base[1])


@pytest.fixture
def talk(earful: Program) -> Path:
    """A transcript of the sample, with even word times and one uncertain word."""
    shutil.copy(SAMPLE, earful.folder)
    transcript = json.loads((FORMATS / "transcript-v1.json").read_text())
    timed: list[dict[str, Any]] = [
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
        "text": " ".join(SAMPLE_WORDS),
        "segments": segments,
        "gaps": [],
        "timing": "word",
    }
    path = earful.folder / "talk.json"
    path.write_text(json.dumps(transcript))
    return path
