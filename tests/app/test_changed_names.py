"""What a user takes out of a text stays out of all that is made from it."""

import json
import os
import re
import shutil

import pytest
from program import MODELS, SAMPLE, ffmpeg


def save(earful, name, *segments, **more):
    keys = ("start", "end", "text", "speaker")
    rows = [dict(zip(keys, row, strict=False)) for row in segments]
    (earful.folder / name).write_text(json.dumps({"segments": rows, **more}))
    return name


def clip_texts(earful):
    (manifest,) = earful.folder.glob("set/**/metadata.jsonl")
    rows = [json.loads(line) for line in manifest.read_text().splitlines()]
    assert sorted(manifest.parent.glob("*.wav")) == [manifest.parent / r["file_name"] for r in rows]
    return [row["text"] for row in rows]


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


@pytest.mark.parametrize("kind", ["json", "txt"])
def test_a_sessions_events_point_to_its_corrected_files(earful, kind):
    commit = {"type": "commit", "text": " I am Diane.", "start": 1, "end": 2}
    (earful.folder / "q.jsonl").write_text(json.dumps(commit) + "\n")
    text = earful("export", "q.jsonl", "-f", kind).out
    (earful.folder / f"q.{kind}").write_text(text)
    assert earful("export", "q.jsonl").err == ""
    (earful.folder / f"q.{kind}").write_text(text.replace("Diane", "Mary"))
    assert f"q.{kind} differs from" in earful("export", "q.jsonl").err


def test_deleted_speech_stays_out_of_a_data_set_that_is_cut_anew(earful):
    def cut(*segments):
        name = save(earful, "a.json", *segments)
        done = earful("dataset", name, "--audio", SAMPLE, "--no-listening", "-o", "set")
        assert "warning" not in done.err
        return clip_texts(earful)

    assert cut((0.7, 3.5, "Secret."), (4.5, 7, "Open.")) == ["Secret.", "Open."]
    (earful.folder / "set/train/a.clips/a-00001.wav").unlink()
    assert cut((0.7, 3.5, "Secret."), (4.5, 7, "Open.")) == ["Open."]
    pieces = ((0.7, 2, "Sec."), (2.3, 3.5, "Ret."), (4.5, 7, "Open."))
    assert cut(*pieces) == ["Open."]
    (history,) = earful.folder.glob("state/**/*.clips.json")
    shutil.copy(MODELS.parent / "formats/clips-v1.json", history)
    assert cut(*pieces[:2], (4.5, 7, "Now deleted.")) == ["Sec.", "Ret."]


@pytest.mark.published
def test_no_clip_says_a_name_that_was_changed(earful, default_model):
    text = earful("transcribe", SAMPLE, "-f", "json").out
    (earful.folder / "a.json").write_text(text.replace("Everything", "Alexandra"))
    assert "--no-listening keeps them" in earful("dataset", "a.json", "-o", "set").err
    heard = earful("transcribe", "set/train").out
    assert "short recording" in heard
    assert "voice never leaves" in heard
    assert "everything" not in heard.lower()
    earful("dataset", "a.json", "--no-listening", "-o", "set")
    assert "Alexandra runs" in " ".join(clip_texts(earful))


@pytest.mark.parametrize("kind", ["srt", "txt", "md", "timed.txt", "tsv"])
@pytest.mark.parametrize("word", ["Diane", "Okafor"])
def test_a_correction_in_another_format_is_pointed_out_however_old(earful, kind, word):
    name = save(earful, "a.json", (1, 3, "Um, Diane paid twenty five dollars.", "Okafor"))
    earful("export", name, "-f", kind, "--style", "clean", "-o", ".")
    assert earful("export", name).err == ""
    path = earful.folder / f"a.{kind}"
    path.write_text(path.read_text().replace(word, "Anna"))
    os.utime(path, (1, 1))
    done = earful("redact", name, "--terms", "paid", "-o", "out")
    assert f'a.{kind} differs from a.json, as at "{word}"' in done.err


