"""Lag and memory over half an hour of speech, and the cost of listening to a quiet room."""

import argparse
import os
import threading
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soundfile
from corpus import EARFUL, SAMPLE_RATE, WORK, clips
from delays import TimedEvent, spread_of
from microphone import listen

PERIODS = 6
QUIET_SECONDS = 60
ROOM_DECIBELS = -55


@dataclass(frozen=True)
class Usage:
    cpu_seconds: float
    megabytes: float


def listen_and_watch(name: str, audio: np.ndarray) -> tuple[list[TimedEvent], list[Usage]]:
    """Also gives the program's usage, once a second."""
    path = WORK / "audio" / f"{name}.wav"
    path.parent.mkdir(parents=True, exist_ok=True)
    soundfile.write(path, audio, SAMPLE_RATE)
    usage: list[Usage] = []

    def watch(process: int) -> None:
        began = time.monotonic()
        while len(usage) < len(audio) // SAMPLE_RATE:
            fields = Path(f"/proc/{process}/stat").read_text().split()
            ticks, pages = int(fields[13]) + int(fields[14]), int(fields[23])
            usage.append(
                Usage(ticks / os.sysconf("SC_CLK_TCK"), pages * os.sysconf("SC_PAGE_SIZE") / 1e6)
            )
            time.sleep(max(0, began + len(usage) - time.monotonic()))

    events = listen(
        path,
        [EARFUL, "live", "-f", "jsonl", "--threads", "2"],
        lambda process: threading.Thread(target=watch, args=(process,)).start(),
    )
    return events, usage


def cores(usage: list[Usage]) -> float:
    return (usage[-1].cpu_seconds - usage[0].cpu_seconds) / (len(usage) - 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=int, default=30, choices=range(1, 34), metavar="1..33")
    seconds = 60 * parser.parse_args().minutes

    hiss = np.random.default_rng(0).normal(
        0, 10 ** (ROOM_DECIBELS / 20), QUIET_SECONDS * SAMPLE_RATE
    )
    events, usage = listen_and_watch("room", hiss)
    print(f"A quiet room: {cores(usage[5:]):.1%} of a core, and {len(events) - 1} events.\n")

    speech = np.concatenate([clip.audio() for clip in clips("long")])
    events, usage = listen_and_watch("soak", speech[: seconds * SAMPLE_RATE])
    print("| Minutes | Commit delay | Largest resident MB | Cores | Gaps |")
    print("|---|---|---|---|---|")
    period = seconds // PERIODS
    for start in range(0, seconds, period):
        own = [(at, event) for at, event in events if start <= at < start + period]
        delays = [at - word["end"] for at, event in own for word in event.get("words", [])]
        used = usage[start : start + period]
        print(
            f"| {start / 60:g} to {(start + period) / 60:g} | {spread_of(delays)} "
            f"| {max(one.megabytes for one in used):.0f} | {cores(used):.2f} "
            f"| {sum(event['type'] == 'gap' for _, event in own)} |"
        )


if __name__ == "__main__":
    main()
