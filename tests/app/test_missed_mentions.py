"""A mention or a speaker's label that a change of name has missed gets a warning."""

import json
import re

import pytest
from edited_talks import save, with_words
from program import SAMPLE


def test_a_part_of_a_replaced_name_that_stays_is_pointed_out(earful):
    name = save(earful, "a.json", (1, 3, "Diane Miller met Sheila. Hi Diane.", "SheilaJones"))
    done = earful("export", name, "--replace", "Diane Miller -> Ann Roe, Sheila -> Kim")
    assert re.findall(r'"(\w+)" is still', done.err) == ["Diane", "Sheila"]


@pytest.mark.parametrize(("speaker", "is_told"), [("Diane Lee", True), ("Ann", False)])
def test_a_name_that_left_the_text_but_not_the_speakers_is_pointed_out(earful, speaker, is_told):
    (earful.folder / "a.json").write_text(with_words("I am Mary.", "I am Diane.", speaker))
    assert ('"Diane" has left the text' in earful("export", "a.json").err) == is_told


def test_a_part_of_a_name_is_pointed_out_among_many_replacements(earful):
    name = save(earful, "a.json", (1, 2, "Diane Miller spoke, and Ms Miller left."))
    pairs = ["Diane Miller -> Mary Roe", *(f"Guest{n} -> Visitor{n}" for n in range(30))]
    (warning,) = earful("export", name, "--replace", ", ".join(pairs)).err.splitlines()
    assert '"Miller" is still in the text' in warning


def test_a_name_that_was_changed_in_only_some_places_is_pointed_out(earful):
    spoken = "Well, I met Peter and Bill. Well then. Peter's office is shut."
    text = "So, I met Tom and Bill. Well then. Peter's office is shut."
    (earful.folder / "a.json").write_text(with_words(text, spoken))
    assert earful("export", "a.json").err.endswith(
        '"Peter" was changed or deleted, but is still in the text at 0:00\n'
    )
    (earful.folder / "a.json").write_text(with_words(text.replace("Peter", "Tom"), spoken))
    assert "warning" not in earful("export", "a.json").err


@pytest.mark.parametrize("left", ["the Millers", "M-I-L-L-E-R", "ann.miller at example.com"])
def test_a_missed_mention_is_pointed_out_in_any_form(earful, left):
    text = f"I met Miller, and wrote down {left}."
    (earful.folder / "a.json").write_text(with_words(text.replace("Miller,", "Doe,"), text))
    assert '"Miller" was changed or deleted, but is still' in earful("export", "a.json").err


def test_a_missed_mention_in_subtitles_is_known_from_the_files_beside_them(earful):
    name = save(earful, "a.json", (1, 5, "We all saw that Mark was angry, and then Mark left us."))
    earful("export", name, "-f", "json,srt", "-o", "out")
    subtitles = earful.folder / "out/a.srt"
    assert "warning" not in earful("export", subtitles).err
    subtitles.write_text(subtitles.read_text().replace("Mark", "Paul", 1))
    assert '"Mark" was changed or deleted, but is still' in earful("export", subtitles).err


@pytest.mark.parametrize("command", [("export",), ("redact", "--terms", "Texas", "-o", "out")])
def test_a_speakers_old_name_is_pointed_out_where_it_is_spoken(earful, command):
    transcript = json.loads(with_words("I am Diane of Texas.", "I am Diane of Texas.", "Mary"))
    transcript["segments"][0]["words"][0]["speaker"] = "Diane"
    (earful.folder / "a.json").write_text(json.dumps(transcript))
    assert '"Diane" was changed or deleted, but is still' in earful(*command, "a.json").err


@pytest.mark.parametrize("copy", ["Kowalczyk.srt", "Kowalczyk_shared.srt", "P1.srt"])
def test_speakers_that_are_renamed_in_subtitles_are_known_from_the_originals(earful, copy):
    turns = [(1, 4, "Good day to you, this is Diane here.", "Diane"), (5, 7, "Yes.", "Kowalczyk")]
    earful("export", save(earful, "Kowalczyk.json", *turns), "-f", "json,srt", "-o", "out")
    text = (earful.folder / "out/Kowalczyk.srt").read_text()
    (earful.folder / "out" / copy).write_text(re.sub(r"(Diane|Kowalczyk):", "GUEST:", text))
    done = earful("export", f"out/{copy}", "-f", "md")
    assert '"Diane" was changed or deleted, but is still in the text' in done.err
    assert "Kowalczyk" not in done.out


def test_a_name_that_was_changed_in_one_input_does_not_pass_in_another(earful):
    first = save(earful, "a.json", (1, 4, "Later I phoned Susan again."))
    (earful.folder / "b.json").write_text(
        with_words("My sister Jane came.", "My sister Susan came.")
    )
    done = earful("export", first, "b.json", "-o", "out")
    assert '"Susan" was changed in b.json, but is still in a.json' in done.err
    earful("redact", first, "b.json", "--terms", "again", "-f", "txt", "-o", "share")
    assert (earful.folder / "share/a.txt").read_text() == "Later I phoned [REDACTED] [REDACTED].\n"


