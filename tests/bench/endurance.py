"""Memory and time on ten minutes and on ten hours, and a batch that is killed twenty times."""

import argparse
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import soundfile
from corpus import DATA, EARFUL, chapters, output_of
from speed import Engine, measure

KILLS = 20


def measure_lengths(model: str, folder: Path, hours: float) -> None:
    engine = Engine("Earful", [EARFUL, "transcribe", "-m", model, "-l", "en", "-f", "json"])
    print("| Audio | x real time | Peak MB | Transcript MB |")
    print("|---|---|---|---|")
    for seconds in (600, 3600 * hours):
        path = folder / "looped.wav"
        loop = ("-stream_loop", "-1", "-i", chapters().path, "-t", str(seconds), "-c", "copy")
        output_of("ffmpeg", "-nostdin", "-v", "error", "-y", *loop, path)
        run = measure(engine, path)
        duration = soundfile.info(path).duration
        print(
            f"| {duration / 60:.0f} min | {duration / run.seconds:.1f} | {run.megabytes:.0f} "
            f"| {len(run.text) / 1e6:.1f} |",
            flush=True,
        )


def outputs_in(folder: Path) -> dict[Path, bytes]:
    files = (path for path in folder.rglob("*") if path.is_file() and ".earful" not in path.parts)
    return {path.relative_to(folder): path.read_bytes() for path in files}


def kill_repeatedly(model: str, folder: Path) -> None:
    inputs = [DATA / "speech/long/interview-RES0198.mp3", DATA / "speech/multilingual"]
    command: list[str | Path] = [EARFUL, "transcribe", *inputs, "-m", model, "-f", "json,srt", "-o"]
    began = time.monotonic()
    subprocess.run([*command, folder / "whole"], check=True, stderr=subprocess.DEVNULL)
    taken, moments = time.monotonic() - began, random.Random(0)

    kills = batches = 0
    while kills < KILLS:
        batches += 1
        out = folder / f"broken-{batches}"
        while True:
            try:
                limit = moments.uniform(0, taken / 2)
                subprocess.run(
                    [*command, out], check=True, timeout=limit, stderr=subprocess.DEVNULL
                )
                break
            except subprocess.TimeoutExpired:  # It has had SIGKILL.
                kills += 1
        if outputs_in(out) != outputs_in(folder / "whole"):
            sys.exit(f"The outputs differ after {kills} kills.")
    print(f"\n{kills} kills over {batches} batches ended in the outputs of an unbroken run.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="whisper-base")
    parser.add_argument("--hours", type=float, default=10)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        measure_lengths(arguments.model, Path(folder), arguments.hours)
        kill_repeatedly(arguments.model, Path(folder))


if __name__ == "__main__":
    main()
