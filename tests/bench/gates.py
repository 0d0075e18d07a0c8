"""What the built-in gate costs a recogniser, beside FireRedVAD."""

import argparse

from batch import transcripts
from corpus import DATA, Clip, chapters, clips, joined
from scoring import difference, score

GATES = ("firered", "builtin")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="parakeet-tdt-0.6b-v3")
    model = parser.parse_args().model
    sets = {
        "chapters": [chapters()],
        "long": [joined(clip.path.stem, [clip]) for clip in clips("long")],
        "without speech": [
            Clip(path, "", "") for path in sorted((DATA / "nonspeech").glob("*.flac"))
        ],
    }
    print(f"| Set | {' | '.join(GATES)} | Difference |\n|---|---|---|---|")
    for name, test_set in sets.items():
        truth = [clip.text for clip in test_set]
        texts = [
            [one["text"] for one in transcripts(test_set, "-l", "en", "--vad", gate, model=model)]
            for gate in GATES
        ]
        if any(truth):
            theirs, ours = (score(truth, own) for own in texts)
            cells = [f"{theirs.percent:.2f}", f"{ours.percent:.2f}", str(difference(ours, theirs))]
        else:
            cells = [*(f"{sum(map(bool, own))} of {len(own)} give words" for own in texts), ""]
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