@pytest.mark.parametrize("kind", ["md", "srt"])
def test_redact_points_out_a_mention_that_an_edit_of_a_document_missed(earful, kind):
    name = save(earful, "a.json", (1, 2, "So this is Diane, and I know Diane from Texas."))
    earful("export", name, "-f", "json,md,srt", "-o", "first")
    path = earful.folder / f"first/a.{kind}"
    path.write_text(path.read_text().replace("Diane", "Mary", 1))
    assert '"Diane" was changed' in earful("redact", path, "--terms", "Texas", "-o", "out").err


def test_a_change_of_case_is_no_change_of_name(earful):
    text = "We saw the Bank, and then the Bank again."
    (earful.folder / "a.json").write_text(with_words(text.replace("Bank,", "bank,"), text))
    assert "was changed" not in earful("export", "a.json").err


def test_live_points_out_a_part_of_a_name_that_stays(earful, default_model):
    pairs = "Everything Jones -> Ann, Short Recording -> Bo"
    told = earful("live", "-", "--replace", pairs, data=SAMPLE.read_bytes()).err
    assert ('"Everything" is still in' in told, told.count("is still in")) == (True, 1)


def test_a_name_whose_segment_is_deleted_is_pointed_out_as_a_speakers(earful):
    stored = json.loads(with_words("Hello.", "Hello.", "Diane"))
    (earful.folder / "a.json").write_text(json.dumps(stored | {"text": "Hello. I am Diane."}))
    assert "still a speaker's name" in earful("export", "a.json").err


def test_a_name_of_two_words_that_stays_gets_one_warning(earful):
    said = "I am in New Jersey, and like New Jersey."
    (earful.folder / "a.json").write_text(with_words(said.replace("New Jersey", "town", 1), said))
    told = earful("export", "a.json").err
    assert ('"New Jersey" was changed' in told, told.count("was changed")) == (True, 1)


def test_a_part_of_a_name_that_was_typed_in_lower_case_is_pointed_out(earful):
    name = save(earful, "a.json", (1, 5, "I met Diane Miller. Then Diane left, in a red car."))
    told = earful("export", name, "--replace", "diane miller -> Jo, red car -> van").err
    assert ('"Diane" is still in' in told, told.count("is still in")) == (True, 1)


@pytest.mark.parametrize("kind", ["json", "srt"])
@pytest.mark.parametrize(("renamed", "is_told"), [(1, False), (3, True), (4, False)])
def test_a_label_that_was_missed_in_a_renaming_is_pointed_out(earful, kind, renamed, is_told):
    turns = []
    for turn in range(8):
        said = f"and so this is turn {'abcdefgh'[turn]} of our talk.".split()
        speaker = ("Diane", "Bo")[turn % 2]
        words = [
            {"word": f" {word}", "start": 10 * turn + i, "end": 10 * turn + i + 0.1}
            for i, word in ((i / 4, word) for i, word in enumerate(said))
        ]
        turns.append({"start": 10 * turn, "end": 10 * turn + 3, "text": " ".join(said)})
        turns[-1] |= {"speaker": speaker, "words": [word | {"speaker": speaker} for word in words]}
    (earful.folder / "a.json").write_text(json.dumps({"segments": turns}))
    earful("export", "a.json", "-f", "srt,vtt", "-o", "out")
    for turn in turns[: 2 * renamed : 2]:
        turn["speaker"] = "Ann"
    (earful.folder / "a.json").write_text(json.dumps({"segments": turns}))
    cues = earful.folder / "out/a.srt"
    cues.write_text(cues.read_text().replace("Diane", "Ann", renamed))
    told = earful("export", cues if kind == "srt" else "a.json").err
    assert ('"Diane" was changed or deleted, but is still' in told) == is_told


@pytest.mark.parametrize("speaker", ["Diane", "P1"])
def test_a_corrected_json_tells_which_names_left_the_subtitles_beside_it(earful, speaker):
    said = "and so we all went to the old town that day"
    stored = json.loads(with_words(said, said, "Diane"))
    for word in stored["segments"][0]["words"]:
        word["speaker"] = "Diane"
    stored["segments"][0]["speaker"] = speaker
    (earful.folder / "diane.json").write_text(json.dumps(stored))
    (earful.folder / "diane.srt").write_text(f"00:00:00,000 --> 00:00:11,000\n[P1]: {said}\n")
    assert earful("export", "diane.srt", "-f", "md").out.startswith("# Transcript")


