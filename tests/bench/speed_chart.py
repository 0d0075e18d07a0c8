"""Draws docs/speed.svg from the summary table under "Whisper's speed" in docs/benchmarks.md."""

import sys
from html import escape
from itertools import takewhile
from pathlib import Path

DOCS = Path(__file__).resolve().parents[2] / "docs"
HEADING = "## Whisper's speed"
PROGRAMS = ["Earful", "faster-whisper", "whisper.cpp", "sherpa-onnx", "OpenVINO"]
COLUMNS = ["Model", "Job", *PROGRAMS, "Ratio"]

# Mid-tones, since the page behind may be white or near black.
INK, OURS, THEIRS = "#768390", "#2f81f7", "#9aa5b1"
LABELS, PANEL, LONGEST_BAR, LINE = 104, 184, 132, 18  # Pixels.
BAND = LINE * (len(PROGRAMS) + 2)

Record = dict[str, str]


def cells(line: str) -> list[str]:
    return [cell.strip(" *`") for cell in line.strip().removeprefix("|").split("|")[:-1]]


def read_table(page: str) -> list[Record]:
    lines = page.partition(f"{HEADING}\n")[2].partition("\n## ")[0].splitlines()
    for index, line in enumerate(lines):
        if cells(line) == COLUMNS:
            body = takewhile(lambda row: row.startswith("|"), lines[index + 2 :])
            return [dict(zip(COLUMNS, cells(row), strict=True)) for row in body]
    sys.exit(f"No table under '{HEADING}' has the columns {', '.join(COLUMNS)}.")


def text(x: float, y: float, words: str, attributes: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {attributes}>{escape(words)}</text>'


def panel(record: Record, left: int, top: int) -> list[str]:
    """One job's bars, on a scale of their own."""
    speeds = {program: float(record[program]) for program in PROGRAMS if record[program]}
    shapes = [text(left, top, f"{record['Model']}, {record['Job']}", 'font-weight="600"')]
    for program, speed in speeds.items():
        y = top + LINE * (1 + PROGRAMS.index(program))
        width = LONGEST_BAR * speed / max(speeds.values())
        colour = OURS if program == PROGRAMS[0] else THEIRS
        shapes += [
            f'<rect x="{left}" y="{y - 10}" width="{width:.1f}" height="12" fill="{colour}"/>',
            text(left + width + 5, y, record[program]),
        ]
    return shapes


def chart(records: list[Record]) -> str:
    """A band for each model, and a column for each job."""
    models, jobs = (list(dict.fromkeys(r[key] for r in records)) for key in ("Model", "Job"))
    shapes = []
    for band in range(len(models)):
        for line, program in enumerate(PROGRAMS, start=2):
            shapes.append(text(LABELS - 8, BAND * band + LINE * line, program, 'text-anchor="end"'))
    for record in records:
        left = LABELS + PANEL * jobs.index(record["Job"])
        shapes += panel(record, left, LINE + BAND * models.index(record["Model"]))
    width, height = LABELS + PANEL * max(len(jobs), 2), BAND * len(models) + LINE
    shapes.append(text(LABELS, height - 8, "Times real time; each panel has its own scale."))
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" role="img" font-family="sans-serif" font-size="12" '
        f'fill="{INK}">\n<title>Whisper\'s speed in Earful and its peers</title>'
    )
    return "\n".join([opening, *shapes, "</svg>\n"])


if __name__ == "__main__":
    (DOCS / "speed.svg").write_text(chart(read_table((DOCS / "benchmarks.md").read_text())))