def test_other_files_in_the_output_folder_are_compared_whoever_wrote_them(earful):
    export = ("export", save(earful, "a.json", (1, 3, "Diane met Sheila.")), "-o", "out")
    earful(*export, "-f", "srt")
    subtitles = earful.folder / "out/a.srt"
    subtitles.write_text(subtitles.read_text().replace("Sheila", "Beth"))
    done = earful(*export, "-f", "vtt", "--replace", "Diane -> Mary")
    assert 'a.srt differs from a.json, as at "Sheila"' in done.err
    assert "a.srt still holds a name" in done.err


def test_a_renamed_speaker_leaves_the_title(earful):
    word = {"word": " Hello.", "start": 1, "end": 2, "speaker": "Bob Miller"}
    segment = {"start": 1, "end": 2, "text": "Hello.", "speaker": "Guest", "words": [word]}
    (earful.folder / "Bob_Miller.json").write_text(json.dumps({"segments": [segment]}))
    assert earful("export", "Bob_Miller.json", "-f", "md").out.startswith("# Transcript")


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


def test_a_clip_goes_with_its_line(earful):
    name = save(earful, "a.json", (0.7, 3.5, "Secret."), (4.5, 7, "Open."))
    command = ("dataset", name, "--audio", SAMPLE, "--no-listening", "-o", "set")
    earful(*command)
    manifest = earful.folder / "set/train/a.clips/metadata.jsonl"
    manifest.write_text(manifest.read_text().splitlines(keepends=True)[1])
    assert "now deleted too" in earful(*command).err
    assert clip_texts(earful) == ["Open."]
    earful(*command, "--max-seconds", "9")
    assert clip_texts(earful) == ["Open."]


@pytest.mark.published
def test_a_name_that_is_replaced_at_once_or_aligned_away_is_in_no_sound_or_title(
    earful, default_model
):
    shutil.copy(SAMPLE, earful.folder / "Everything.flac")
    replace = ("--replace", "everything -> Alexandra")
    runs = [earful("transcribe", "Everything.flac", *replace, "-f", "html,json,txt", "-o", "a")]
    text = earful.folder / "a/Everything.txt"
    text.write_text("A talk with Everything, from March\n\n" + text.read_text())
    runs.append(
        earful("align", "Everything.flac", "a/Everything.txt", "-f", "html,json", "-o", "b")
    )
    for done in runs:
        assert "is silent where" in done.err
        assert "rename them" in done.err
    for path in earful.folder.glob("[ab]/Everything.[hj]*"):
        assert "Everything" not in path.read_text()
    page = earful("export", "a/Everything.json", "--audio", SAMPLE, "-f", "html")
    assert "is silent where" in page.err
    assert "Everything" not in page.out
    assert "no new clip holds" in earful("dataset", SAMPLE, *replace, "-o", "set").err
    assert "would come back" in earful("dataset", SAMPLE, "-o", "set").err
    assert "would come back" in earful("transcribe", "Everything.flac", "-o", "a").err
    assert not any(b"Everything" in path.read_bytes() for path in earful.folder.glob("a/.earful/*"))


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


def test_a_second_transcript_puts_no_clips_beside_those_of_the_first(earful):
    options = ("--audio", SAMPLE, "--no-listening", "-o", "set")
    earful("dataset", save(earful, "a.json", (0.7, 3.5, "Diane."), (4.5, 7, "Open.")), *options)
    copy = shutil.copy(SAMPLE, earful.folder)
    second = ("dataset", save(earful, "b.json", (4.5, 7, "Open.")), "--audio", copy, *options[2:])
    earful(*second).assert_one_error(1, "a.clips already has clips")
    (kept,) = earful.folder.glob("state/**/*.cut.json")
    shutil.copy(MODELS.parent / "formats/cut-v1.json", kept)
    earful(*second).assert_one_error(1, "a.clips already has clips")
    shutil.rmtree(earful.folder / "set/train/a.clips")
    earful(*second)
    assert clip_texts(earful) == ["Open."]


