"""Pseudonyms through a batch, videos, and data sets."""

import json
import re
import shutil
import subprocess
import wave
from array import array

import pytest
from edited_talks import save
from program import BINARY, MODELS, SAMPLE, ffmpeg

DATASET = ("dataset", "--no-listening")


def texts_in(folder):
    return [path.read_text() for path in sorted(folder.glob("*.txt"))]


def test_each_person_has_one_number_through_a_batch_and_in_later_runs(earful):
    talks = {
        "a": "Diane met Tom Fox.",
        "b": "Fox asked Diane Miller and Ann Miller.",
        "c": "Miller saw Ann, Bo and DIANE.",
    }
    for name, text in talks.items():
        (earful.folder / f"{name}.txt").write_text(text)
    people = ("--people", "Diane Miller,Ann Miller,Tom Fox,Bo", "-o", "out")
    assert earful("redact", "a.txt", "b.txt", *people).status == 0
    assert earful("redact", "c.txt", *people).status == 0
    assert texts_in(earful.folder / "out") == [
        "[PERSON 1] met [PERSON 2].",
        "[PERSON 2] asked [PERSON 1] and [PERSON 3].",
        "[PERSON] saw [PERSON 3], [PERSON 4] and [PERSON 1].",
    ]
    (kept,) = earful.folder.glob("state/**/people.json")
    assert "iane" not in kept.read_text()
    shutil.rmtree(earful.folder / "out")
    earful("redact", "c.txt", "--people", "Bo", "-o", "out")
    assert texts_in(earful.folder / "out") == ["Miller saw Ann, [PERSON 1] and DIANE."]


def test_what_goes_from_one_input_stays_in_no_others_file_name(earful):
    (earful.folder / "a.txt").write_text("Write to okafor@example.org today.")
    (earful.folder / "okafor_followup.txt").write_text("It is fine.")
    redacted = earful("redact", "a.txt", "okafor_followup.txt", "--labels", "email", "-o", "out")
    assert redacted.status == 0
    assert sorted(path.name[:9] for path in earful.folder.glob("out/*.txt")) == [
        "a.txt",
        "redacted-",
    ]


def test_a_later_run_puts_no_words_back_even_after_a_correction(earful):
    (earful.folder / "a.txt").write_text("Diane moved to Texas last spring.")
    assert "stay out" not in earful("redact", "a.txt", "--people", "Diane", "-o", "out").err
    (earful.folder / "a.txt").write_text("Diane moved to Texas last autumn.")
    assert "stay out" in earful("redact", "a.txt", "--terms", "Texas", "-o", "out").err
    assert texts_in(earful.folder / "out") == ["[PERSON 1] moved to [REDACTED] last autumn."]


def test_an_earlier_result_that_holds_a_part_of_a_name_is_pointed_out(earful):
    (earful.folder / "a.txt").write_text("Robert said that Miller was late.")
    (earful.folder / "mueller.txt").write_text("Diane Miller and Jürgen Müller run the shop.")
    earful("redact", "a.txt", "--people", "Robert", "-o", "out")
    later = earful("redact", "mueller.txt", "--people", "Diane Miller,Jürgen Müller", "-o", "out")
    assert "a.txt is of another input" in later.err
    assert not list(earful.folder.glob("out/mueller*"))


def test_a_joined_file_name_and_lost_records_are_pointed_out(earful):
    (earful.folder / "khumalonotes.txt").write_text("Nothing much today.")
    (earful.folder / "b.txt").write_text("Zanele Khumalo works here.")
    earful("redact", "khumalonotes.txt", "--terms", "today", "-o", "out")
    later = ("redact", "b.txt", "--people", "Zanele Khumalo", "-o")
    assert "khumalonotes.txt is of another input" in earful(*later, "out").err
    shutil.rmtree(earful.folder / "state")
    assert "is not known, as when another computer" in earful(*later, "out").err


@pytest.mark.parametrize("move", [shutil.move, shutil.copytree])
def test_names_and_numbers_follow_a_folder_that_moves(earful, move):
    talks = {"a.1": "Bo met Diane Miller.", "b": "Ask dmiller, or Al.", "c": "Diane and Bo left."}
    for name, text in talks.items():
        (earful.folder / f"{name}.txt").write_text(text)
    earful("redact", "a.1.txt", "--people", "Bo,Diane Miller", "-o", "out")
    move(earful.folder / "out", earful.folder / "moved")
    assert "warning" not in earful("redact", "b.txt", "--people", "Al", "-o", "moved").err
    move(earful.folder / "moved", earful.folder / "last")
    earful("redact", "c.txt", "--terms", "left", "-o", "last")
    assert [(earful.folder / f"last/{name}.txt").read_text() for name in talks] == [
        "[PERSON 1] met [PERSON 2].",
        "Ask [PERSON 2], or [PERSON 3].",
        "[PERSON 2] and [PERSON 1] [REDACTED].",
    ]


