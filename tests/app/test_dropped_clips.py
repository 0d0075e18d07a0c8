"""A data set follows the clips and lines that a user deletes, converts or moves."""

import shutil

import pytest
from edited_talks import clip_texts, save
from program import MODELS, SAMPLE, ffmpeg


@pytest.fixture
def cut(earful):
    """Cuts a data set of two clips, and does so again when it is called."""
    talk = save(earful, "a.json", (0.7, 3.5, "I am Diane."), (4.5, 7, "Open."))

    def again(*options):
        return earful("dataset", talk, "--audio", SAMPLE, "--no-listening", "-o", "set", *options)

    again()
    return again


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


@pytest.mark.parametrize("place", ["test/a.clips", "train/phone.clips", "train/a.clips/best"])
def test_a_moved_clip_is_pointed_out_when_a_name_changes(earful, cut, place):
    folder = earful.folder / "set" / place
    folder.mkdir(parents=True)
    shutil.move(earful.folder / "set/train/a.clips/a-00001.wav", folder)
    told = cut("--replace", "Diane -> Mary").err
    assert (f"{place} may keep a name" in told, told.count("may keep")) == (True, 1)


def test_dropped_clips_stay_out_of_a_renamed_data_set_whose_clips_were_moved_away(earful, cut):
    (earful.folder / "set/train/a.clips/a-00001.wav").unlink()
    cut()
    shutil.move(earful.folder / "set/train/a.clips", earful.folder / "away")
    (earful.folder / "set").rename(earful.folder / "new")
    second = save(earful, "b.json", (0.7, 3.5, "I am Diane."), (4.5, 7, "Open."), language="en")
    earful("dataset", second, "--audio", SAMPLE, "--no-listening", "-o", "new")
    assert [path.name for path in earful.folder.glob("new/train/*/*.wav")] == ["b-00002.wav"]


def test_a_hint_for_a_transcript_is_pointed_out(cut):
    assert "has no arrow" in cut("--hints", "Diane = Mary, Open -> Shut").err


def test_a_name_that_is_changed_in_a_label_is_said_to_stay_in_its_clip(earful, cut):
    assert "has been edited" not in cut().err
    manifest = earful.folder / "set/train/a.clips/metadata.jsonl"
    manifest.write_text(manifest.read_text().replace("Diane", "Mary"))
    assert "has been edited, which changes no sound" in cut().err


def mute(clip):
    sound = clip.read_bytes()
    clip.write_bytes(sound[:1000] + bytes(len(sound) - 1000))
    return clip.read_bytes()


def test_a_muted_clip_stays_as_it_is_while_its_times_do(earful, cut):
    clip = earful.folder / "set/train/a.clips/a-00001.wav"
    muted = mute(clip)
    for limit in ("9", "10"):
        cut("--max-seconds", limit)
        assert (clip.read_bytes(), clip_texts(earful)) == (muted, ["I am Diane.", "Open."])
    cut("--redo")
    assert clip.read_bytes() != muted
    assert clip.with_suffix(".wav.bak").read_bytes() == muted


def test_muted_speech_does_not_come_back_in_another_format(earful, cut):
    muted = mute(earful.folder / "set/train/a.clips/a-00001.wav")
    assert "edited stay out (1)" in cut("--audio-format", "flac").err
    assert clip_texts(earful) == ["Open."]
    assert (earful.folder / "set/train/a.clips/a-00001.wav.bak").read_bytes() == muted


def test_clips_are_not_taken_for_edited_when_their_transcript_moves(earful, cut):
    (earful.folder / "moved").mkdir()
    (earful.folder / "a.json").rename(earful.folder / "moved/a.json")
    options = ("--audio", SAMPLE, "--no-listening", "--audio-format", "flac", "-o", "set")
    earful("dataset", "moved/a.json", *options)
    assert clip_texts(earful) == ["I am Diane.", "Open."]


def test_a_refused_data_set_leaves_no_card(earful):
    talk = save(earful, "a.json", (0.7, 300, "Far too long."))
    refused = earful("dataset", talk, "--audio", SAMPLE, "--no-listening", "-o", "set")
    refused.assert_one_error(1, "another length")
    assert not (earful.folder / "set/README.md").exists()


def test_a_clip_ends_with_the_recording_though_its_cue_does_not(earful):
    ffmpeg("-i", SAMPLE, "-t", "4", earful.folder / "a.wav")
    talk = save(earful, "a.json", (1, 5.5, "It outstays the sound."))
    earful("dataset", talk, "--audio", "a.wav", "--no-listening", "-o", "set")
    assert '"end":4.000' in (earful.folder / "set/train/a.clips/metadata.jsonl").read_text()


def test_vad_says_that_it_cuts_a_deleted_clip_again(earful):
    cut = ("vad", SAMPLE, "--clips", "--vad", "builtin", "-o", "out")
    assert "cut again" not in earful(*cut).err
    next(earful.folder.glob("out/*.clips/*.wav")).unlink()
    assert "that were deleted are cut again" in earful(*cut).err


def test_a_new_cut_names_what_was_taken_out_of_the_manifest(earful, cut):
    manifest = earful.folder / "set/train/a.clips/metadata.jsonl"
    manifest.write_text(manifest.read_text().replace("Diane", "Ann"))
    assert 'the new clips have "Diane", which' in cut("--max-seconds", "9").err
    manifest.write_text(manifest.read_text().splitlines(keepends=True)[1])
    assert "the new clips have" not in cut("--max-seconds", "8").err
