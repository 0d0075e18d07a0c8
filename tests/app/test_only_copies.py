"""A name that is changed in a text is known, though no other copy of the text is at hand."""

import random
import re
import shutil

import pytest
from edited_talks import save
from program import MODELS, ffmpeg

TALK = (
    (1, 6, "Last spring we drove up the coast with Diane and stayed in a small hotel."),
    (7, 12, "It rained on every day but one, so we read books and played cards all week."),
    (13, 18, "On the last night we took Diane to a place by the harbour for some fish."),
)


@pytest.fixture
def only_copy(earful):
    """Gives a function that saves the talk in a folder of its own, with one edit."""

    def edited(name, old, new, count=-1):
        text = earful("export", save(earful, "a.json", *TALK), "-f", name.split(".")[1]).out
        (earful.folder / "a.json").unlink()
        path = earful.folder / "elsewhere" / name
        path.parent.mkdir(exist_ok=True)
        assert old in text
        path.write_text(text.replace(old, new, count))
        return path

    return edited


@pytest.mark.parametrize("name", ["Diane.json", "diane-final.srt", "TalkWithDiane2.vtt"])
def test_a_name_leaves_the_title_of_a_file_that_was_renamed(earful, only_copy, name):
    done = earful("export", only_copy(name, "Diane", "Ann Lee"), "-f", "md", "-o", "share")
    (result,) = earful.folder.glob("share/*.md")
    assert result.read_text().startswith("# Transcript")
    assert "holds a name that you changed" in done.err


def test_a_plain_text_gets_another_name_when_it_is_redacted(earful, only_copy):
    earful("redact", only_copy("Diane.txt", "Diane", "Ann"), "--terms", "hotel", "-o", "share")
    assert [path.name[:9] for path in earful.folder.glob("share/*.txt")] == ["redacted-"]


def test_a_missed_mention_is_pointed_out_each_time(earful, only_copy):
    path = only_copy("talk.srt", "Diane", "Ann", 1)
    for _ in range(2):
        assert '"Diane" was changed or deleted, but is still' in earful("export", path).err


def test_other_corrections_and_other_talks_get_no_warning(earful, only_copy):
    done = earful("export", only_copy("Diane.srt", "hotel", "motel"), "-f", "md")
    assert (done.out.splitlines()[0], done.err) == ("# Diane", "")
    other = (1, 6, "The garden needs a lot of work before the frost comes and kills the beans.")
    done = earful("export", save(earful, "Diane2.json", other), "-f", "md")
    assert (done.out.splitlines()[0], "warning" in done.err) == ("# Diane2", False)


@pytest.mark.parametrize("seed", range(5))
def test_a_talk_is_known_after_one_word_in_thirty_is_corrected(earful, seed):
    chance = random.Random(seed)
    words = ["".join(chance.choices("bdfgklmnprstaeiou", k=6)) for _ in range(600)]
    earful("export", save(earful, "a.json", (1, 200, " ".join([*words, "Diane."]))))
    for place in chance.sample(range(600), 20):
        words[place] = "thing"
    (earful.folder / "b").mkdir()
    name = save(earful, "b/Diane.json", (1, 200, " ".join([*words, "Ann."])))
    assert earful("export", name, "-f", "md").out.startswith("# Transcript")


def test_the_records_hold_no_words_and_may_be_damaged(earful, only_copy):
    path = only_copy("Diane.srt", "Diane", "Ann")
    records = list(earful.folder.glob("state/**/talks/*.json"))
    assert len(records) == 6
    for record in records:
        assert not any(word in record.read_text().lower() for word in ("diane", "coast", "hotel"))
        assert record.stat().st_mode & 0o777 == 0o600
        record.write_text("")
    assert earful("export", path, "-f", "md").out.startswith("# Diane")