@pytest.mark.parametrize(
    "change",
    [
        "cp first/* second",
        "cp first/a.txt second",
        "cp -r first second/inside",
        "mv first/* second; earful redact b.txt --terms Ask -o first",
        "rm -r second; mv first second; earful redact b.txt --terms Ask -o first",
        "rm -r second; mv first second; rm second/*.tsv",
    ],
)
def test_results_bring_what_went_from_them_wherever_they_go(earful, change):
    talks = {"a": "We met Diane Miller.", "b": "Ask Al.", "c": "Then Miller and Al left."}
    for name, text in talks.items():
        (earful.folder / f"{name}.txt").write_text(text)
    earful("redact", "a.txt", "--people", "Diane Miller", "-o", "first")
    earful("redact", "b.txt", "--people", "Al", "-o", "second")
    script = change.replace("earful", str(BINARY))
    subprocess.run(["sh", "-ec", script], cwd=earful.folder, env=earful.environment, check=True)
    assert (
        "another computer" not in earful("redact", "c.txt", "--terms", "left", "-o", "second").err
    )
    last = re.sub(r" \d", "", (earful.folder / "second/c.txt").read_text())
    assert last == f"Then [PERSON] and {'Al' if 'rm -r' in change else '[PERSON]'} [REDACTED]."


def test_what_lies_beside_an_edited_result_of_another_input_is_pointed_out(earful):
    ffmpeg("-i", SAMPLE, earful.folder / "talk.wav")
    name = talk(earful, "talk.wav")
    first = ("--terms", "This", "--with-audio", "--no-listening", "-f", "txt", "-o", "out")
    earful("redact", name, *first)
    (earful.folder / "b.txt").write_text("Ann and Bo run a bakery.")
    assert "warning" not in earful("redact", "b.txt", "--people", "Bo", "-o", "out").err
    later = ("redact", "b.txt", "--people", "Ann", "-o", "out")
    assert "talk.wav is of another input, and says" in earful(*later).err
    result = earful.folder / "out/talk.txt"
    result.write_text(result.read_text().replace("Ann", "X"))
    warnings = earful(*later).err
    assert "talk.wav is of another input, and has no unedited transcript" in warnings
    assert "talk.review.tsv is of another input" in warnings


def test_a_name_goes_with_a_title_joined_to_it_or_an_ending_of_its_language(earful):
    text = "김민수는 왔다. Я видел Ивана и Анну, а не анекдот. Ask mrsmiller, drmiller or Drew."
    (earful.folder / "a.txt").write_text(text)
    earful("redact", "a.txt", "--people", "김민수,Иван,Анна,Diane Miller", "-o", "out")
    assert re.sub(r" \d", "", (earful.folder / "out/a.txt").read_text()) == (
        "[PERSON] 왔다. Я видел [PERSON] и [PERSON], а не анекдот. Ask [PERSON], [PERSON] or Drew."
    )


def test_a_later_command_knows_a_name_with_another_ending(earful):
    (earful.folder / "a.txt").write_text("Анна и Γιώργος.")
    (earful.folder / "b.txt").write_text("Я видел Анну. Το σπίτι του Γιώργου, με τον Γιώργο.")
    earful("redact", "a.txt", "--terms", "Анна,Γιώργος", "-o", "out")
    earful("redact", "b.txt", "--terms", "видел", "-o", "out")
    assert (earful.folder / "out/b.txt").read_text().replace("[REDACTED]", "X") == (
        "Я X X. Το σπίτι του X, με τον X."
    )


def test_a_stale_clip_goes_even_after_one_that_was_deleted(earful):
    def cut(count):
        rows = [{"start": 2 * n, "end": 2 * n + 1.5, "text": "Go on."} for n in range(count)]
        (earful.folder / "a.json").write_text(json.dumps({"segments": rows}))
        assert earful(*DATASET, "a.json", "--audio", SAMPLE, "-o", "set").status == 0
        return sorted(earful.folder.glob("set/**/*.wav"))

    first, second, _ = cut(3)
    second.unlink()
    assert cut(1) == [first]


