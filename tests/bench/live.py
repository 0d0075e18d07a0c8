"""Wall-clock delays and WER through the virtual microphone, beside a LocalAgreement loop."""

import argparse
import statistics
import sys
from pathlib import Path

import soundfile
from corpus import EARFUL, SAMPLE_RATE, chapters, interview, output_of
from delays import Delays, committed_text, delays_of
from microphone import listen
from scoring import score
from speed import THREADS, convert_for_peers


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="whisper-base")
    parser.add_argument("--step", default="0.5", help="the least new audio for a pass of the peer")
    parser.add_argument("--peer-seconds", type=int, default=60, help="of each recording")
    parser.add_argument(
        "--seconds", type=int, help="only about so much of the chapters, and no peer"
    )
    arguments = parser.parse_args()
    options = ["-m", arguments.model, "-l", "en", "--threads", THREADS]
    peer = Path(__file__).with_name("agreement_peer.py")

    print("| Recording | Program | Draft | Commit | Final | WER % | `transcribe`'s WER % |")
    print("|---|---|---|---|---|---|---|")
    ours, theirs = Delays(), Delays()
    for clip in [chapters(arguments.seconds)] if arguments.seconds else [chapters(), interview()]:
        events = listen(clip.path, [EARFUL, "live", "-f", "jsonl", *options])
        texts = [committed_text(events), output_of(EARFUL, "transcribe", *options, clip.path)]
        errors = " | ".join(f"{score([clip.text], [text]).percent:.2f}" for text in texts)
        print(f"| {clip.path.stem} | Earful | {delays_of(events, clip).cells()} | {errors} |")

        if arguments.seconds:
            return

        weights = convert_for_peers(arguments.model) / "ct2"
        opening = clip.path.with_suffix(".opening.wav")
        soundfile.write(opening, clip.audio()[: arguments.peer_seconds * SAMPLE_RATE], SAMPLE_RATE)
        delays = delays_of(listen(opening, [sys.executable, peer, weights, arguments.step]), clip)
        print(
            f"| its first {arguments.peer_seconds} s | LocalAgreement | {delays.cells()} | | |",
            flush=True,
        )
        theirs.extend(delays)
        ours.extend(delays_of([e for e in events if e[0] < arguments.peer_seconds], clip))
    ratio = statistics.median(ours.commit) / statistics.median(theirs.commit)
    print(f"\nOn the same audio, Earful's median commit delay is {ratio:.2f} of LocalAgreement's.")


if __name__ == "__main__":
    main()
