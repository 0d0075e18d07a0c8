"""What users get with no options from languages, short speech, cut sentences, digits and music."""

import argparse
import json
import re
from collections.abc import Callable
from itertools import groupby
from typing import Any

import jiwer
from corpus import DATA, EARFUL, Clip, clips, output_of
from hard_sets import HardSets
from scoring import normaliser, score

Transcript = dict[str, Any]
DIGITS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]
SYNONYMS = {"ok": "okay", "yeah": "yes", "yep": "yes", "yup": "yes", "nope": "no"}


def units(text: str) -> list[str]:
    """Words, or in Chinese and Japanese characters, without case or punctuation."""
    return re.findall(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+", text.lower().replace("ё", "е"))


def aligned(right: list[str], got: list[str]) -> Any:
    return jiwer.process_words(" ".join(right), " ".join(got))


def error_rate(right: list[str], got: list[str]) -> float:
    pairs = [(units(a), units(b)) for a, b in zip(right, got, strict=True)]
    results = [aligned(a, b) for a, b in pairs]
    errors: int = sum(r.substitutions + r.deletions + r.insertions for r in results)
    return 100 * errors / sum(len(a) for a, _ in pairs)


def meaning(word: str) -> str:
    form = "".join(units(word))
    return SYNONYMS.get(form, form)


def one_word_turns(interview: Clip) -> list[tuple[float, str]]:
    """Their starts and words, by forced alignment. Murmurs do not count."""
    path = DATA / "speakers" / f"{interview.path.stem}.words.tsv"
    rows = [line.split("\t") for line in path.read_text().splitlines()[1:]] if path.exists() else []
    turns = [list(turn) for _, turn in groupby(rows, key=lambda row: row[2])]
    alone = [(float(turn[0][0]), turn[0][3]) for turn in turns if len(turn) == 1]
    return [(start, word) for start, word in alone if not re.fullmatch("u[hm]+|m+h*m*|hm+", word)]


class Trial:
    def __init__(self, seed: int, options: list[str], shows_faults: bool) -> None:
        self.sets = HardSets(seed)
        self.options = options
        self.shows_faults = shows_faults
        self.heard: dict[Clip, Transcript] = {}

    def hear(self, wanted: list[Clip]) -> list[Transcript]:
        if new := [clip for clip in dict.fromkeys(wanted) if clip not in self.heard]:
            paths = [clip.path for clip in new]
            lines = output_of(EARFUL, "transcribe", "-f", "json", *self.options, *paths)
            self.heard.update(zip(new, map(json.loads, lines.splitlines()), strict=True))
        return [self.heard[clip] for clip in wanted]

    def count(self, wanted: list[Clip], is_fault: Callable[[Clip, Transcript], bool]) -> str:
        heard = zip(wanted, self.hear(wanted), strict=True)
        faults = [(clip, got) for clip, got in heard if is_fault(clip, got)]
        for clip, got in faults if self.shows_faults else []:
            gaps = [gap["reason"] for gap in got["gaps"]]
            print(f"    {clip.path.name}: {clip.text} -> [{got['language']}] {got['text']} {gaps}")
        return f"{len(faults)} of {len(wanted)}"

    def errors(self, wanted: list[Clip]) -> float:
        return error_rate([c.text for c in wanted], [t["text"] for t in self.hear(wanted)])

    def languages(self) -> str:
        wanted = self.sets.languages()
        wrong = self.count(wanted, lambda clip, got: got["language"] != clip.language)
        codes = sorted({clip.language for clip in wanted})
        each = [f"{k} {self.errors([c for c in wanted if c.language == k]):.0f}" for k in codes]
        return (
            f"{wrong} get the wrong language; {self.errors(wanted):.1f}% errors: {', '.join(each)}"
        )

    def pairs(self) -> str:
        triples = self.sets.pairs()
        joined = [both for *_, both in triples]
        apart = self.errors([clip for a, b, _ in triples for clip in (a, b)])
        wrong = self.count(
            joined,
            lambda c, got: {s["language"] for s in got["segments"]} != {*c.language.split("+")},
        )
        return f"{self.errors(joined):.1f}% errors joined, {apart:.1f}% apart; {wrong} mislabelled"

    def words(self) -> str:
        wanted = self.sets.single_words()
        lost = self.count(wanted, lambda _, got: not got["text"])
        wrong = self.count(
            wanted, lambda c, got: got["text"] and normaliser()(got["text"]) != normaliser()(c.text)
        )
        return f"{lost} lost, {wrong} wrong"

    def short(self) -> str:
        wanted = self.sets.cuts("short", 2, 5)
        return f"{self.count(wanted, lambda _, got: not got['text'])} lost"

    def ends(self) -> str:
        def gains(clip: Clip, got: Transcript) -> bool:
            right, said = (normaliser()(text).split() for text in (clip.text, got["text"]))
            chunks = aligned(right, said).alignments[0]
            while chunks and chunks[-1].type == "substitute":
                chunks.pop()
            return bool(chunks) and chunks[-1].type == "insert"

        wanted = self.sets.cuts("ends", 4, 12)
        rate = score([c.text for c in wanted], [t["text"] for t in self.hear(wanted)]).percent
        return f"{self.count(wanted, gains)} gain words; {rate:.1f}% errors"

    def answers(self) -> str:
        """A turn of one word is kept if a word that is spelt like it is written near its time."""
        interviews = [clip for clip in clips("long") if clip.path.stem.startswith("interview")]
        kept = total = 0
        for clip, got in zip(interviews, self.hear(interviews), strict=True):
            said = [word for segment in got["segments"] for word in segment["words"]]
            for start, answer in one_word_turns(clip):
                near = [w["word"] for w in said if abs(w["start"] - start) < 1]
                is_kept = meaning(answer) in map(meaning, near)
                if self.shows_faults and not is_kept:
                    print(f"    {clip.path.name} {start}: {answer} -> {''.join(near)}")
                kept, total = kept + is_kept, total + 1
        rate = score([c.text for c in interviews], [t["text"] for t in self.hear(interviews)])
        return f"{kept} of {total} kept; {rate.percent:.2f}% errors"

    def digits(self) -> str:
        def is_wrong(clip: Clip, got: Transcript) -> bool:
            said = [str(DIGITS.index(w)) if w in DIGITS else w for w in units(got["text"])]
            return "".join(said) != clip.text

        def is_unmarked(clip: Clip, got: Transcript) -> bool:
            words = [word for segment in got["segments"] for word in segment["words"]]
            is_marked = got["gaps"] or any(word["probability"] < 0.5 for word in words)
            return is_wrong(clip, got) and not is_marked

        wanted = self.sets.digits()
        return f"{self.count(wanted, is_wrong)} wrong, {self.count(wanted, is_unmarked)} unmarked"

    def sounds(self) -> str:
        wanted = [Clip(path, "", "") for path in sorted(DATA.glob("nonspeech/*.flac"))]
        return f"{self.count(wanted, lambda _, got: bool(got['text']))} get text"

    def interruptions(self) -> str:
        def gains(clip: Clip, got: Transcript) -> bool:
            between = len(units(clip.text.split("|")[0]))
            chunks = aligned(units(clip.text), units(got["text"])).alignments[0]
            return any(c.type == "insert" and c.ref_start_idx == between for c in chunks)

        wanted = self.sets.interrupted()
        return f"{self.count(wanted, gains)} gain words; {self.errors(wanted):.1f}% errors"

    def music(self) -> str:
        wanted = self.sets.under_music()
        lost = total = 0
        for clip, got in zip(wanted, self.hear(wanted), strict=True):
            right = units(clip.text)
            chunks = aligned(right, units(got["text"])).alignments[0]
            runs = [c.ref_end_idx - c.ref_start_idx for c in chunks if c.type == "delete"]
            lost += 0 if got["gaps"] else sum(run for run in runs if run > 2)
            total += len(right)
        return (
            f"{self.errors(wanted):.1f}% errors; {lost} of {total} words lost in runs, with no gap"
        )

    def english(self) -> str:
        wanted = clips("clean", "other")
        other = self.count(wanted, lambda _, got: got["language"] != "en")
        rate = score([c.text for c in wanted], [t["text"] for t in self.hear(wanted)]).percent
        return f"{rate:.2f}% errors; {other} get another language"


KINDS = "languages pairs words short ends answers digits sounds interruptions music english".split()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kinds", nargs="*", default=KINDS)
    parser.add_argument("--seed", type=int, default=1, help="0 guided the design")
    parser.add_argument("--options", default="", help="for `earful transcribe`")
    parser.add_argument("--faults", action="store_true", help="show each one")
    arguments = parser.parse_args()
    trial = Trial(arguments.seed, arguments.options.split(), arguments.faults)
    for kind in arguments.kinds:
        print(f"{kind}: {getattr(trial, kind)()}", flush=True)


if __name__ == "__main__":
    main()