def test_a_name_in_a_longer_word_goes_or_is_pointed_out(earful):
    (earful.folder / "intwu.txt").write_text("DianeandBob, #teamwu and Dianesmith. Diane.")
    done = earful("redact", "intwu.txt", "--people", "Diane,Bob,Li Wu", "-o", "out")
    (result,) = earful.folder.glob("out/redacted-*.txt")
    left = re.sub(r"\[PERSON \d\]", "", result.read_text())
    assert left == ", # and Dianesmith. ."
    assert '"Dianesmith" stays' in done.err


def test_dropping_a_clip_keeps_the_corrections_in_the_manifest(earful):
    name = talk(earful, SAMPLE)
    earful(*DATASET, name, "-o", "set")
    manifest = earful.folder / "set/train/talk.clips/metadata.jsonl"
    rows = manifest.read_text().replace("now", "then").splitlines(keepends=True)
    manifest.write_text("".join(rows))
    manifest.with_name("talk-00001.wav").unlink()
    assert "no longer listed" in earful(*DATASET, name, "-o", "set").err
    assert manifest.read_text() == rows[1]
    assert "already done" in earful(*DATASET, name, "-o", "set").err


def test_the_last_clips_of_an_input_stay_deleted_unless_the_whole_set_was(earful):
    name = talk(earful, SAMPLE)
    earful(*DATASET, name, "-o", "set")
    for clip in earful.folder.glob("set/**/*.wav"):
        clip.unlink()
    for _ in range(2):
        assert "stay out (2)" in earful(*DATASET, name, "-o", "set").err
        assert not list(earful.folder.glob("set/**/*.wav"))
    shutil.rmtree(earful.folder / "set")
    earful(*DATASET, name, "-o", "set")
    assert len(list(earful.folder.glob("set/**/*.wav"))) == 2


def test_a_speaker_who_becomes_a_number_goes_from_the_text_with_other_people(earful):
    cue = "00:00:0{0}.000 --> 00:00:0{0}.900\n<v {1}>{2}\n\n".format
    text = cue(1, "Ann Lee", "Tell us, Okafor.") + cue(2, "Robert Okafor", "Yes.")
    (earful.folder / "a.vtt").write_text("WEBVTT\n\n" + text)
    earful("redact", "a.vtt", "--people", "Ann Lee", "-f", "txt", "-o", "out")
    assert "Tell us, [PERSON 2]." in texts_in(earful.folder / "out")[0]
    assert "names stay" in earful("redact", "a.vtt", "--terms", "Tell", "-o", "other").err


def test_a_redacted_transcript_never_gets_the_original_sound_by_itself(earful):
    ffmpeg("-i", SAMPLE, earful.folder / "talk.wav")
    name = talk(earful, "talk.wav")
    earful("redact", name, "--terms", "Ann", "--with-audio", "--no-listening", "-o", "out")
    assert (
        earful("export", "out/talk.json", "-f", "html", "--no-listening", "-o", "safe").status == 0
    )
    shutil.copy(earful.folder / "out/talk.json", earful.folder / "copy.json")
    page = earful("export", "copy.json", "-f", "html")
    assert "was not found" in page.err
    assert "base64" not in page.out


def test_what_went_from_a_folder_goes_from_its_later_inputs(earful):
    talks = {
        "a": "Sheila van der Berg of Acme Labs met Li Wu.",
        "liwu": "See sheila_notes.docx, #teamsheila, vanderberg, lwu and acme, uh, labs. Bo is in.",
    }
    for name, text in talks.items():
        (earful.folder / f"{name}.txt").write_text(text)
    first = ("--people", "Sheila van der Berg,Li Wu", "--terms", "Acme Labs", "-o", "out")
    earful("redact", "a.txt", *first)
    earful("redact", "liwu.txt", "--people", "Bo", "-o", "out")
    (later,) = earful.folder.glob("out/redacted-*.txt")
    assert re.sub(r" \d", "", later.read_text()) == (
        "See [PERSON]_notes.docx, #[PERSON], [PERSON], [PERSON] and [REDACTED], uh, [REDACTED]. "
        "[PERSON] is in."
    )
    assert later.read_text().count("[PERSON 1]") >= 2
    kept = list(earful.folder.glob("state/**/removed/*.json"))
    assert ["heila" in path.read_text() for path in kept] == [False, False]
    shutil.copy(MODELS.parent / "formats/removed-v1.json", kept[0].with_name("stored.json"))
    assert earful("redact", "a.txt", *first).status == 0