def test_stored_talks_count(earful, only_copy):
    path = only_copy("Diane.srt", "Diane", "Ann")
    (records,) = earful.folder.glob("state/**/talks")
    shutil.rmtree(records)
    shutil.copytree(MODELS.parent / "formats/talks-v1", records)
    assert earful("export", path, "-f", "md").out.startswith("# Transcript")


@pytest.mark.published
def test_a_speaker_who_is_renamed_in_a_plain_text_is_known_to_align(earful, default_model):
    first = "Peter here, we drove up the coast and stayed in a small hotel by the sea."
    second = "It rained on every day but one, so we read books all week."
    recording = earful.folder / "Okafor.wav"
    ffmpeg("-f", "lavfi", "-i", f"flite=text='{first} {second}':voice=rms", recording)
    talk = save(earful, "a.json", (0, 4, first, "Peter"), (5, 8, second, "Okafor"))
    text = earful("export", talk).out
    (earful.folder / talk).unlink()
    (earful.folder / "b.txt").write_text(text.replace("Peter:", "P1:").replace("Okafor:", "P2:"))
    done = earful("align", recording, "b.txt", "-f", "md")
    assert done.out.startswith("# Transcript")
    assert '"Peter" was changed or deleted, but is still' in done.err


@pytest.mark.parametrize("name", ["b.json", "b.srt", "b.txt"])
def test_a_speaker_who_is_named_and_then_renamed_is_pointed_out(earful, name):
    def text_with(label):
        turns = [(*row, who) for row, who in zip(TALK, (label, "Bo", label), strict=True)]
        return earful("export", save(earful, "a.json", *turns), "-f", name[2:])

    text_with("Speaker 1")
    named = text_with("Diane")
    assert named.err == ""
    (earful.folder / "a.json").unlink()
    command = ("redact", name, "--terms", "hotel", "-o")
    (earful.folder / name).write_text(named.out)
    assert "changed or deleted" not in earful(*command, "first").err
    (earful.folder / name).write_text(re.sub(r'Diane(?=[:"])', "P1", named.out))
    assert '"Diane" was changed or deleted' in earful(*command, "second").err


@pytest.mark.parametrize(
    "change", [str.upper, str.title, lambda text: text.replace("hotel", "Hotel")]
)
def test_capitals_in_another_copy_make_no_names(earful, change):
    rows = [(start, end, change(text)) for start, end, text in TALK]
    earful("export", save(earful, "hotel.json", *rows))
    done = earful("export", save(earful, "hotel.json", *TALK), "-f", "md", "-o", "out")
    assert done.err == ""
    assert (earful.folder / "out/hotel.md").read_text().startswith("# hotel")


def test_a_word_of_a_title_that_an_unknown_text_lacks_is_pointed_out(earful):
    name = save(earful, "okafor-interview.json", *TALK, source="calls/Diane_Miller.flac")
    for _ in range(2):
        assert 'the title has "okafor", which' in earful("export", name, "-f", "md").err
    assert '"source" has "calls", "Miller", which' in earful("export", name, "-f", "json").err
    assert earful("export", name, "-f", "srt").err == ""
    assert 'names have "okafor"' in earful("redact", name, "--terms", "fish", "-o", "share").err


def test_a_renamed_documents_title_goes_whole_if_part_of_it_is_redacted(earful):
    earful("export", save(earful, "diane_miller_2024.json", *TALK), "-f", "docx", "-o", "out")
    (earful.folder / "out/diane_miller_2024.docx").rename(earful.folder / "P01.docx")
    earful("redact", "P01.docx", "--terms", "Diane", "-o", "share")
    assert (earful.folder / "share/P01.txt").read_text().startswith("[REDACTED]\n")


def test_text_that_stays_under_unspoken_is_pointed_out_when_a_name_changes(earful):
    name = save(earful, "a.json", *TALK, unspoken=[{"text": "With Diane Miller", "at": 0}])
    assert "unspoken" not in earful("export", name, "-f", "json").err
    done = earful("export", name, "--replace", "Diane -> Ann", "-f", "json")
    assert '"unspoken" keeps text' in done.err
