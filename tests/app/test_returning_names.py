"""A name that has left a folder stays out, and older results that hold it are pointed out."""

import re
import shutil

import pytest
from edited_talks import save, with_words
from program import MODELS, SAMPLE, ffmpeg

SPOKEN = "I spoke with Diane about the budget. The weather was fine on the way home."


def test_export_does_not_leave_a_redaction_half_corrected(earful):
    name = save(earful, "talk.json", (1, 2, "Diane met Sheila."))
    earful("redact", name, "--terms", "Diane", "-f", "json,srt", "-o", "out")
    assert earful("export", "out/talk.json", "-f", "vtt", "-o", "out").err == ""
    shutil.copytree(earful.folder / "out", earful.folder / "copy")
    assert earful("export", "copy/talk.json", "-f", "txt", "-o", "copy").status == 0
    result = earful.folder / "out/talk.json"
    result.write_text(result.read_text().replace("Sheila", "[NAME]"))
    for source in (result, name):
        earful("export", source, "-f", "srt", "-o", "out").assert_one_error(1, "--terms")
    other = save(earful, "other.json", (1, 2, "Diane left."))
    assert "not redacted" in earful("export", other, "-o", "out").err


def test_a_later_command_neither_undoes_a_replacement_nor_leaves_its_name_unmentioned(earful):
    export = ("export", save(earful, "a.json", (1, 3, "Diane met Sheila.")), "-o", "out")
    earful(*export, "-f", "txt,srt")
    assert "a.srt still holds a name" in earful(*export, "--replace", "Diane -> Anna").err
    shutil.copytree(earful.folder / "out", earful.folder / "copy")
    earful(*export[:-1], "copy", "-f", "md").assert_one_error(1, '"Diane" taken out')
    assert earful(*export[:-1], "elsewhere").status == 0
    assert earful(*export[:-1], "elsewhere", "-f", "srt").status == 0
    for more in (("--replace", "Sheila -> Maria"), ("-f", "vtt")):
        earful(*export, *more).assert_one_error(1, '"Diane" taken out')
    earful(*export, "--replace", "Diane -> Anna, Sheila -> Maria")
    assert (earful.folder / "out/a.txt").read_text() == "Anna met Maria.\n"
    (kept,) = earful.folder.glob("state/**/*.replaced.json")
    shutil.copy(MODELS.parent / "formats/replaced-v1.json", kept)
    earful(*export).assert_one_error(1, '"Diane" taken out')
    shutil.rmtree(earful.folder / "out")
    assert earful(*export).status == 0


def test_replacements_that_were_not_made_or_are_given_again_stop_nothing(earful):
    export = ("export", "a.json", "-o", "out", "--replace")
    save(earful, "a.json", (1, 3, "The York Times met Ann."))
    earful(*export, "york times -> NYT, calls -> Kaul")
    save(earful, "a.json", (1, 3, "The York Times calls at times."))
    assert earful(*export, "york times -> NYT").status == 0
    assert (earful.folder / "out/a.txt").read_text() == "The NYT calls at times.\n"


def test_a_result_that_is_redacted_again_brings_its_names_and_numbers(earful):
    for name in "ab":
        (earful.folder / f"{name}.txt").write_text(f"Diane met Sheila {name}{name}.")
    earful("redact", "a.txt", "--people", "Diane", "-o", "first")
    earful("redact", "first/a.txt", "--people", "Sheila", "-o", "second")
    assert (earful.folder / "second/a.txt").read_text() == "[PERSON 1] met [PERSON 2] aa."
    shutil.rmtree(earful.folder / "first")
    earful("redact", "b.txt", "--terms", "bb", "-o", "second")
    assert "Diane" not in (earful.folder / "second/b.txt").read_text()


def test_stored_removals_with_their_own_salt_count(earful):
    (earful.folder / "a.txt").write_text("Diane met Sheila.")
    earful("redact", "a.txt", "--terms", "met", "-o", "out")
    (kept,) = earful.folder.glob("state/**/removed")
    shutil.copy(MODELS.parent / "formats/removed-v1-salted.json", kept)
    earful("redact", "a.txt", "--terms", "met", "-o", "out")
    assert "Diane" not in (earful.folder / "out/a.txt").read_text()


