"""Eight file jobs and two live streams on one engine, and live delay beside a long job."""

import argparse
import json

import numpy as np
from corpus import EARFUL, chapters, clips, interview, output_of


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="", help="none for the default")
    parser.add_argument("--seconds", type=int, default=40, help="of live speech")
    arguments = parser.parse_args()
    program = EARFUL.with_name("earful-crowd")

    files = [clip.path for clip in clips("clean")[:10]]
    same = json.loads(output_of(program, "same", arguments.model, "", *files))
    equal = sum(a == b for a, b in zip(same["alone"], same["together"], strict=True))
    print(f"{equal} of 10 results are as they are alone.")
    print("Peak memory: {} MB alone, and {} MB together.".format(*same["megabytes"]))

    speech = chapters(arguments.seconds).path
    delays = json.loads(output_of(program, "delay", arguments.model, "", speech, interview().path))
    for name in ("alone", "beside"):
        median, high = np.percentile(delays[name], [50, 95])
        print(f"Commit delay {name}: {median:.2f} / {high:.2f} s")
    print(f"Meanwhile the job did {delays['done']:.0f} s of its audio.")


if __name__ == "__main__":
    main()