@pytest.mark.parametrize("sample", ["people-v1.json", "people-v1-salted.json"])
def test_stored_numbers_of_people_still_count(earful, sample):
    for name in ("Ann", "Bo"):
        (earful.folder / f"{name}-talk.txt").write_text(f"{name} spoke.")
    earful("redact", "Ann-talk.txt", "--people", "Ann", "-o", "out")
    (kept,) = earful.folder.glob("state/**/people.json")
    shutil.copy(MODELS.parent / "formats" / sample, kept)
    assert "PERSON 3" in earful("redact", "Bo-talk.txt", "--people", "Bo", "-o", "out").out


def test_a_listed_name_that_is_said_only_in_parts_has_one_number(earful):
    (earful.folder / "a.txt").write_text("Later Mary came. Then Ms Cruz left with Bo.")
    earful("redact", "a.txt", "--people", "Al Fox,Mary Cruz,Bo", "-o", "out")
    assert texts_in(earful.folder / "out") == [
        "Later [PERSON 1] came. Then Ms [PERSON 1] left with [PERSON 2]."
    ]


def test_nobody_gets_the_number_of_a_speaker_who_was_not_named(earful):
    name = save(earful, "a.json", (1, 2, "Hello.", "Speaker 1"), (3, 4, "I am Bo.", "Bo"))
    earful("redact", name, "--people", "Bo", "-f", "txt", "-o", "out")
    assert "Speaker 2: I am [PERSON 2]." in texts_in(earful.folder / "out")[0]


@pytest.mark.published
@pytest.mark.parametrize("space", ["\n", "\n\n"])
def test_a_name_that_ends_a_heading_takes_nothing_after_it(earful, published, space):
    published("bert-ner")
    text = f"Interview with Diane{space}Speaker 1: I thought you knew.\n"
    (earful.folder / "a.txt").write_text(text)
    earful("redact", "a.txt", "--labels", "person", "-o", "out")
    assert texts_in(earful.folder / "out") == [text.replace("Diane", "[PERSON 1]")]


def test_a_named_speaker_has_their_number_as_a_person(earful):
    cue = "00:00:0{0}.000 --> 00:00:0{0}.900\n<v {1}>{2}\n\n".format
    (earful.folder / "a.vtt").write_text(
        "WEBVTT\n\n" + cue(1, "Ann Lee", "Rain, Bo?") + cue(2, "Bo", "No.")
    )
    (earful.folder / "b.vtt").write_text("WEBVTT\n\n" + cue(1, "Bo", "Thanks, Ann."))
    earful("redact", "a.vtt", "b.vtt", "--people", "Ann Lee,Bo", "-f", "txt", "-o", "out")
    assert texts_in(earful.folder / "out")[1] == "Speaker 2: Thanks, [PERSON 1].\n"


@pytest.mark.published
def test_a_name_that_the_model_finds_in_one_talk_goes_from_all(earful, published):
    published("bert-ner")
    (earful.folder / "a.txt").write_text("My colleague Rose Whitlock lives in Leeds.")
    (earful.folder / "b.txt").write_text("The whitlock account is closed.")
    earful("redact", "a.txt", "b.txt", "--labels", "person", "-o", "out")
    assert texts_in(earful.folder / "out")[1] == "The [PERSON 1] account is closed.\n".strip()


def talk(earful, source):
    segments = [
        {"start": 0.7, "end": 3.5, "text": "This is Ann.", "speaker": "A"},
        {"start": 4.5, "end": 8, "text": 'Say "so", now.', "speaker": "B"},
    ]
    (earful.folder / "talk.json").write_text(
        json.dumps({"source": str(source), "segments": segments})
    )
    return "talk.json"