@pytest.mark.published
def test_correcting_a_transcript_in_its_folder_makes_no_needless_backup_of_the_name(
    earful, default_model
):
    earful("transcribe", SAMPLE, "-f", "json,srt,vtt,txt", "-o", "out")
    for kind, word in (("json", "Everything"), ("txt", "short")):
        path = earful.folder / f"out/sample.{kind}"
        path.write_text(path.read_text().replace(f"{word} r", "Alexandra r"))
    for _ in range(2):
        done = earful("export", "out/sample.json", "-f", "srt,txt", "-o", "out")
        assert "sample.txt.bak keeps a name" in done.err
        assert "sample.vtt still holds a name" in done.err
    holders = [p.name for p in earful.folder.glob("out/s*") if "Everything" in p.read_text()]
    assert sorted(holders) == ["sample.json", "sample.txt.bak", "sample.vtt"]


def test_a_replaced_speaker_is_found_in_older_results(earful):
    export = (
        "export",
        save(earful, "a.json", (1, 2, "Hi.", "Martha"), (3, 4, "Yes.", "Bo")),
        "-o",
        "out",
    )
    earful(*export, "-f", "srt,vtt,json,md")
    assert earful(*export, "--replace", "Martha -> P1").err.count("still holds") == 4


@pytest.mark.published
def test_a_name_that_was_replaced_all_through_the_json_is_found_in_the_other_results(
    earful, default_model
):
    earful("transcribe", SAMPLE, "-f", "json,srt,md,timed.txt", "-o", "out")
    export = ("export", "out/sample.json", "-o", "out", "-f")
    path = earful.folder / "out/sample.json"
    path.write_text(path.read_text().replace("short", "brief"))
    assert "a name" not in earful(*export, "vtt").err
    path.write_text(path.read_text().replace("Everything", "Alexandra"))
    done = earful(*export, "srt,timed.txt")
    assert re.findall(r"sample\.(\S+) still holds", done.err) == ["vtt", "md"]
    assert list(earful.folder.glob("out/*.bak")) == []


@pytest.mark.published
def test_a_subfolder_that_is_named_for_a_replaced_name_is_pointed_out(earful, default_model):
    (earful.folder / "clients/Everything").mkdir(parents=True)
    shutil.copy(SAMPLE, earful.folder / "clients/Everything")
    done = earful("transcribe", "clients", "--replace", "Everything -> Ann", "-o", "out")
    assert "named Everything/sample, which holds a name" in done.err


@pytest.mark.parametrize("name", ["Will", "May"])
def test_a_name_that_is_a_little_word_is_followed_like_any_other(earful, name):
    stem = f"{name.lower()}_call"
    export = ("export", save(earful, f"{stem}.json", (1, 3, f"{name} left.")), "-o", "out")
    earful(*export, "-f", "srt")
    done = earful(*export, "-f", "md", "--replace", f"{name} -> Peter")
    assert f"{stem}.srt still holds a name" in done.err
    assert (earful.folder / f"out/{stem}.md").read_text().startswith("# Transcript")
    earful(*export, "-f", "md").assert_one_error(1, f'"{name}" taken out')


@pytest.mark.parametrize("is_data_set_first", [False, True])
def test_a_data_set_and_the_transcripts_beside_it_keep_a_replacement(earful, is_data_set_first):
    talk = save(earful, "a.json", (0.7, 3.5, "I am Diane."))
    commands = [
        ("export", talk, "-o", "out"),
        ("dataset", talk, "--audio", SAMPLE, "--no-listening", "-o", "out"),
    ]
    first, second = reversed(commands) if is_data_set_first else commands
    assert earful(*first, "--replace", "Diane -> Mary").status == 0
    done = earful(*second)
    assert (done.status, "would come back" in done.err) == (1, True)


def test_older_subtitles_in_which_a_name_is_only_struck_out_still_hold_it(earful):
    (earful.folder / "out").mkdir()
    (earful.folder / "out/a.srt").write_text(
        "1\n00:00:01,000 --> 00:00:02,000\nI am <s>Diane</s>.\n"
    )
    talk = save(earful, "a.json", (1, 2, "I am Diane."))
    assert (
        "a.srt still holds"
        in earful("export", talk, "--replace", "Diane -> Ann", "-o", "out", "-f", "txt").err
    )


def test_json_whose_words_keep_a_changed_name_is_pointed_out_in_the_output_folder(earful):
    (earful.folder / "a.json").write_text(with_words("I am Mary.", "I am Diane."))
    assert "a.json still holds" in earful("export", "a.json", "-f", "srt", "-o", ".").err


