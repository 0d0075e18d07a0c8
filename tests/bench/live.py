"""Wall-clock delays and WER through the virtual microphone, beside a LocalAgreement loop."""

import argparse
import statistics
import sys
from pathlib import Path

from corpus import EARFUL, chapters, interview, output_of
from delays import Delays, committed_text, delays_of
from microphone import listen
from scoring import score
from speed import THREADS, convert_for_peers


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="whisper-base")
    parser.add_argument("--step", default="0.5", help="the least new audio for a pass of the peer")
    arguments = parser.parse_args()
    options = ["-m", arguments.model, "-l", "en", "--threads", THREADS]
    peer = Path(__file__).with_name("agreement_peer.py")
    weights = convert_for_peers(arguments.model) / "ct2"
    commands: dict[str, list[str | Path]] = {
        "Earful": [EARFUL, "live", "-f", "jsonl", *options],
        "LocalAgreement": [sys.executable, peer, weights, arguments.step],
    }

    print("| Recording | Program | Draft | Commit | Final | WER % |")
    print("|---|---|---|---|---|---|")
    pooled = {name: Delays() for name in commands}
    for clip in (chapters(), interview()):
        offline = score([clip.text], [output_of(EARFUL, "transcribe", *options, clip.path)])
        print(f"| {clip.path.stem} | `transcribe` | | | | {offline.percent:.2f} |")
        for name, command in commands.items():
            events = listen(clip.path, command)
            delays = delays_of(events, clip)
            pooled[name].extend(delays)
            errors = score([clip.text], [committed_text(events)]).percent
            print(f"| {clip.path.stem} | {name} | {delays.cells()} | {errors:.2f} |", flush=True)
    ours, theirs = (statistics.median(delays.commit) for delays in pooled.values())
    print(f"\nEarful's median commit delay is {ours / theirs:.2f} of LocalAgreement's.")


if __name__ == "__main__":
    main()