@pytest.mark.parametrize(("kind", "result"), [("mp4", "mp4"), ("mkv", "mkv"), ("ts", "mkv")])
def test_a_video_comes_out_with_its_picture_and_nothing_else_of_its_own(earful, kind, result):
    (earful.folder / "s.srt").write_text("1\n00:00:01,000 --> 00:00:02,000\nSecret\n")
    subtitles = {"mp4": "mov_text", "mkv": "srt"}.get(kind)
    video = earful.folder / f"v.{kind}"
    ffmpeg(
        *(
            "-f",
            "lavfi",
            "-i",
            "testsrc=d=9:s=64x48:r=5",
            "-i",
            SAMPLE,
            "-i",
            earful.folder / "s.srt",
        ),
        *("-c:v", "libx264", "-pix_fmt", "yuv420p", "-metadata", "title=Secret"),
        *("-bsf:v", "h264_metadata=sei_user_data=086f3693-b7b3-4f2c-9653-21492feee5b8+Secret"),
        *(("-c:s", subtitles) if subtitles else ("-sn",)),
        video,
    )
    redact = ("redact", talk(earful, video), "--terms", "Ann", "--with-audio", "--no-listening")
    assert "picture is unchanged" in earful(*redact, "-o", "out").err
    copy = earful.folder / f"out/talk.{result}"
    assert b"Secret" not in copy.read_bytes()
    probe = ["ffprobe", "-v", "error", "-show_entries", "stream=codec_type", "-of", "csv=p=0", copy]
    assert subprocess.check_output(probe, text=True).split() == ["video", "audio"]
    frames = ("-an", "-vsync", "passthrough", "-f", "rawvideo", "-")
    assert ffmpeg("-i", copy, *frames) == ffmpeg("-i", video, *frames)
    times = ["ffprobe", "-v", "error", "-show_entries", "packet=pts_time", "-of", "csv=p=0"]
    shown = subprocess.check_output([*times, "-select_streams", "v", copy], text=True)
    assert min(float(line.strip(",")) for line in shown.split()) < 0.3
    sound = array("h", ffmpeg("-i", copy, "-ar", "16000", "-f", "s16le", "-"))
    assert max(sound[16000:56000]) < 10 < 5000 < max(sound[72000:])
    earful(*redact, "--no-video", "-o", "sound")
    assert not list(earful.folder.glob(f"sound/*.{result}"))


def test_a_data_set_has_exact_clips_with_their_text_and_follows_corrections(earful):
    name = talk(earful, SAMPLE)
    assert earful(*DATASET, name, "-o", "set").status == 0
    folder = earful.folder / "set/train/talk.clips"
    rows = [json.loads(line) for line in (folder / "metadata.jsonl").read_text().splitlines()]
    assert [(row["text"], row["speaker"]) for row in rows] == [
        ("This is Ann.", "A"),
        ('Say "so", now.', "B"),
    ]
    stored = json.loads((MODELS.parent / "formats/dataset-v1.jsonl").read_text())
    assert rows[0] == stored
    with wave.open(str(folder / rows[0]["file_name"])) as clip:
        first = 2 * round(rows[0]["start"] * clip.getframerate())
        samples = clip.readframes(clip.getnframes())
    assert samples == ffmpeg("-i", SAMPLE, "-f", "s16le", "-")[first : first + len(samples)]
    assert "already done" in earful(*DATASET, name, "-o", "set").err
    (folder / rows[0]["file_name"]).unlink()
    (folder / "metadata.jsonl").write_text(json.dumps(rows[1]) + "\n")
    assert "already done" in earful(*DATASET, name, "-o", "set").err
    shutil.copytree(earful.folder / "set", earful.folder / "copy")
    assert "already done" in earful(*DATASET, name, "-o", "copy").err
    assert not list(earful.folder.glob(f"copy/**/{rows[0]['file_name']}"))
    (earful.folder / name).write_text((earful.folder / name).read_text() + "\n")
    assert "stay out (1)" in earful(*DATASET, name, "-o", "set").err
    assert not (folder / rows[0]["file_name"]).exists()
    assert json.loads((folder / "metadata.jsonl").read_text()) == rows[1]
    for manifest in folder.glob("metadata.*"):
        manifest.unlink()
    assert earful(*DATASET, name, "-o", "set", "--max-seconds", "3.3", "--redo").status == 0
    assert sorted(path.name for path in folder.iterdir()) == ["metadata.jsonl", "talk-00001.wav"]
    assert (earful.folder / "set/README.md").is_file()


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("Van Nguyen", "Van said no.", "[PERSON 1] said no."),
        ("Sarah Guest", "The Guest family came.", "The [PERSON 1] family came."),
        ("Jan van Berg", "Berg has a van.", "[PERSON 1] has a van."),
        ("Sarah (Guest)", "Sarah is our guest.", "[PERSON 1] is our guest."),
    ],
)
def test_a_word_that_is_also_a_role_goes_where_it_is_a_name(earful, name, text, expected):
    (earful.folder / "a.txt").write_text(text)
    assert earful("redact", "a.txt", "--people", name, "-o", "out").status == 0
    assert texts_in(earful.folder / "out") == [expected]


