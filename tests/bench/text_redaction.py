"""How many aligned words `earful redact --terms` silences whole, and how much else it silences."""

import argparse
import csv
import json
import re
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import soundfile
from corpus import DATA, EARFUL, SAMPLE_RATE
from text_corpus import SPEECH_MODEL, transcribed


def aligned_words() -> dict[Path, list[dict[str, str]]]:
    words: dict[Path, list[dict[str, str]]] = {}
    for table in sorted((DATA / "speech").glob("*/word_times.tsv")):
        for row in csv.DictReader(table.read_text().splitlines(), delimiter="\t"):
            words.setdefault(table.with_name(row["file"]), []).append(row)
    return words


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default=SPEECH_MODEL)
    model = parser.parse_args().model
    words = aligned_words()
    transcripts = dict(zip(words, transcribed(list(words), model), strict=True))
    print(
        "| Margin | Recognised | Silenced whole | Seconds silenced for each second of them |\n"
        "|---|---|---|---|"
    )
    for margin in ([], ["--margin", "0.15"]):
        recognised = whole = spoken = silent = 0
        for recording, rows in words.items():
            heard = re.findall(
                r"[A-Z']+", json.loads(transcripts[recording].read_text())["text"].upper()
            )
            terms = ",".join(row["word"] for row in rows)
            with tempfile.TemporaryDirectory() as folder:
                command: list[str | Path] = [
                    EARFUL,
                    "redact",
                    transcripts[recording],
                    "--terms",
                    terms,
                    "--audio",
                    recording,
                    "--no-listening",
                    "-o",
                    folder,
                    *margin,
                ]
                subprocess.run(command, capture_output=True, check=True)
                audio = soundfile.read(next(Path(folder).glob("*.wav")), dtype="int16")[0]
            silent += int(np.count_nonzero(audio != soundfile.read(recording, dtype="int16")[0]))
            for row in (row for row in rows if row["word"] in heard):
                own = audio[
                    round(float(row["start_s"]) * SAMPLE_RATE) : round(
                        float(row["end_s"]) * SAMPLE_RATE
                    )
                ]
                recognised += 1
                whole += not own.any()
                spoken += len(own)
        print(
            f"| {margin[-1] if margin else 'default'} | {recognised} | "
            f"{whole} ({100 * whole / recognised:.1f}%) | {silent / spoken:.2f} |"
        )


if __name__ == "__main__":
    main()