@pytest.mark.parametrize(("rest", "status"), [("and I live by the sea", 1), ("of another talk", 0)])
def test_a_replaced_name_does_not_come_back_under_a_second_stem(earful, rest, status):
    (earful.folder / "b").mkdir()
    first = save(earful, "a.json", (1, 2, "I am Diane and I live by the sea."))
    earful("export", first, "--replace", "Diane -> Ann", "-f", "srt", "-o", "out")
    second = save(earful, "b/a.json", (1, 2, f"Here is Diane {rest}."))
    assert earful("export", second, "-f", "srt", "-o", "out").status == status


def test_older_results_are_pointed_out_when_the_new_ones_take_another_stem(earful):
    earful("export", save(earful, "a.json", (1, 2, "I am Diane.")), "-f", "json,txt", "-o", "out")
    done = earful("export", "out/a.json", "--replace", "Diane -> Ann", "-f", "txt", "-o", "out")
    assert (earful.folder / "out/a-2.txt").exists()
    assert "a.txt still holds" in done.err


@pytest.mark.published
def test_a_name_that_was_aligned_away_does_not_return_unnoticed(earful, default_model):
    text = earful("transcribe", SAMPLE).out
    (earful.folder / "real.txt").write_text(text.replace("computer", "Helen"))
    (earful.folder / "shared.txt").write_text(text.replace("computer", "Ruth"))
    earful("align", SAMPLE, "shared.txt", "-f", "srt", "-o", "out")
    done = earful("align", SAMPLE, "real.txt", "-f", "srt", "-o", "out")
    assert 'have "Helen", which out/sample.srt.bak lacks' in done.err
    assert "Ruth" in (earful.folder / "out/sample.srt.bak").read_text()


@pytest.mark.published
def test_a_speaker_who_is_renamed_in_an_aligned_text_leaves_its_source(earful, default_model):
    shutil.copy(SAMPLE, earful.folder / "Kowalczyk.flac")
    lines = earful("transcribe", SAMPLE).out.strip().split(". ")
    (earful.folder / "a.txt").write_text("".join(f"Kowalczyk: {line}\n" for line in lines))
    earful("align", "Kowalczyk.flac", "a.txt", "-f", "json,txt", "-o", "out")
    text = (earful.folder / "out/Kowalczyk.txt").read_text()
    (earful.folder / "out/P1.txt").write_text(text.replace("Kowalczyk", "GUEST"))
    done = earful("align", "Kowalczyk.flac", "out/P1.txt")
    assert (done.json()["source"], "Kowalczyk" in done.out) == ("", False)


def test_a_replaced_name_is_pointed_out_in_a_subfolder_and_in_clips(earful):
    name = save(earful, "sample.json", (1, 3, "I am Diane."))
    earful("export", name, "--replace", "Diane -> Ann", "-o", "share")
    for folder, is_told in (("share/more", True), ("other", False)):
        for command in (("export", name), ("vad", SAMPLE, "--clips", "--vad", "builtin")):
            done = earful(*command, "-o", folder)
            assert (done.status, "do not share them together" in done.err) == (0, is_told)


LISTS = {
    "another folder is added": (["talks"], ["talks", "more"], "2024/call"),
    "one file is picked": (["talks"], ["talks/2024/call.flac"], "2024/call"),
    "its folder is given": (["talks/2024/call.flac"], ["talks"], "call"),
    "a copy is added": (["talks/2024/call.flac"], ["talks/2024/call.flac", "call.flac"], "call"),
    "a twin is dropped": (["call.flac", "call.wav"], ["call.flac"], "call.flac"),
    "a twin is added": (["call.flac"], ["call.flac", "call.wav"], "call"),
}


@pytest.mark.published
@pytest.mark.parametrize("change", LISTS)
def test_a_name_stays_out_when_other_inputs_give_its_results_another_name(
    earful, default_model, change
):
    first, second, name = LISTS[change]
    for path in ("talks/2024/call.flac", "more/other.flac", "call.flac", "call.wav"):
        (earful.folder / path).parent.mkdir(parents=True, exist_ok=True)
        ffmpeg("-f", "lavfi", "-i", f"flite=text={SPOKEN}:voice=slt", earful.folder / path)
    earful("transcribe", *first, "-o", "edited")
    result = earful.folder / f"edited/{name}.txt"
    result.write_text(result.read_text().replace("Diane", "Mary"))
    assert f"edited/{name}.txt lacks" in earful("transcribe", *second, "-o", "edited").err

    earful("transcribe", *first, "--replace", "Diane -> Mary", "-o", "replaced")
    refused = earful("transcribe", *second, "-o", "replaced")
    assert f'{name}.* had "Diane" taken out' in refused.err
    assert not any("Diane" in one.read_text() for one in earful.folder.glob("replaced/**/call*"))
    told = earful("vad", *second, "--clips", "--vad", "builtin", "-o", "replaced").err
    assert "do not share them together" in told