@pytest.mark.parametrize("speaker", ["KenjiTanaka", "kenji_tanaka2", "kenji.tanaka88"])
def test_a_speakers_joined_name_goes_in_its_parts(earful, speaker):
    cue = f"00:01.000 --> 00:04.000\n<v {speaker}>Ann saw /home/kenji and the Tanaka Report."
    (earful.folder / "a.vtt").write_text(f"WEBVTT\n\n{cue}\n")
    assert earful("redact", "a.vtt", "--people", "Ann", "-f", "txt", "-o", "out").status == 0
    (text,) = texts_in(earful.folder / "out")
    assert re.search(r"/home/\[PERSON.*\] and the \[PERSON.*\] Report", text)


def test_no_speaker_gets_the_number_of_someone_else(earful):
    cues = ("<v Diane Miller>I met Peter Novak.", "<v Miller, Diane>Hello again.")
    timed = (f"00:0{i}.000 --> 00:0{i}.900\n{cue}\n" for i, cue in enumerate(cues))
    (earful.folder / "a.vtt").write_text("\n".join(("WEBVTT\n", *timed)))
    earful("redact", "a.vtt", "--people", "Peter Novak", "-f", "txt", "-o", "out")
    (text,) = texts_in(earful.folder / "out")
    assert re.findall(r"\w+ \d", text) == ["Speaker 1", "PERSON 2", "Speaker 3"]


@pytest.mark.parametrize("stem", ["talk", "Diane"])
@pytest.mark.parametrize("folder", ["out", "out/more/subtitles"])
def test_a_talk_is_not_exported_into_its_own_redaction(earful, stem, folder):
    name = save(earful, f"{stem}.json", (1, 2, "I am Diane."))
    told = earful("redact", name, "--terms", "Diane", "-o", "out").err
    assert ("so its results have another" in told) == (stem == "Diane")
    earful("export", name, "-f", "srt", "-o", folder).assert_one_error(
        1, "a redaction of this talk"
    )
    other = save(earful, "other.json", (1, 2, "Good day."))
    assert "out holds redacted results" in earful("export", other, "-o", folder).err


@pytest.mark.parametrize("order", [1, -1])
def test_a_phone_number_that_went_once_goes_however_it_is_written(earful, order):
    first, second = ("555-021-7700", "triple five, oh twenty-one, double seven hundred")[::order]
    (earful.folder / "a.txt").write_text(f"Ring {first} now.")
    (earful.folder / "b.txt").write_text(f"Ann has {second}, and Bo has 555-999-1234.")
    earful("redact", "a.txt", "--labels", "phone", "-o", "out")
    earful("redact", "b.txt", "--terms", "Ann", "--keep-contacts", "-o", "out")
    assert texts_in(earful.folder / "out")[1] == "[REDACTED] has [PHONE], and Bo has 555-999-1234."


def test_a_spoken_tag_goes_and_a_possible_handle_is_pointed_out(earful):
    (earful.folder / "a.txt").write_text("Hashtag teamdiane, or find Diane at dianebakes")
    done = earful("redact", "a.txt", "--people", "Diane", "-o", "out")
    assert "teamdiane" not in texts_in(earful.folder / "out")[0]
    assert '"dianebakes" stays' in done.err


@pytest.mark.parametrize("opening", ["<!DOCTYPE html>", ""])
def test_the_cells_of_a_pages_table_are_not_joined(earful, opening):
    row = "<tr><td>A<b>nn</b></td><td>yes</td><!-- Ann --></tr><dl><dt>Ann</dt><dd>no</dd></dl>"
    (earful.folder / "a.html").write_text(f"{opening}<table>{row}")
    earful("redact", "a.html", "--people", "Ann", "-o", "out")
    assert texts_in(earful.folder / "out") == ["[PERSON 1] yes\n\n[PERSON 1] no\n"]


@pytest.mark.parametrize("kind", ["docx", "md", "html"])
def test_a_name_within_a_title_goes_as_it_does_from_the_files_name(earful, kind):
    name = save(earful, "withdianefinal.json", (1, 2, "This is Diane."))
    earful("export", name, "-f", kind, "-o", "first")
    earful("redact", f"first/withdianefinal.{kind}", "--people", "Diane", "-o", "out")
    results = list((earful.folder / "out").iterdir())
    assert ["diane" in (path.name + path.read_text()).lower() for path in results] == [False] * 2


def test_a_letter_of_a_name_that_is_spelt_out_gives_nothing_away(earful):
    (earful.folder / "a.txt").write_text("It is Diane, D-I-A-N-E.")
    earful("redact", "a.txt", "--people", "Diane", "-o", "out")
    assert "D-I" not in (earful.folder / "out/a.txt").read_text()
