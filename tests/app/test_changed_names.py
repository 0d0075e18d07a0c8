"""A name that a user changes leaves the speakers, titles, file names and JSON's other keys."""

import json
import shutil

import pytest
from edited_talks import save
from program import MODELS, SAMPLE, ffmpeg


def test_a_replacement_reaches_speakers_headings_the_title_and_the_source(earful):
    unspoken = [{"text": "A talk with Diane", "at": 0}]
    name = save(
        earful,
        "Diane.json",
        (1, 2, "I am Diane.", "Diane"),
        source="/talks/diane_2.wav",
        unspoken=unspoken,
    )
    done = earful("export", name, "--replace", "Diane -> Mary", "-f", "json,md,srt", "-o", "out")
    assert "rename them" in done.err
    for path in (earful.folder / "out").iterdir():
        assert "diane" not in path.read_text().lower()
    saved = json.loads((earful.folder / "out/Diane.json").read_text())
    assert (saved["segments"][0]["speaker"], saved["unspoken"][0]["text"]) == (
        "Mary",
        "A talk with Mary",
    )


def test_a_name_that_was_edited_out_leaves_the_other_fields_and_a_redactions_name(earful):
    rest = {"text": "I am Diane in Texas.", "unspoken": [{"text": "With Diane", "at": 0}]}
    name = save(
        earful, "Diane-call.json", (1, 2, "I am Mary in Texas."), source="Diane.wav", **rest
    )
    for kind in ("json", "md"):
        assert "Diane" not in earful("export", name, "-f", kind).out
    earful("redact", name, "--terms", "Texas", "-f", "json,md", "-o", "out")
    results = list((earful.folder / "out").iterdir())
    assert ["Diane" in path.name + path.read_text() for path in results] == [False] * 3


def test_a_renamed_speaker_leaves_the_title(earful):
    word = {"word": " Hello.", "start": 1, "end": 2, "speaker": "Bob Miller"}
    segment = {"start": 1, "end": 2, "text": "Hello.", "speaker": "Guest", "words": [word]}
    (earful.folder / "Bob_Miller.json").write_text(json.dumps({"segments": [segment]}))
    assert earful("export", "Bob_Miller.json", "-f", "md").out.startswith("# Transcript")


@pytest.mark.parametrize("stem", ["diane_call", "DianeMiller", "call-with-DIANE", "callwithdiane"])
def test_a_name_that_left_no_trace_in_the_file_leaves_its_title_and_source(earful, stem):
    name = save(earful, f"{stem}.json", (1, 2, "I am Diane."), source=f"/Diane_2/{stem}.wav")
    earful("export", name, "-f", "json,srt", "-o", "first")
    assert earful("export", f"first/{name}", "-f", "md").out.startswith("# " + stem[:4])
    for path in (earful.folder / "first").iterdir():
        path.write_text(path.read_text().replace("am Diane", "am Mary"))
    earful("export", f"first/{name}", "-f", "json", "-o", "second")
    assert "diane" not in (earful.folder / "second" / name).read_text().lower()
    for path in (f"first/{name}", f"first/{stem}.srt", f"second/{name}"):
        assert earful("export", path, "-f", "md").out.startswith("# Transcript")
    assert [
        "diane" in p.read_text().lower() for p in earful.folder.glob("state/**/*.named.json")
    ] == [False] * 2


def test_stored_places_of_names_count(earful):
    export = ("export", save(earful, "diane-bo.json", (1, 2, "Bo left.")), "-f", "md")
    assert earful(*export).out.startswith("# diane")
    (kept,) = earful.folder.glob("state/**/*.named.json")
    shutil.copy(MODELS.parent / "formats/named-v1.json", kept)
    assert earful(*export).out.startswith("# Transcript")


@pytest.mark.published
def test_a_replacement_reaches_a_known_voice(earful, default_model, voices):
    (earful.folder / "known").mkdir()
    shutil.copy(SAMPLE, earful.folder / "known/Diane Miller.flac")
    done = earful("transcribe", SAMPLE, "--voices", "known", "--replace", "Diane -> Mary")
    assert done.out.startswith("Mary Miller: ")
    assert "to replace" not in done.err


def test_a_changed_name_leaves_the_gaps(earful):
    gap = {"start": 3, "end": 5, "reason": "unscripted", "speaker": "Sheila"}
    name = save(earful, "a.json", (1, 2, "I am Beth.", "Beth"), text="I am Sheila.", gaps=[gap])
    assert "Sheila" not in earful("export", name, "-f", "json").out


def test_a_changed_name_leaves_keys_that_were_used_for_notes(earful):
    gaps = [{"start": 3, "end": 4, "reason": "Diane coughs"}]
    talk = save(
        earful,
        "a.json",
        (1, 2, "I am Diane."),
        gaps=gaps,
        model="Diane fixed",
        vad="/home/diane/vad",
    )
    assert "Diane" not in earful("export", talk, "--replace", "Diane -> Mary", "-f", "json").out


