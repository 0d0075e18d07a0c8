"""Live policies on a simulated clock, on other recordings than those of live.py."""

import argparse
import json

import soundfile
from corpus import EARFUL, ROOT, Clip, clips, joined, output_of
from delays import Delays, committed_text, delays_of
from scoring import score

VARIANTS = {
    "As shipped": "",
    "Agreement alone (LocalAgreement)": "margin=0",
    "Distance from the audio's end alone (as AlignAtt)": "overdue=1200",
    "Final passes on the full window": "quick_finals=0",
    "The last draft is not verified": "verifies_drafts=0",
    "The final pass waits for the closing pause": "tail=600",
}


def recordings() -> list[Clip]:
    talk = [clip for clip in clips("long") if clip.path.stem.startswith(("earnings", "phone"))]
    return [joined("reading", clips("clean")[40:70]), joined("calls", talk)]


def compare(name: str, model: str, settings: list[str], test_set: list[Clip]) -> None:
    delays, texts, busy = Delays(), [], 0.0
    for clip in test_set:
        output = output_of(ROOT / "build" / "earful-simulate", model, clip.path, *settings)
        *lines, seconds = output.splitlines()
        events = [(float(at), json.loads(event)) for at, event in (x.split(" ", 1) for x in lines)]
        delays.extend(delays_of(events, clip))
        texts.append(committed_text(events))
        busy += float(seconds)
    share = busy / sum(soundfile.info(clip.path).duration for clip in test_set)
    errors = score([clip.text for clip in test_set], texts).percent
    print(f"| {name} | {delays.cells()} | {errors:.1f} | {share:.0%} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="whisper-base")
    parser.add_argument("variants", nargs="*", help="such as 'margin=800 tail=300'")
    arguments = parser.parse_args()
    test_set = recordings()
    texts = [
        output_of(EARFUL, "transcribe", "-m", arguments.model, "-l", "en", clip.path)
        for clip in test_set
    ]
    print("| Policy | Draft | Commit | Final | WER % | Busy |")
    print("|---|---|---|---|---|---|")
    print(f"| `transcribe` | | | | {score([c.text for c in test_set], texts).percent:.1f} | |")
    for name, settings in ({v: v for v in arguments.variants} or VARIANTS).items():
        compare(name, arguments.model, settings.split(), test_set)


if __name__ == "__main__":
    main()
