"""Who spoke when: the error rate of turns, and the share of words that get the right speaker."""

import argparse
import csv
import json
import re
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from difflib import SequenceMatcher
from importlib import import_module
from itertools import groupby
from pathlib import Path
from typing import Any

from corpus import EARFUL, output_of
from speaker_sets import SHARED_SET, Labelled, shared_set, spliced_set

sys.path.append(str(SHARED_SET))
der: Any = import_module("der")  # The set's own scorer.

Turn = tuple[float, float, str]


def our_turns(audio: Path, *options: str) -> list[Turn]:
    turns = json.loads(output_of(EARFUL, "speakers", audio, "-f", "json", *options))["turns"]
    return [(turn["start"], turn["end"], turn["speaker"]) for turn in turns]


def print_errors(title: str, found: dict[Labelled, list[Turn]]) -> None:
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    for recording, turns in found.items():
        wanted = der.read_rttm(recording.rttm)
        is_counted = len({turn[2] for turn in turns}) == len({turn[2] for turn in wanted})
        for kind in (recording.kind, "all"):
            totals[kind].update(der.errors(wanted, turns), files=1, counted=is_counted)
    print(f"\n| {title} | DER | Missed | False alarm | Confusion | Count right |")
    print("|---|---|---|---|---|---|")
    for kind, total in sorted(totals.items(), key=lambda item: item[0] == "all"):
        parts = (total[key] / total["speech"] for key in ("missed", "false_alarm", "confusion"))
        shares = " | ".join(f"{100 * share:.2f}" for share in (der.rate(total), *parts))
        print(f"| {kind} | {shares} | {total['counted']} of {total['files']} |", flush=True)


def plain(word: str) -> str:
    return re.sub(r"[^a-z']", "", word.lower())


def count_words(recording: Labelled, words: list[dict[str, Any]]) -> Counter[str]:
    """Over the words of the human transcript that were recognised, paired by their text alone."""
    with recording.audio.with_suffix(".words.tsv").open() as table:
        wanted = [(row["word"], row["speaker"]) for row in csv.DictReader(table, delimiter="\t")]
    lengths = [len(list(run)) for _, run in groupby(wanted, key=lambda word: word[1])]
    is_answer = [length == 1 for length in lengths for _ in range(length)]
    matcher = SequenceMatcher(
        None, [word for word, _ in wanted], [plain(word["word"]) for word in words], autojunk=False
    )
    pairs = [
        (wanted[a + i][1], words[b + i]["speaker"], is_answer[a + i])
        for a, b, size in matcher.get_matching_blocks()
        for i in range(size)
    ]
    roles: dict[str, str] = {}
    for (role, label), _ in Counter(pair[:2] for pair in pairs).most_common():
        if label not in roles and role not in roles.values():
            roles[label] = role
    total: Counter[str] = Counter()
    for role, label, answers in pairs:
        is_right = roles.get(label) == role
        total.update(words=1, right=is_right, answers=answers, right_answers=answers and is_right)
    return total


def words_in(transcript: str) -> list[dict[str, Any]]:
    return [word for segment in json.loads(transcript)["segments"] for word in segment["words"]]


def print_words(title: str, total: Counter[str]) -> None:
    print(
        f"{title}: {100 * total['right'] / total['words']:.1f}% of {total['words']} words, and "
        f"{total['right_answers']} of {total['answers']} one-word answers",
        flush=True,
    )


def measure_files(interviews: list[Labelled]) -> None:
    total: Counter[str] = Counter()
    for one in interviews:
        transcript = output_of(EARFUL, "transcribe", one.audio, "--speakers", "-f", "json")
        total += count_words(one, words_in(transcript))
    print_words("\nFiles", total)


def measure_live(interview: Labelled) -> None:
    """At the pace of speech, since a recording that comes at once is committed in long pieces."""
    play: list[str | Path] = ["ffmpeg", "-nostdin", "-v", "error", "-re", "-i", interview.audio]
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen([*play, "-f", "wav", "-"], stdout=subprocess.PIPE) as player,
    ):
        options = ["--speakers", "-f", "jsonl", "--save", f"{folder}/a"]
        lines = subprocess.check_output([EARFUL, "live", "-", *options], stdin=player.stdout)
        words = [word for line in lines.splitlines() for word in json.loads(line).get("words", [])]
        print_words("Live, as committed", count_words(interview, words))
        print(f"  with {len({word['speaker'] for word in words})} speakers")
        print_words(
            "Live, as saved", count_words(interview, words_in(Path(folder, "a.json").read_text()))
        )


def main() -> None:
    parts = ["turns", "f32", "casts", "words", "live"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    parser.add_argument("--seed", type=int, default=0, help="of the casts")
    arguments = parser.parse_args()
    recordings = shared_set()
    interviews = [one for one in recordings if one.kind == "interview"]
    if "turns" in arguments.parts:
        print_errors("int8", {one: our_turns(one.audio) for one in recordings})
    if "f32" in arguments.parts:
        print_errors("f32", {one: our_turns(one.audio, "--precision", "f32") for one in recordings})
    if "casts" in arguments.parts:
        casts = spliced_set(arguments.seed)
        print_errors("Other voices", {one: our_turns(one.audio) for one in casts})
    if "words" in arguments.parts:
        measure_files(interviews)
    if "live" in arguments.parts:
        measure_live(interviews[0])


if __name__ == "__main__":
    main()