@pytest.mark.published
def test_a_batch_knows_its_unedited_results_in_subfolders(earful, default_model):
    (earful.folder / "talks/2024").mkdir(parents=True)
    speech = f"flite=text={SPOKEN} So I thanked Diane.:voice=slt"
    ffmpeg("-f", "lavfi", "-i", speech, earful.folder / "talks/2024/call.wav")
    earful("transcribe", "talks", "-f", "srt,txt", "-o", "out")
    subtitles = earful.folder / "out/2024/call.srt"
    subtitles.write_text(subtitles.read_text().replace("Diane", "Mary", 1))
    assert '"Diane" was changed or deleted, but is still' in earful("export", subtitles).err


def test_a_name_stays_out_when_export_is_given_a_second_input_of_its_stem(earful):
    for folder in "xy":
        (earful.folder / folder).mkdir()
    first = save(earful, "x/a.json", (1, 2, "I am Diane and I live by the sea."))
    other = save(earful, "y/a.json", (1, 2, "Here is Diane of another talk."))
    earful("export", first, "--replace", "Diane -> Ann", "-o", "out")
    earful("export", first, other, "-o", "out").assert_one_error(1, '"Diane" taken out')
    assert [path.parent.name for path in earful.folder.glob("out/*/a.txt")] == ["y"]


@pytest.mark.published
def test_a_live_session_keeps_its_replacement_and_is_not_taken_for_edited(earful, default_model):
    replace = ("--replace", "Everything -> Ann")
    earful("live", "-", *replace, "--save", "rec", data=SAMPLE.read_bytes())
    again = ("transcribe", "rec.wav", "-f", "srt", "-o", ".")
    assert '"Everything" taken out' in earful(*again).err
    assert earful(*again, *replace).status == 0
    assert "has been edited" not in earful("export", "rec.jsonl").err


@pytest.mark.published
def test_corrections_beside_one_of_two_recordings_of_a_stem_are_pointed_out(earful, default_model):
    for name in ("a.flac", "a.wav"):
        ffmpeg("-i", SAMPLE, earful.folder / name)
    earful("transcribe", "a.flac", "a.wav", "-o", ".")
    (earful.folder / "a.flac.txt").write_text("Corrected.")
    assert "a.flac.txt has been edited" in earful("dataset", "a.flac", "-o", "set").err


@pytest.mark.parametrize(
    ("other", "status"), [("and I live by the sea", 1), ("of no such talk", 0)]
)
def test_a_name_stays_out_beside_results_that_were_renamed(earful, other, status):
    talk = save(earful, "Diane.json", (1, 2, "I am Diane and I live by the sea."))
    assert "rename them" in earful("export", talk, "--replace", "Diane -> Ann", "-o", "out").err
    renamed = (earful.folder / "out/Diane.txt").rename(earful.folder / "out/P01.txt")
    renamed.write_text(renamed.read_text().replace("and I live by the sea", other))
    done = earful("export", talk, "-f", "vtt", "-o", "out")
    assert (done.status, 'P01.* had "Diane" taken out' in done.err) == (status, status == 1)


@pytest.mark.parametrize("command", [("export",), ("dataset", "--no-listening")])
@pytest.mark.parametrize("order", [("a.json", "share/a.json"), ("share/a.json", "a.json")])
def test_a_talk_and_its_redaction_in_one_folder_are_pointed_out(earful, command, order):
    said = "Last spring we drove up the coast with Diane and stayed in a small hotel by the sea."
    earful("redact", save(earful, "a.json", (1, 4, said)), "--terms", "Diane", "-o", "share")
    # A sentence with a label gets no clip.
    redacted = earful.folder / "share/a.json"
    redacted.write_text(redacted.read_text().replace("[REDACTED]", "her"))
    for number, name in enumerate(order):
        sound = earful.folder / f"{number}.wav"
        ffmpeg("-i", SAMPLE, "-af", f"volume=0.{number + 5}", sound)
        audio = ("--audio", sound) if command[0] == "dataset" else ()
        done = earful(*command, name, *audio, "-o", "pub")
    verb = "has" if order[0] == "a.json" else "lacks"
    assert f'is of the same talk, and {verb} "Diane"' in done.err
