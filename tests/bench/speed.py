"""Earful beside its peers on Parakeet or Whisper: whole processes, greedy, runs alternating."""

import argparse
from collections import defaultdict

from peer_weights import convert_for_peers
from scoring import score
from speed_engines import BEST, DEFAULT_MODEL, THREADS, Contestant, contestants
from speed_jobs import RECORDINGS, Job, clips_job, long_job, start_job
from speed_results import Row, Rows, print_summary, print_table, save
from timing import Engine, Run, keep_to_cores, measure

__all__ = ["THREADS", "Engine", "convert_for_peers", "measure"]  # For the other benchmarks.


def compare(field: list[Contestant], job: Job, rounds: int) -> Rows:
    runs: dict[str, list[Run]] = defaultdict(list)
    texts: dict[str, list[str]] = {}
    for _ in range(rounds):
        for contestant in field:
            run, texts[contestant.name] = contestant.run(job)
            runs[contestant.name].append(run)
    truths = [part.text for part in job.parts]
    return {
        one.name: Row(
            one.program,
            job.seconds,
            [run.seconds for run in runs[one.name]],
            score(truths, texts[one.name]).percent if texts[one.name] else None,
            max(run.megabytes for run in runs[one.name]),
        )
        for one in field
    }


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--model", default=DEFAULT_MODEL)
    add("--jobs", nargs="*", choices=BEST, default=list(BEST), help="none prints only the summary")
    add("--recordings", nargs="+", choices=RECORDINGS, default=RECORDINGS, help="for long")
    add("--seconds", type=int, help="shortens the chapters")
    add("--clips", type=int, default=160, help="how many")
    add("--rounds", type=int, default=3)
    add("--engines", nargs="+", default=[""], help="only those with one of these in their name")
    add("--f32", action="store_true", help="adds Earful in f32, the yardstick for WER")
    add("--also", nargs="+", default=[], help="more peers, such as 'batched ct2 batch=16'")
    return parser.parse_args()


def jobs(kind: str, arguments: argparse.Namespace) -> list[Job]:
    if kind == "long":
        return [long_job(recording, arguments.seconds) for recording in arguments.recordings]
    return [clips_job(arguments.clips) if kind == "clips" else start_job()]


def main() -> None:
    arguments = parse_arguments()
    keep_to_cores(int(THREADS))
    for kind in arguments.jobs:
        field = [
            contestant
            for contestant in contestants(arguments.model, kind, arguments.f32, arguments.also)
            if any(part.lower() in contestant.name.lower() for part in arguments.engines)
        ]
        if not field:
            continue
        # Unmeasured, so that weights are converted and read, and caches exist.
        warm_up = start_job()
        for contestant in field:
            contestant.run(warm_up)
        for job in jobs(kind, arguments):
            rows = save(arguments.model, job.name, compare(field, job, arguments.rounds))
            print(f"\n{arguments.model}, {job.name}, {job.seconds:.0f} s\n")
            print_table(rows)
    print()
    print_summary(arguments.model)


if __name__ == "__main__":
    main()