@pytest.mark.published
def test_the_result_of_a_piped_text_is_kept_and_an_outdated_one_is_not(earful, default_model):
    text = earful("transcribe", SAMPLE).out
    align = ("align", SAMPLE, "-f", "txt", "-o", "out")
    earful(*align, "-", data=text.replace("short", "little").encode())
    for word in ("brief", "short"):
        (earful.folder / "a.txt").write_text(text.replace("short", word))
        earful(*align, "a.txt")
    (backup,) = earful.folder.glob("out/*.bak*")
    assert "little recording" in backup.read_text()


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


def test_a_replacement_that_finds_nothing_is_named(earful):
    name = save(earful, "a.json", (1, 3, "Diane met Sheila."))
    done = earful("export", name, "--replace", "Diana -> Mary, Sheila -> Jo")
    assert (done.out, done.err.count("to replace")) == ("Diane met Jo.\n", 1)
    assert '"Diana"' in done.err


@pytest.mark.published
@pytest.mark.parametrize("kind", ["json", "srt"])
def test_names_that_are_swapped_are_in_no_clip(earful, default_model, shared, kind):
    ffmpeg(
        "-ss",
        "10",
        "-i",
        shared / "data/speech/long/phone-call.flac",
        "-t",
        "11",
        earful.folder / "a.wav",
    )
    earful("transcribe", "a.wav", "-f", kind, "-o", ".")
    swap = ("--replace", "Diane -> Sheila, Sheila -> Diane")
    earful("dataset", f"a.{kind}", "--audio", "a.wav", *swap, "-o", "set")
    heard = earful("transcribe", "set/train").out
    assert ("Chicago" in heard, "Diane" in heard, "Sheila" in heard) == (True, False, False)


@pytest.mark.published
def test_a_replacement_reaches_a_known_voice(earful, default_model, voices):
    (earful.folder / "known").mkdir()
    shutil.copy(SAMPLE, earful.folder / "known/Diane Miller.flac")
    done = earful("transcribe", SAMPLE, "--voices", "known", "--replace", "Diane -> Mary")
    assert done.out.startswith("Mary Miller: ")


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
def test_names_that_are_little_words_or_much_like_the_new_ones_are_in_no_clip(
    earful, default_model
):
    lines = (
        "Will called me last night about the money",
        "We gave the keys to May after lunch",
        "I spoke with Diane about the budget",
        "The weather was fine on the way home",
    )
    (earful.folder / "t.txt").write_text(". ".join(lines) + ".")
    ffmpeg(
        "-f",
        "lavfi",
        "-i",
        f"flite=textfile={earful.folder}/t.txt:voice=slt",
        earful.folder / "a.wav",
    )
    earful("dataset", "a.wav", "--replace", "Will -> he, May -> Susan, Diane -> Diana", "-o", "set")
    for text in (" ".join(clip_texts(earful)), earful("transcribe", "set/train").out):
        assert "weather was fine" in text
        assert not re.search(r"(?i)\b(will|may|dian.|robert|susan)\b", text)


@pytest.mark.parametrize("second", ["b.json", "fixed/a.json"])
@pytest.mark.parametrize("is_run_again", [False, True])
def test_a_dropped_clip_stays_out_when_another_transcript_takes_over(earful, second, is_run_again):
    (earful.folder / "fixed").mkdir()
    segments = ((0.7, 3.5, "Diane."), (4.5, 7, "Open."))
    options = ("--audio", SAMPLE, "--no-listening", "-o", "set")
    earful("dataset", save(earful, "a.json", *segments), *options)
    (earful.folder / "set/train/a.clips/a-00001.wav").unlink()
    save(earful, second, *segments, language="en")
    earful("dataset", "a.json" if is_run_again else second, *options)
    shutil.move(earful.folder / "set/train/a.clips", earful.folder / "away")
    earful("dataset", second, *options)
    assert clip_texts(earful) == ["Open."]


