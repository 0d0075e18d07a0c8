"""Word times against the Montreal Forced Aligner's, and what `redact` then silences."""

import argparse
import csv
import json
import re
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import soundfile
from corpus import DATA, EARFUL, SAMPLE_RATE, Clip, clips, joined, output_of


@dataclass(frozen=True)
class Timed:
    word: str
    start: float
    end: float

    def within(self, audio: Any) -> Any:
        return audio[round(self.start * SAMPLE_RATE) : round(self.end * SAMPLE_RATE)]


def whole_set(name: str) -> tuple[Clip, list[Timed]]:
    """Its utterances end to end, with the reference's words."""
    parts = sorted(clips(name), key=lambda clip: clip.path.name)
    ends = np.cumsum([soundfile.info(part.path).duration for part in parts])
    starts = dict(zip((part.path.name for part in parts), [0, *ends], strict=False))
    table = (DATA / "speech" / name / "word_times.tsv").read_text().splitlines()
    return joined(name, parts), [
        Timed(row["word"], *(starts[row["file"]] + float(row[key]) for key in ("start_s", "end_s")))
        for row in csv.DictReader(table, delimiter="\t")
    ]


def words_in(transcript: str) -> list[Timed]:
    return [
        Timed(re.sub(r"[^A-Z']", "", word["word"].upper()), word["start"], word["end"])
        for segment in json.loads(transcript)["segments"]
        for word in segment["words"]
    ]


def paired(references: list[Timed], words: list[Timed]) -> list[tuple[Timed, Timed]]:
    """Each with the nearest word of its spelling, within two seconds."""
    pairs = []
    for one in references:
        same = [word for word in words if word.word == one.word and abs(word.start - one.start) < 2]
        if same:
            pairs.append((one, min(same, key=lambda word: abs(word.start - one.start))))
    return pairs


def print_times(folder: Path) -> None:
    found: dict[str, list[tuple[Timed, Timed]]] = {"transcribe": [], "align": []}
    for name in ("clean", "other", "chapters"):
        clip, references = whole_set(name)
        (folder / "script.txt").write_text(clip.text)
        for command, more in (("transcribe", []), ("align", [folder / "script.txt"])):
            transcript = output_of(EARFUL, command, clip.path, *more, "-f", "json")
            (folder / f"{name}.{command}.json").write_text(transcript)
            found[command] += paired(references, words_in(transcript))
    print("| Command | Words | Starts: median | 90th percentile | Ends: median | 90th |")
    print("|---|---|---|---|---|---|")
    for command, pairs in found.items():
        errors = np.abs([(a.start - b.start, a.end - b.end) for a, b in pairs])
        cells = (f"{1000 * value:.0f}" for value in np.percentile(errors, [50, 90], axis=0).T.flat)
        print(f"| {command} | {len(pairs)} | {' | '.join(cells)} |", flush=True)


def print_redaction(folder: Path) -> None:
    """The terms are every third word of the reference, so that most have innocent neighbours."""
    clip, references = whole_set("chapters")
    transcript = folder / "chapters.transcribe.json"
    words = words_in(transcript.read_text())
    terms = set(sorted({one.word for one in references})[::3])
    secrets = [one for one, _ in paired(references, words) if one.word in terms]
    innocent = [
        word
        for word in words
        if word.word.removesuffix("S") not in terms and word.word not in terms
    ]
    print("\n| Margin | Words | Silent whole | Most left, ms | Other words lost |")
    print("|---|---|---|---|---|")
    for margin in ([], ["--margin", "0.35"]):
        out = folder / f"share{len(margin)}"
        command: list[str | Path] = [EARFUL, "redact", transcript, "--terms", ",".join(terms)]
        subprocess.run(
            [*command, "--audio", clip.path, "-o", out, *margin], capture_output=True, check=True
        )
        path = next(out.glob("*.wav"))
        audio = soundfile.read(path, dtype="int16")[0]
        left = [1000 * np.count_nonzero(one.within(audio)) / SAMPLE_RATE for one in secrets]
        lost = sum(
            np.mean(word.within(audio) == 0) >= 0.5 for word in innocent if word.end > word.start
        )
        name = margin[-1] if margin else "default"
        whole = sum(one == 0 for one in left)
        print(f"| {name} | {len(secrets)} | {whole} | {max(left):.0f} | {lost} |")


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    with tempfile.TemporaryDirectory() as folder:
        print_times(Path(folder))
        print_redaction(Path(folder))


if __name__ == "__main__":
    main()