@pytest.mark.parametrize("has_words", [True, False])
@pytest.mark.parametrize(
    ("lead", "name"),
    [
        ("Dr. ", "Miller"),
        ("Prof. ", "Miller"),
        ("J. ", "Miller"),
        ("J.R. ", "Miller"),
        ("him (", "Miller"),
        ('"', "Miller"),
        ("O'", "Brien"),
        ("Smith-", "Miller"),
        ("", "McDonald"),
    ],
)
def test_a_missed_mention_is_told_whatever_stands_before_it(earful, lead, name, has_words):
    said = f"I saw {lead}{name} today. Then I asked {lead}{name} again."
    stored = json.loads(with_words(said.replace(name, "Jones", 1), said))
    if not has_words:
        del stored["segments"][0]["words"]
    (earful.folder / "a.json").write_text(json.dumps(stored))
    assert f'"{name}" was changed or deleted, but is still' in earful("export", "a.json").err


def test_a_title_and_a_sentences_first_word_are_no_names(earful):
    said = "I saw Dr. Miller, and so did I. Well, Dr. Lee came. Well done."
    edited = "I saw him, and so did I. Dr. Lee came. Well done."
    (earful.folder / "a.json").write_text(with_words(edited, said))
    assert "warning" not in earful("export", "a.json").err


def test_a_name_that_was_typed_in_lower_case_is_found_in_a_longer_word(earful):
    talk = save(earful, "a.json", (1, 5, "I met Diane on git hub. Write to #teamdiane."))
    (told,) = earful("export", talk, "--replace", "diane -> Jo, git hub -> GitHub").err.splitlines()
    assert '"Diane" is still in' in told


@pytest.mark.parametrize("way", ["replaced", "by hand", "redacted"])
def test_a_handle_that_holds_a_changed_name_is_pointed_out(earful, way):
    said = "This is Diane. My username is dianemiller."
    text = said.replace("Diane", "Dianella") if way == "by hand" else said
    (earful.folder / "a.json").write_text(with_words(text, said))
    command = {
        "replaced": ("export", "--replace", "Diane -> Dianella"),
        "by hand": ("export",),
        "redacted": ("redact", "--terms", "diane", "-o", "out"),
    }[way]
    told = earful(*command, "a.json").err
    assert ('"dianemiller" stays' in told, told.count("stays")) == (True, 1)


@pytest.mark.parametrize(
    ("said", "edited", "is_told"),
    [
        ("Ask luna today. Then Luna left.", "Ask Marta today. Then Luna left.", True),
        ("Luna called me. Luna said no.", "Marta called me. Luna said no.", True),
        ("Luna called me. Luna said no.", "She called me. Luna said no.", True),
        ("Ask luna today. The luna moth left.", "Ask Marta today. The luna moth left.", False),
    ],
)
def test_a_word_that_gives_way_to_a_name_is_one(earful, said, edited, is_told):
    (earful.folder / "a.json").write_text(with_words(edited, said))
    assert ('"Luna" was changed or deleted' in earful("export", "a.json").err) == is_told


def test_a_name_that_was_written_without_its_capital_leaves_the_title(earful):
    (earful.folder / "Luna.json").write_text(with_words("Ask Marta today.", "Ask luna today."))
    assert earful("export", "Luna.json", "-f", "md").out.startswith("# Transcript\n")


def test_a_mention_that_is_only_a_label_is_called_so(earful):
    (earful.folder / "a.json").write_text(with_words("I am Mary.", "I am Diane.", "Diane"))
    assert "still in the text at 0:00 (as its speaker)" in earful("export", "a.json").err


@pytest.mark.parametrize(
    ("old", "new", "is_told"),
    [
        ("Jennifer told", "My source told", True),
        ("Jennifer told me. ", "", True),
        ("Thanks for that. ", "", False),
        ("Prices dropped. ", "", False),
        ("Nobody was paid. ", "", False),
    ],
)
def test_a_name_that_only_opens_sentences_is_known_by_its_verbs(earful, old, new, is_told):
    spoken = (
        "Jennifer told me. Thanks for that. Prices dropped. Nobody was paid. Jennifer was angry. "
        "Nobody came. Prices rose, as prices do. Thanks again."
    )
    (earful.folder / "a.json").write_text(with_words(spoken.replace(old, new), spoken))
    assert ("was changed or deleted" in earful("export", "a.json").err) == is_told


@pytest.mark.parametrize(
    ("name", "left"),
    [("Diane", "Dianemiller"), ("Mikko", "Mikkoon"), ("Kowalska", "Kowalskiej"), ("Diane", "Dia-")],
)
def test_a_changed_name_is_pointed_out_in_a_longer_or_broken_word(earful, name, left):
    text = f"We met {name} and wrote {left} down."
    told = f'"{left.strip("-")}" stays'
    talk = save(earful, "a.json", (1, 3, text))
    assert told in earful("export", talk, "--replace", f"{name} -> Mary").err
    assert told in earful("redact", talk, "--terms", name, "-o", "out").err
    assert told not in earful("export", talk, "--replace", f"{name} -> {left.strip('-')}").err
    (earful.folder / "b.json").write_text(with_words(text.replace(f" {name} ", " Mary "), text))
    assert told in earful("export", "b.json").err