def test_a_dropped_clip_is_not_taken_for_a_replacement_made_elsewhere(earful):
    name = save(earful, "a.json", (0.7, 3.5, "Diane."), (4.5, 7, "Open."))
    earful("export", name, "--replace", "Diane -> Mary", "-o", "out")
    command = ("dataset", name, "--audio", SAMPLE, "--no-listening", "-o", "set")
    earful(*command)
    (earful.folder / "set/train/a.clips/a-00001.wav").unlink()
    earful(*command)
    assert earful(*command, "--max-seconds", "9").status == 0


def test_a_changed_name_leaves_the_gaps(earful):
    gap = {"start": 3, "end": 5, "reason": "unscripted", "speaker": "Sheila"}
    name = save(earful, "a.json", (1, 2, "I am Beth.", "Beth"), text="I am Sheila.", gaps=[gap])
    assert "Sheila" not in earful("export", name, "-f", "json").out


@pytest.mark.published
def test_a_replaced_name_is_silent_whatever_is_heard_and_written_there(earful, default_model):
    text = earful("transcribe", SAMPLE, "-f", "json").out
    (earful.folder / "a.json").write_text(text.replace(" your own", " Yuri own"))
    earful("dataset", "a.json", "-o", "set", "--no-listening")
    (clip,) = earful.folder.glob("set/**/a-00002.wav")
    clip.write_bytes(clip.read_bytes()[:-100])
    done = earful("dataset", "a.json", "--replace", "Yuri -> her", "-o", "set")
    assert "a-00002.wav.bak may keep a name" in done.err
    assert "her own" not in " ".join(clip_texts(earful))


@pytest.mark.published
def test_aligned_corrections_are_kept_when_a_name_is_replaced(earful, default_model):
    earful("transcribe", SAMPLE, "-f", "json,txt", "-o", "out")
    text = (earful.folder / "out/sample.txt").read_text()
    (earful.folder / "a.txt").write_text(text.replace("short", "brief"))
    earful("align", SAMPLE, "a.txt", "-f", "srt", "-o", "out")
    earful("export", "out/sample.json", "--replace", "Everything -> Ann", "-f", "srt", "-o", "out")
    assert "brief" in (earful.folder / "out/sample.srt.bak").read_text()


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


def test_a_part_of_a_replaced_name_that_stays_is_pointed_out(earful):
    name = save(earful, "a.json", (1, 3, "Diane Miller met Sheila. Hi Diane.", "SheilaJones"))
    done = earful("export", name, "--replace", "Diane Miller -> Ann Roe, Sheila -> Kim")
    assert re.findall(r'"(\w+)" is still', done.err) == ["Diane", "Sheila"]


@pytest.mark.parametrize("name", ["Will", "May"])
def test_a_name_that_is_a_little_word_is_followed_like_any_other(earful, name):
    stem = f"{name.lower()}_call"
    export = ("export", save(earful, f"{stem}.json", (1, 3, f"{name} left.")), "-o", "out")
    earful(*export, "-f", "srt")
    done = earful(*export, "-f", "md", "--replace", f"{name} -> Peter")
    assert f"{stem}.srt still holds a name" in done.err
    assert (earful.folder / f"out/{stem}.md").read_text().startswith("# Transcript")
    earful(*export, "-f", "md").assert_one_error(1, f'"{name}" taken out')


@pytest.mark.published
def test_a_transcript_of_redacted_audio_does_not_vouch_for_the_original(earful, default_model):
    ffmpeg("-i", SAMPLE, earful.folder / "a.wav")
    earful("redact", "a.wav", "--terms", "computer", "-o", "share")
    earful("transcribe", "share/a.wav", "-f", "json", "-o", ".")
    assert "is silent" not in earful("export", "a.json", "-f", "html").err
    shutil.move(earful.folder / "share", earful.folder / "sent")
    assert "is silent where" in earful("export", "a.json", "-f", "html").err
    earful("dataset", "a.json", "-o", "set")
    heard = earful("transcribe", "set/train").out
    assert ("short recording" in heard, "computer" in heard) == (True, False)


