"""Wall-clock delays and WER through the virtual microphone, idle or with a core taken.

With --peer, a LocalAgreement loop over faster-whisper hears the opening of each recording too.
"""

import argparse
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

import soundfile
from corpus import EARFUL, SAMPLE_RATE, Clip, chapters, interview, other_interviews, output_of
from delays import HEADINGS, committed_text, delays_of
from microphone import listen
from peer_weights import convert_for_peers
from scoring import score
from speed_engines import DEFAULT_MODEL, THREADS, options_for
from speed_jobs import RECORDINGS
from timing import keep_to_cores


@contextmanager
def core_taken() -> Iterator[None]:
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as busy:
        try:
            yield
        finally:
            busy.kill()


def print_ours(clip: Clip, model: str, busy: bool) -> None:
    options = options_for(model)
    whole = output_of(EARFUL, "transcribe", *options, clip.path)  # This also packs the weights.
    with core_taken() if busy else nullcontext():
        events = listen(clip.path, [EARFUL, "live", "-f", "jsonl", *options])
    errors = (
        f"{score([clip.text], [text]).percent:.2f}" for text in (committed_text(events), whole)
    )
    name = "Earful, a core taken" if busy else "Earful"
    cells = " | ".join([clip.path.stem, name, delays_of(events, clip).cells(), *errors])
    ends, gaps = (sum(event["type"] == kind for _, event in events) for kind in ("end", "gap"))
    print(f"| {cells} | {ends} | {gaps} |", flush=True)


def print_peer(clip: Clip, model: str, seconds: int, step: str) -> None:
    opening = clip.path.with_suffix(".opening.wav")
    soundfile.write(opening, clip.audio()[: seconds * SAMPLE_RATE], SAMPLE_RATE)
    peer = Path(__file__).with_name("agreement_peer.py")
    events = listen(opening, [sys.executable, peer, convert_for_peers(model) / "ct2", step])
    print(f"| its first {seconds} s | LocalAgreement | {delays_of(events, clip).cells()} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--model", default=DEFAULT_MODEL)
    add("--recordings", nargs="+", choices=[*RECORDINGS, "others"], default=RECORDINGS)
    add("--seconds", type=int, help="shortens the chapters")
    add("--busy", action="store_true", help="another process takes a core")
    add("--peer", type=int, metavar="SECONDS", help="for a Whisper model")
    add("--step", default="0.5", help="the least new audio for a pass of the peer")
    arguments = parser.parse_args()
    keep_to_cores(int(THREADS))

    print(f"| Recording | Program | {HEADINGS} | WER % | `transcribe`'s WER % | Ends | Gaps |")
    print("|---" * 10 + "|")
    sets = {
        "chapters": lambda: [chapters(arguments.seconds)],
        "interview": lambda: [interview()],
        "others": other_interviews,
    }
    for clip in (clip for name in arguments.recordings for clip in sets[name]()):
        print_ours(clip, arguments.model, arguments.busy)
        if arguments.peer:
            print_peer(clip, arguments.model, arguments.peer, arguments.step)


if __name__ == "__main__":
    main()
