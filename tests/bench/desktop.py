"""The window's live delays beside the command line's, and its pace with a three-hour transcript."""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from corpus import EARFUL, chapters, output_of
from delays import HEADINGS, Delays, delays_of
from microphone import listen

WINDOW = EARFUL.with_name("earful-window")
HOURS = 3


def compare_delays(model: str, seconds: int, rounds: int) -> None:
    clip = chapters(seconds)
    commands: dict[str, list[str | Path]] = {
        "Command line": [EARFUL, "live", "-f", "jsonl", "-m", model, "-l", "en"],
        "Window": [WINDOW, "live"],
    }
    delays = {name: Delays() for name in commands}
    for _ in range(rounds):
        for name, command in commands.items():
            delays[name].extend(delays_of(listen(clip.path, command), clip))
    print(f"| Program | {HEADINGS} |\n|---|---|---|---|---|")
    for name, found in delays.items():
        print(f"| {name} | {found.cells()} |")
    plain, window = (vars(found) for found in delays.values())
    ratios = (statistics.median(window[kind]) / statistics.median(plain[kind]) for kind in plain)
    print(f"| Ratio of medians | {' | '.join(f'{ratio:.2f}' for ratio in ratios)} |\n", flush=True)


def long_transcript(folder: Path, model: str) -> Path:
    """A real transcript and its audio, repeated."""
    clip = chapters()
    transcript = json.loads(output_of(EARFUL, "transcribe", "-m", model, "-f", "json", clip.path))
    length, once = transcript["duration"], json.dumps(transcript["segments"])
    copies = int(HOURS * 3600 / length) + 1
    audio = folder / "long.wav"
    output_of("ffmpeg", "-v", "error", "-stream_loop", str(copies - 1), "-i", clip.path, audio)
    transcript |= {"source": str(audio), "duration": copies * length, "segments": []}
    for copy in range(copies):
        for segment in json.loads(once):
            for timed in (segment, *segment["words"]):
                timed["start"] += copy * length
                timed["end"] += copy * length
            transcript["segments"].append(segment)
    (folder / "long.json").write_text(json.dumps(transcript))
    return folder / "long.json"


def main() -> None:
    if "EARFUL_ON_XVFB" not in os.environ:
        screen = ["xvfb-run", "-a", "-s", "-screen 0 1600x1000x24"]
        os.execvp("env", ["env", "EARFUL_ON_XVFB=1", *screen, sys.executable, *sys.argv])
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="whisper-base")
    parser.add_argument("--seconds", type=int, default=100, help="about so much of the chapters")
    parser.add_argument("--rounds", type=int, default=2, help="of each program, in turn")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ.update(XDG_CONFIG_HOME=name, XDG_DATA_HOME=name, QT_QPA_PLATFORM="xcb")
        settings = {"version": 1, "model": arguments.model, "language": "en", "folder": name}
        (folder / "earful").mkdir()
        (folder / "earful" / "desktop.json").write_text(json.dumps(settings))
        if arguments.rounds > 0:
            compare_delays(arguments.model, arguments.seconds, arguments.rounds)
        transcript = long_transcript(folder, arguments.model)
        print("| With three hours open | Median ms | Longest ms |\n|---|---|---|", flush=True)
        subprocess.run([WINDOW, "review", transcript], check=True)


if __name__ == "__main__":
    main()
