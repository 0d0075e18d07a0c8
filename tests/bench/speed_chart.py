"""Draws docs/speed.svg from the first table under "Speed" in docs/benchmarks.md."""

import sys
from html import escape
from itertools import takewhile
from pathlib import Path

DOCS = Path(__file__).resolve().parents[2] / "docs"
HEADING = "## Speed"
PROGRAMS = ["Earful", "ONNX Runtime's encoder", "transcribe.cpp"]
COLUMNS = ["Job", *PROGRAMS, "Ratio"]
CAPTION = "Parakeet v3 on two AMD EPYC (Zen 3) cores, in times real time."

# Mid-tones, since the page behind may be white or near black.
INK, OURS, THEIRS = "#768390", "#2f81f7", "#9aa5b1"
LABELS, PANEL, LONGEST_BAR, LINE = 160, 184, 132, 18  # Pixels.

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


def panel(record: Record, left: int, fastest: float) -> list[str]:
    shapes = [text(left, LINE, record["Job"], 'font-weight="600"')]
    for line, program in enumerate(PROGRAMS, start=2):
        if not record[program]:
            continue
        y, width = LINE * line, LONGEST_BAR * float(record[program]) / fastest
        colour = OURS if program == PROGRAMS[0] else THEIRS
        shapes += [
            f'<rect x="{left}" y="{y - 10}" width="{width:.1f}" height="12" fill="{colour}"/>',
            text(left + width + 5, y, record[program]),
        ]
    return shapes


def chart(records: list[Record]) -> str:
    """A panel for each job."""
    fastest = max(float(record[program] or 0) for record in records for program in PROGRAMS)
    shapes = [
        text(LABELS - 8, LINE * line, program, 'text-anchor="end"')
        for line, program in enumerate(PROGRAMS, start=2)
    ]
    for column, record in enumerate(records):
        shapes += panel(record, LABELS + PANEL * column, fastest)
    width, height = LABELS + PANEL * max(len(records), 2), LINE * (len(PROGRAMS) + 3)
    shapes.append(text(LABELS, height - 8, CAPTION))
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" role="img" font-family="sans-serif" font-size="12" '
        f'fill="{INK}">\n<title>The speed of Earful and its peers</title>'
    )
    return "\n".join([opening, *shapes, "</svg>\n"])


if __name__ == "__main__":
    table = read_table((DOCS / "benchmarks.md").read_text())
    (DOCS / "speed.svg").write_text(chart(table))
