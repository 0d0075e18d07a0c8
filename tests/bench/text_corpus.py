"""Transcripts and questions for the text benchmarks. The questions are model-labelled."""

import csv
import json
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from corpus import DATA, EARFUL, WORK, Clip, output_of

SPEECH_MODEL = "parakeet-tdt-0.6b-v3"


@dataclass(frozen=True)
class Question:
    interview: str
    text: str
    keys: list[str]  # A right answer holds one. There are none if the interview has no answer.

    @property
    def recording(self) -> Path:
        return DATA / "speech" / "long" / f"interview-{self.interview}.mp3"

    def is_answered_by(self, answer: str) -> bool:
        return any(key in answer.lower() for key in self.keys)


def questions() -> list[Question]:
    with Path(__file__).with_name("questions.tsv").open(encoding="utf-8") as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    return [
        Question(r["interview"], r["question"], [k for k in (r["answers"] or "").split("|") if k])
        for r in rows
    ]


def transcribed(recordings: list[Path], model: str = SPEECH_MODEL) -> list[Path]:
    folder = WORK / "transcripts" / model
    wanted = [folder / f"{path.stem}.json" for path in recordings]
    if missing := [
        path for path, json_path in zip(recordings, wanted, strict=True) if not json_path.exists()
    ]:
        output_of(
            EARFUL, "transcribe", *missing, "-m", model, "-l", "en", "-f", "json", "-o", folder
        )
    return wanted


def as_text_file(clip: Clip) -> Path:
    path = WORK / "transcripts" / f"{clip.path.stem}.txt"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(clip.text, encoding="utf-8")
    return path


def json_from(*command: str | Path, given: str = "") -> Any:
    return json.loads(
        subprocess.run(command, input=given, stdout=subprocess.PIPE, text=True, check=True).stdout
    )
