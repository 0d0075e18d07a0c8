"""How many numbers `--style written` writes as the transcribers of Earnings-21 did.

FOLDER is the `earnings21` of Rev's speech-datasets, which gives each written form with ways to say
it. The rules were made with the first quarter of the calls in view; the rest is the test.
"""

import argparse
import json
import re
import subprocess
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from corpus import EARFUL
from num2words import num2words
from scoring import normaliser

KINDS = {"CARDINAL", "MONEY", "ORDINAL", "PERCENT", "TIME", "YEAR"}
SAID_AS = {"$": "dollar", "€": "euro", "%": "percent", ".": "point|cent"}
FORM = re.compile(r"[$€]?\d[\d,.:]*(%|st|nd|rd|th|s)?( [mb]illion| trillion| thousand)?")
CONTEXT = 4


@dataclass(frozen=True)
class Case:
    """One form, with a few words on either side. Other forms among those are spoken too."""

    kind: str
    form: str
    spoken: str


def way_to_say(form: str, entry: dict[str, Any]) -> str | None:
    """The likeliest that leaves out no sign. The corpus has none for "$2" before "million"."""
    if scaled := re.fullmatch(r"\$([\d,.]+) (\w+)", form):
        number = num2words(scaled[1].replace(",", "")).replace("-", " ").replace(",", "")
        return f"{number} {scaled[2]} dollars"
    for candidate in sorted(entry["candidates"], key=lambda one: -one["probability"]):
        words = " ".join(candidate["verbalization"]).lower()
        if all(re.search(said, words) for sign, said in SAID_AS.items() if sign in form):
            return words
    return None


def cases_in(reference: Path) -> Iterator[Case]:
    norms = reference.parents[1] / "normalizations" / f"{reference.stem}.norm.json"
    entries = json.loads(norms.read_text())
    units: list[list[str]] = []  # Tag, text and punctuation.
    for row in (line.split("|") for line in reference.read_text().splitlines()[1:]):
        tag = row[6].strip("[]'").split(":")[0]
        is_scale = row[0].endswith("illion") and units[-1][1].startswith("$") and not units[-1][2]
        if is_scale or (tag and units and units[-1][0] == tag):
            units[-1][1:] = [f"{units[-1][1]} {row[0]}", row[4]]
        else:
            units.append([tag, row[0], row[4]])
    ways = [
        way_to_say(text, entries[tag])
        if tag in entries and entries[tag]["class"] in KINDS and FORM.fullmatch(text)
        else None
        for tag, text, _ in units
    ]
    said = [(way or text) + mark for way, (_, text, mark) in zip(ways, units, strict=True)]
    for index, (tag, text, mark) in enumerate(units):
        way = ways[index]
        # Before a full stop, the corpus has often lost a number's last digit.
        if way and not (mark == "." and re.fullmatch(rf"{re.escape(text)}\d", normaliser()(way))):
            around = said[max(0, index - CONTEXT) : index + CONTEXT + 1]
            yield Case(entries[tag]["class"], text, " ".join(around))


def rewritten(texts: list[str]) -> list[str]:
    segments = [{"start": 9 * i, "end": 9 * i + 1, "text": text} for i, text in enumerate(texts)]
    command: list[str | Path] = [EARFUL, "export", "-", "--style", "written", "-f", "json"]
    given = json.dumps({"language": "en", "segments": segments}).encode()
    return [
        one["text"] for one in json.loads(subprocess.check_output(command, input=given))["segments"]
    ]


def is_right(case: Case, text: str) -> bool:
    """Styles differ on commas, zeros, a day's ending, and words for numbers under ten."""
    form, text = case.form.replace(",", ""), re.sub(r"(?<=\d),(?=\d{3})", "", text)
    form = re.sub(r"(\.\d)0(?=%| |$)", r"\1", form) if not re.fullmatch(r"\$.*\d", form) else form
    accepted = [form, re.sub(r"^0\.", ".", form), re.sub(r"^(\$?)\.", r"\g<1>0.", form)]
    if rank := re.fullmatch(r"(\d+)(st|nd|rd|th)", form):
        accepted += [rank[1], num2words(rank[1], to="ordinal")] if len(rank[1]) == 1 else [rank[1]]
    if re.fullmatch(r"\d", form):
        accepted.append(num2words(form))
    if cents := re.fullmatch(r"\$0?\.0?(\d+)", form):
        accepted.append(f"{cents[1]} cent" + ("" if cents[1] == "1" else "s"))
    return any(
        re.search(rf"(?i)(?<![\d.]){re.escape(one)}(?![\d%]|\.\d)", text) for one in accepted
    )


def values_in(text: str) -> list[str]:
    """By Whisper's normaliser, which reads both words and figures."""
    parts = re.split(r"(?<=[,…])\s", re.sub(r"(?<=\d),(?=\d{3})", "", text))
    return [
        value.replace("one", "1")
        for part in parts
        for value in re.findall(r"\d+(?:\.\d+)?|\bone\b", normaliser()(part))
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seen", action="store_true", help="take the first quarter instead")
    parser.add_argument("--list", action="store_true", help="print what is wrong")
    arguments = parser.parse_args()
    calls = sorted((arguments.folder / "transcripts/nlp_references").glob("*.nlp"))
    calls = calls[: len(calls) // 4] if arguments.seen else calls[len(calls) // 4 :]
    cases = [case for call in calls for case in cases_in(call)]
    totals: Counter[str] = Counter()
    right: Counter[str] = Counter()
    for case, text in zip(cases, rewritten([case.spoken for case in cases]), strict=True):
        totals.update([case.kind, "All"])
        right.update([case.kind, "All"] if is_right(case, text) else [])
        if arguments.list and not is_right(case, text):
            print(f"{case.form}\t{text}")
        if values_in(text) != values_in(case.spoken):
            print(f"Check the value: {case.spoken}\t{text}")
    print("| Kind | Forms | Right % |\n|---|---|---|")
    for kind, total in sorted(totals.items()):
        print(f"| {kind.capitalize()} | {total} | {100 * right[kind] / total:.1f} |")


if __name__ == "__main__":
    main()