@pytest.mark.published
def test_a_deleted_name_is_silent_though_it_is_heard_as_a_little_word(earful, default_model):
    text = earful("transcribe", SAMPLE, "-f", "json").out.replace('" on"', '" Ron"')
    (earful.folder / "a.json").write_text(text.replace("runs on your", "runs your"))
    assert "is silent where" in earful("export", "a.json", "-f", "html").err
    done = earful("redact", "a.json", "--terms", "short", "--with-audio", "-o", "out")
    assert done.out.count("UNTRANSCRIBED") == 1


@pytest.mark.published
def test_a_name_that_was_changed_by_one_letter_is_silent_in_a_later_command(earful, default_model):
    text = "I spoke with Diane about the budget. The weather was fine on the way home."
    ffmpeg("-f", "lavfi", "-i", f"flite=text={text}:voice=slt", earful.folder / "a.wav")
    earful("transcribe", "a.wav", "--replace", "Diane -> Diana", "-f", "json", "-o", "out")
    assert "Diana" in (earful.folder / "out/a.json").read_text()
    earful("dataset", "out/a.json", "-o", "set")
    assert ["weather" in text and "Dian" not in text for text in clip_texts(earful)] == [True]


def with_words(text, spoken, speaker=None):
    words = [{"word": f" {w}", "start": i, "end": i + 1} for i, w in enumerate(spoken.split())]
    segment = {"start": 0, "end": len(words), "text": text, "speaker": speaker, "words": words}
    return json.dumps({"version": 1, "text": spoken, "segments": [segment]})


def test_an_edit_in_the_wrong_copy_is_shown_to_lose(earful):
    (earful.folder / "a.json").write_text(with_words("I am Diane.", "I am Mary."))
    assert '"Diane." is written and not "Mary."' in earful("export", "a.json").err


@pytest.mark.parametrize(("speaker", "is_told"), [("Diane Lee", True), ("Ann", False)])
def test_a_name_that_left_the_text_but_not_the_speakers_is_pointed_out(earful, speaker, is_told):
    (earful.folder / "a.json").write_text(with_words("I am Mary.", "I am Diane.", speaker))
    assert ('"Diane" has left the text' in earful("export", "a.json").err) == is_told


@pytest.mark.parametrize("folders", [("set", "other"), ("other", "set")])
def test_a_renamed_data_set_does_not_take_the_drops_of_its_twin(earful, folders):
    whole, thinned = folders
    options = ("--audio", SAMPLE, "--no-listening", "-o")
    name = save(earful, "a.json", (0.7, 3.5, "Diane."), (4.5, 7, "Open."))
    for folder in folders:
        earful("dataset", name, *options, folder)
    (earful.folder / thinned / "train/a.clips/a-00001.wav").unlink()
    earful("dataset", name, *options, thinned)
    manifest = earful.folder / whole / "train/a.clips/metadata.jsonl"
    manifest.write_text(manifest.read_text().replace("Open", "Opened"))
    (earful.folder / whole).rename(earful.folder / "new")
    earful("dataset", name, "--max-seconds", "14", *options, "new")
    assert len(list(earful.folder.glob("new/train/*/*.wav"))) == 2


def test_a_table_is_refused_with_the_formats_that_can_be_read(earful):
    (earful.folder / "a.tsv").write_text("start\tend\ttext\n0\t1000\tHello.\n")
    earful("redact", "a.tsv", "--terms", "Ann", "-o", "out").assert_one_error(1, "is a table")


