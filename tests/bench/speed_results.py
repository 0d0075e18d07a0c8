"""Keeps the speed benchmark's results in .references/speed-MODEL.json, and tabulates them."""

import json
import time
from dataclasses import asdict, dataclass
from statistics import median

from corpus import WORK

THIS_RUN = time.strftime("%F %T")
EARFUL_ROW = "Earful int8"
JOB_ORDER = ["chapters", "interview", "clips", "start"]
# A WER is comparable up to Earful's plus the larger of these points and this share of it.
WER_POINTS, WER_SHARE = 1.0, 0.2


@dataclass(frozen=True)
class Row:
    program: str
    audio_seconds: float
    seconds: list[float]  # Of each round.
    wer: float | None  # An encoder alone has none.
    megabytes: float
    run: str = THIS_RUN

    @property
    def speed(self) -> float:
        return self.audio_seconds / median(self.seconds)


Rows = dict[str, Row]  # By the engine's name.


def load(model: str) -> dict[str, Rows]:
    path = WORK / f"speed-{model}.json"
    jobs = json.loads(path.read_text()) if path.exists() else {}
    return {job: {name: Row(**row) for name, row in rows.items()} for job, rows in jobs.items()}


def save(model: str, job: str, rows: Rows) -> Rows:
    """Returns the job's rows, with those that earlier runs of other engines had on this audio."""
    jobs = load(model)
    lengths = {row.audio_seconds for row in rows.values()}
    kept = {name: row for name, row in jobs.get(job, {}).items() if row.audio_seconds in lengths}
    jobs[job] = kept | rows
    plain = {key: {name: asdict(row) for name, row in own.items()} for key, own in jobs.items()}
    (WORK / f"speed-{model}.json").write_text(json.dumps(plain, indent=2) + "\n")
    return jobs[job]


def is_comparable(job: str, row: Row, ours: Row) -> bool:
    # One clip is too few words for a WER, so the clips job vouches for the start job's settings.
    if job == "start" or row.wer is None or ours.wer is None:
        return True
    return row.wer <= ours.wer + max(WER_POINTS, WER_SHARE * ours.wer)


def print_table(rows: Rows) -> None:
    ours = rows.get(EARFUL_ROW)
    print("| Engine | Seconds | x real time (range) | Time against Earful's | WER % | Peak MB |")
    print("|---|---|---|---|---|---|")
    for name, row in rows.items():
        slowest, fastest = (row.audio_seconds / pick(row.seconds) for pick in (max, min))
        against = f"{ours.speed / row.speed:.2f}" if ours else ""
        wer = "" if row.wer is None else f"{row.wer:.2f}"
        print(
            f"| {name} | {median(row.seconds):.2f} "
            f"| {row.speed:.1f} ({slowest:.1f} to {fastest:.1f}) "
            f"| {against} | {wer} | {row.megabytes:.0f} |",
            flush=True,
        )


def print_summary(model: str) -> None:
    """Each peer's fastest row at a comparable WER, and Earful's speed over the best of those."""
    jobs = load(model)
    programs = list(dict.fromkeys(row.program for rows in jobs.values() for row in rows.values()))
    print(f"| Job | {' | '.join(programs)} | Ratio |")
    print("|---" * (len(programs) + 2) + "|")
    notes = []
    for job in (job for job in JOB_ORDER if EARFUL_ROW in jobs.get(job, {})):
        ours = jobs[job][EARFUL_ROW]
        best: dict[str, float] = {}
        for name, row in jobs[job].items():
            if row.program == ours.program:
                continue
            if row.run != ours.run:
                notes.append(f"For {job}, {name} ran at {row.run}, and Earful at {ours.run}.")
            if is_comparable(job, row, ours):
                best[row.program] = max(row.speed, best.get(row.program, 0))
            else:
                notes.append(
                    f"Left out of {job}: {name}, {row.speed:.1f}x, "
                    f"for a WER of {row.wer:.2f} against {ours.wer:.2f}."
                )
        ratio = f"{ours.speed / max(best.values()):.2f}" if best else ""
        best[ours.program] = ours.speed
        cells = (f"{best[program]:.1f}" if program in best else "" for program in programs)
        print(f"| {job} | {' | '.join(cells)} | {ratio} |")
    print("", *notes, sep="\n")