@pytest.mark.published
def test_a_name_that_an_aligned_text_keeps_only_as_a_label_leaves_the_title(earful, default_model):
    ffmpeg(
        "-f",
        "lavfi",
        "-i",
        "flite=text=I spoke with Diane about the budget:voice=slt",
        earful.folder / "Diane.wav",
    )
    (earful.folder / "a.txt").write_text("Diane: I spoke with Mary\n\nBob: about the budget.\n")
    done = earful("align", "Diane.wav", "a.txt", "-f", "md")
    assert ('"Diane" has left the text' in done.err, "# Diane" in done.out) == (True, False)


@pytest.mark.parametrize("stem", ["talkwithdon", "doninterview", "calldontoday"])
def test_a_short_name_inside_a_file_name_leaves_the_title(earful, stem):
    talk = save(earful, f"{stem}.json", (1, 2, "I am Don."))
    done = earful("export", talk, "--replace", "Don -> Jo", "-f", "md", "-o", "out")
    assert "rename them" in done.err
    assert (earful.folder / f"out/{stem}.md").read_text().startswith("# Transcript")


def test_a_replaced_name_that_nobody_says_leaves_the_title_and_the_source(earful):
    talk = save(earful, "Diane_2.json", (1, 2, "Hello."), source="/talks/diane/2.wav")
    done = earful("export", talk, "--replace", "Diane -> Ann", "-f", "json,md", "-o", "out")
    assert "rename them" in done.err
    assert ["diane" in path.read_text().lower() for path in (earful.folder / "out").iterdir()] == [
        False
    ] * 2


def test_a_short_full_name_that_is_run_together_leaves_the_title(earful):
    talk = save(earful, "bowu.json", (1, 2, "I am with Bo Wu."))
    assert earful("export", talk, "--replace", "Bo Wu -> C", "-f", "md").out.startswith(
        "# Transcript"
    )


def test_a_percent_encoded_name_leaves_the_name_of_a_redaction(earful):
    earful(
        "redact",
        save(earful, "Jos%C3%A9.json", (1, 2, "I am José.")),
        "--terms",
        "José",
        "-o",
        "out",
    )
    assert {path.name[:9] for path in (earful.folder / "out").iterdir()} == {"redacted-"}


@pytest.mark.parametrize("kind", ["md", "txt", "srt"])
def test_a_name_that_was_changed_in_a_document_leaves_its_redactions_title_and_name(earful, kind):
    name = save(earful, "Diane.json", (1, 2, "So this is Diane, and I live in Texas."))
    earful("export", name, "-f", "json,md,txt,srt", "-o", "first")
    path = earful.folder / f"first/Diane.{kind}"
    path.write_text(path.read_text().replace("is Diane", "is Mary"))
    earful("redact", path, "--terms", "Texas", "-o", "out")
    results = list((earful.folder / "out").iterdir())
    assert ["Diane" in path.name + path.read_text() for path in results] == [False] * 2


@pytest.mark.parametrize("first", ["html", "docx", "md"])
def test_a_speaker_who_is_renamed_in_an_aligned_text_leaves_the_title(earful, default_model, first):
    shutil.copy(SAMPLE, earful.folder / "Miller.flac")
    turns = earful("transcribe", SAMPLE).out.replace(". ", ".\n\nBo: ")

    def align(text, formats):
        (earful.folder / "a.txt").write_text(text)
        return earful("align", "Miller.flac", "a.txt", "-f", formats, "-o", "out").err

    align(f"Miller: {turns}", first)
    told = align(f"Alice: {turns.replace('short', 'brief')}", "json")
    assert f"Miller.{first} still holds a name" in told
    assert f"Miller.{first} is from before the text changed" in told
    assert "Miller" not in (earful.folder / "out/Miller.json").read_text()


def test_a_newer_aligned_document_is_pointed_out_beside_its_json(earful, default_model):
    text = earful("transcribe", SAMPLE).out
    for word, kind in (("short", "json,docx"), ("brief", "docx")):
        assert "differs" not in earful("export", "out/sample.json").err
        (earful.folder / "a.txt").write_text(text.replace("short", word))
        earful("align", SAMPLE, "a.txt", "-f", kind, "-o", "out")
    assert "sample.docx differs from" in earful("export", "out/sample.json").err


@pytest.mark.parametrize("title", ["", "# Interview 1"])
def test_a_title_that_is_taken_out_of_an_aligned_document_stays_out(earful, default_model, title):
    shutil.copy(SAMPLE, earful.folder / "Okafor.flac")
    earful("transcribe", "Okafor.flac", "-f", "md", "-o", "out")
    align = ("align", "Okafor.flac", "out/Okafor.md", "-f", "md")
    assert earful(*align).out.startswith("# Okafor")
    path = earful.folder / "out/Okafor.md"
    path.write_text(path.read_text().replace("# Okafor", title))
    for text in (path, shutil.copy(path, earful.folder / "P4.md")):
        done = earful("align", "Okafor.flac", text, "-f", "md")
        assert ("Okafor" in done.out, "lacks the title" in done.err) == (False, True)