@pytest.mark.published
def test_a_name_is_silent_though_neither_it_nor_its_pseudonym_has_a_capital(earful, default_model):
    text = "The patient is called hope. The weather was fine on the way home."
    ffmpeg("-f", "lavfi", "-i", f"flite=text={text}:voice=rms", earful.folder / "a.wav")
    earful("transcribe", "a.wav", "-f", "json", "-o", "t")
    earful("export", "t/a.json", "--replace", "Hope -> someone", "-f", "json", "-o", "out")
    earful("dataset", "out/a.json", "-o", "set")
    heard = earful("transcribe", "set/train").out.lower()
    assert ("weather" in heard, "hope" in heard) == (True, False)


@pytest.mark.parametrize("name", ["Pat", "Dian"])
def test_a_replacement_that_is_only_inside_words_is_named(earful, name):
    talk = save(earful, "a.json", (1, 2, "Diane is a patient."))
    assert f'no "{name}"' in earful("export", talk, "--replace", f"{name} -> Liz").err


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


@pytest.mark.parametrize(
    ("kind", "old", "new"),
    [("txt", "Speaker 1", "Host"), ("srt", ":01,", ":00,"), ("timed.txt", "left.", "left!")],
)
def test_any_edit_of_another_format_is_pointed_out(earful, kind, old, new):
    talk = save(earful, "a.json", (1, 2, "She left.", "Speaker 1"), (3, 4, "Why?", "Speaker 2"))
    earful("export", talk, "-f", f"json,{kind}", "--cue-columns", "20", "-o", "out")
    assert earful("export", "out/a.json").err == ""
    other = earful.folder / f"out/a.{kind}"
    other.write_text(other.read_text().replace(old, new))
    assert "corrections there are not used" in earful("export", "out/a.json").err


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
@pytest.mark.parametrize(("title", "is_told"), [("sample", False), ("Quarterly review", True)])
def test_a_markdown_title_that_was_edited_is_not_dropped_in_silence(
    earful, default_model, title, is_told
):
    text = earful("transcribe", SAMPLE, "-f", "md").out
    (earful.folder / "sample.md").write_text(re.sub(r"\A# .*", f"# {title}", text))
    assert (title in earful("align", SAMPLE, "sample.md").err.replace("sample.md", "")) == is_told


@pytest.mark.published
def test_a_surname_that_is_a_common_word_is_silent_after_a_title(earful, default_model):
    text = "I spoke with Mister So last week. The weather was fine on the way home."
    ffmpeg("-f", "lavfi", "-i", f"flite=text={text}:voice=rms", earful.folder / "a.wav")
    assert "Mr. So" in earful("transcribe", "a.wav").out
    earful("dataset", "a.wav", "--replace", 'So -> ""', "-o", "set")
    assert not re.search(r"(?i)\bso\b", earful("transcribe", "set/train").out)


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


@pytest.fixture
def cut(earful):
    """Cuts a data set of two clips, and does so again when it is called."""
    talk = save(earful, "a.json", (0.7, 3.5, "I am Diane."), (4.5, 7, "Open."))

    def again(*options):
        return earful("dataset", talk, "--audio", SAMPLE, "--no-listening", "-o", "set", *options)

    again()
    return again


def test_clips_go_with_the_last_of_their_lines(earful, cut):
    (earful.folder / "set/train/a.clips/metadata.jsonl").write_text("\n")
    for options in ((), (), ("--max-seconds", "12")):
        assert cut(*options).status == 0
        assert not list(earful.folder.glob("set/train/*/*"))


def test_a_converted_clip_keeps_its_corrected_line(earful, cut):
    clips = earful.folder / "set/train/a.clips"
    ffmpeg("-i", clips / "a-00001.wav", clips / "a-00001.flac")
    (clips / "a-00001.wav").unlink()
    rows = (clips / "metadata.jsonl").read_text().replace("1.wav", "1.flac").replace("am", "was")
    (clips / "metadata.jsonl").write_text(rows)
    cut()
    assert (clips / "metadata.jsonl").read_text() == rows


def test_a_renamed_clip_is_pointed_out_when_a_name_changes(earful, cut):
    clips = earful.folder / "set/train/a.clips"
    (clips / "a-00001.wav").rename(clips / "intro.wav")
    assert "intro.wav may keep a name" in cut("--replace", "Diane -> Mary").err


def test_segments_that_were_moved_without_their_times_are_pointed_out(earful):
    talk = save(earful, "a.json", (3, 4, "Two."), (1, 2, "One."), version=1)
    assert "order of their times" in earful("export", talk).err


@pytest.mark.parametrize(
    "struck", ["<s>Diane</s>", "<DEL>Dia\nne</DEL>", "~~Diane~~", "D\u0336i\u0336"]
)
def test_a_name_that_is_struck_out_in_subtitles_is_deleted(earful, struck):
    (earful.folder / "a.srt").write_text(f"1\n00:00:01,000 --> 00:00:02,000\nI am {struck} Ann.\n")
    assert earful("export", "a.srt", "-f", "txt").out == "I am Ann.\n"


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


@pytest.mark.parametrize("place", ["test/a.clips", "train/phone.clips", "train/a.clips/best"])
def test_a_moved_clip_is_pointed_out_when_a_name_changes(earful, cut, place):
    folder = earful.folder / "set" / place
    folder.mkdir(parents=True)
    shutil.move(earful.folder / "set/train/a.clips/a-00001.wav", folder)
    told = cut("--replace", "Diane -> Mary").err
    assert (f"{place} may keep a name" in told, told.count("may keep")) == (True, 1)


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


def test_dropped_clips_stay_out_of_a_renamed_data_set_whose_clips_were_moved_away(earful, cut):
    (earful.folder / "set/train/a.clips/a-00001.wav").unlink()
    cut()
    shutil.move(earful.folder / "set/train/a.clips", earful.folder / "away")
    (earful.folder / "set").rename(earful.folder / "new")
    second = save(earful, "b.json", (0.7, 3.5, "I am Diane."), (4.5, 7, "Open."), language="en")
    earful("dataset", second, "--audio", SAMPLE, "--no-listening", "-o", "new")
    assert [path.name for path in earful.folder.glob("new/train/*/*.wav")] == ["b-00002.wav"]


def test_an_entry_with_no_arrow_is_pointed_out(earful, cut):
    pairs = ("--replace", "Diane \u2013> Mary, Open -> Shut")
    assert [
        "has no arrow" in done.err for done in (earful("export", "a.json", *pairs), cut(*pairs))
    ] == [True] * 2


def test_older_results_are_pointed_out_when_the_new_ones_take_another_stem(earful):
    earful("export", save(earful, "a.json", (1, 2, "I am Diane.")), "-f", "json,txt", "-o", "out")
    done = earful("export", "out/a.json", "--replace", "Diane -> Ann", "-f", "txt", "-o", "out")
    assert (earful.folder / "out/a-2.txt").exists()
    assert "a.txt still holds" in done.err


@pytest.mark.published
def test_no_clip_holds_the_echo_of_a_changed_name(earful, default_model, shared):
    graph = "[0]atrim=10:19,asetpts=N/SR/TB,asplit[a][b];[b]adelay=500,volume=0.3[c];[a][c]join"
    ffmpeg(
        "-i",
        shared / "data/speech/long/phone-call.flac",
        "-filter_complex",
        graph,
        earful.folder / "a.wav",
    )
    earful("transcribe", "a.wav", "--channels", "split", "-f", "json", "-o", "t")
    (segment, *_) = (
        s
        for s in json.loads((earful.folder / "t/a.json").read_text())["segments"]
        if "Diane" in s["text"]
    )
    (name,) = (word for word in segment["words"] if "Diane" in word["word"])
    earful("dataset", "t/a.json", "--replace", "Diane -> Ann", "--min-seconds", "0.3", "-o", "set")
    rows = map(
        json.loads, (earful.folder / "set/train/a.clips/metadata.jsonl").read_text().splitlines()
    )
    assert min(row["start"] for row in rows if row["end"] > name["end"]) >= name["end"] + 0.5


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