def test_a_title_goes_whole_if_it_is_a_file_name_that_is_hidden(earful):
    name = save(earful, "diane_miller.json", (1, 3, "I am Diane."))
    earful("export", name, "-f", "md", "-o", "out")
    earful("redact", "out/diane_miller.md", "--people", "Diane", "-o", "share")
    assert not [path for path in earful.folder.glob("share/*") if "miller" in path.read_text()]


def test_a_name_that_live_replaced_leaves_later_titles_and_sources(earful, default_model):
    options = ("--replace", "Everything -> Ann", "--save", "Everything-talk")
    assert "share an export" in earful("live", "-", *options, data=SAMPLE.read_bytes()).err
    for ending, kind in (("json", "md"), ("json", "json"), ("jsonl", "md")):
        written = earful("export", f"Everything-talk.{ending}", "-f", kind).out
        assert ("Ann runs" in written, "Everything" in written) == (True, False)


@pytest.mark.parametrize(
    ("said", "name", "new"),
    [
        ("昨天我和陈子至去了北京，然后回家。", "陈子至", "王小明"),
        ("昨天我和周杰伦去了北京，然后回家。", "周杰伦", "张杰伦"),
        ("私もダメよとフリーダが言う。", "フリーダ", "ハンナ"),
        ("เมื่อวานฉันไปกับสมชายที่ตลาด", "สมชาย", "วิทยา"),
        ("أمس ذهبت مع فاطمة إلى السوق.", "فاطمة", "ليلى"),
    ],
)
def test_a_replaced_name_without_a_capital_is_followed_as_any_other(earful, said, name, new):
    path = save(earful, f"{name}.json", (1, 5, said), source=f"{name}.wav")
    done = earful("export", path, "--replace", f"{name} -> {new}", "-f", "md,json", "-o", "out")
    assert "rename them" in done.err
    assert not [
        one for one in earful.folder.glob("out/*.*") if one.is_file() and name in one.read_text()
    ]
    earful("export", path, "-o", "out").assert_one_error(1, "would come back")


@pytest.mark.parametrize("count", [0, 1, 2])
def test_a_chinese_name_that_is_changed_by_hand_is_followed(earful, count):
    said = "昨天我和陈子至去了北京，然后陈子至回家了。"
    words = [{"word": letter, "start": i, "end": i + 1} for i, letter in enumerate(said)]
    segment = {
        "start": 0,
        "end": 30,
        "text": said.replace("陈子至", "王小明", count),
        "words": words,
    }
    (earful.folder / "陈子至.json").write_text(json.dumps({"segments": [segment]}))
    done = earful("export", "陈子至.json", "-f", "md")
    assert ('"陈子至" was changed or deleted, but is still' in done.err) == (count == 1)
    assert done.out.startswith("# Transcript" if count == 2 else "# 陈子至")


def test_a_redaction_in_a_subfolder_brings_no_name_back_unnoticed(earful):
    name = save(earful, "a.json", (1, 5, "I met Diane and Sheila in Texas."))
    earful("redact", name, "--terms", "Diane", "-o", "share")
    earful("redact", name, "--terms", "Sheila", "-f", "txt", "-o", "share/text/plain")
    assert "Diane" not in (earful.folder / "share/text/plain/a.txt").read_text()
    earful("export", name, "--replace", "Diane -> Ann", "-o", "final")
    for term, is_told in (("Sheila", True), ("Diane", False)):
        told = earful("redact", name, "--terms", term, "-o", f"final/{term}").err
        assert ("had a name taken out" in told) == is_told


@pytest.mark.published
def test_other_commands_tell_of_a_replaced_name_that_they_write(earful, default_model, voices):
    (earful.folder / "Everything").mkdir()
    talk = shutil.copy(SAMPLE, earful.folder / "Everything/a.flac")
    earful("transcribe", talk, "--replace", "Everything -> Ann", "-o", "Everything")
    assert 'had "Everything" replaced' in earful("dataset", talk, "-o", "set").err
    for command in ("vad", "speakers"):
        assert "had a name taken out" in earful(command, talk, "-f", "json", "-o", "Everything").err


def test_a_replacement_in_another_talk_of_that_name_blocks_no_edit(earful):
    (earful.folder / "other").mkdir()
    other = save(earful, "other/a.json", (1, 5, "We met Ann there."))
    earful("export", other, "--replace", "Ann -> Zoe", "-o", "other/out")
    for name in ("Diane", "Ann"):
        earful("export", save(earful, "a.json", (1, 5, f"I am {name}.")), "-o", "out")
    assert (earful.folder / "out/a.txt").read_text() == "I am Ann.\n"
