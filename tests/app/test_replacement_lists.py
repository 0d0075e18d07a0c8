"""A replacement that is malformed, finds nothing, or undoes another is pointed out."""

import shutil

import pytest
from edited_talks import save
from program import MODELS, SAMPLE


def test_a_replacement_that_finds_nothing_is_named(earful):
    name = save(earful, "a.json", (1, 3, "Diane met Sheila."))
    done = earful("export", name, "--replace", "Diana -> Mary, Sheila -> Jo")
    assert (done.out, done.err.count("to replace")) == ("Diane met Jo.\n", 1)
    assert '"Diana"' in done.err


@pytest.mark.parametrize("name", ["Pat", "Dian"])
def test_a_replacement_that_is_only_inside_words_is_named(earful, name):
    talk = save(earful, "a.json", (1, 2, "Diane is a patient."))
    assert f'no "{name}"' in earful("export", talk, "--replace", f"{name} -> Liz").err


@pytest.mark.parametrize("command", ["transcribe", "dataset", "export", "live"])
@pytest.mark.parametrize("pairs", ["Diane=Mary", "Diane, Mary", "Ann -> Jo, Diane = Mary"])
def test_a_replacement_without_an_arrow_is_refused(earful, command, pairs):
    rest = [] if command == "live" else [SAMPLE, "-o", "out"]
    earful(command, *rest, "--replace", pairs).assert_one_error(2, "no replacement")


def test_a_misspelt_name_to_replace_in_a_recording_is_pointed_out(earful, default_model):
    done = earful("transcribe", SAMPLE, "--replace", "Dianne -> Mary, git hub -> GitHub")
    (warning,) = done.err.splitlines()
    assert 'no "Dianne" to replace' in warning


def test_replacements_and_hints_go_together_in_either_order(earful, default_model):
    done = earful("transcribe", SAMPLE, "--replace", "Dianne -> Mary", "--hints", "Bobb -> Jo")
    assert ('no "Dianne"' in done.err, 'no "Bobb"' in done.err) == (True, True)


def test_live_points_out_a_name_that_it_did_not_replace(earful, default_model):
    pairs = "Dianne -> Ann, Everything -> Ann"
    (warning,) = earful("live", "-", "--replace", pairs, data=SAMPLE.read_bytes()).err.splitlines()
    assert 'no "Dianne" to replace' in warning


@pytest.mark.parametrize("arrow", ["\u2013>", "\u2014>", ">", "- >", "➔", "⟶", "\uf0e0"])
def test_a_hint_with_another_arrow_is_not_taken_for_a_term(earful, arrow):
    done = earful("transcribe", SAMPLE, "--hints", f"Chicago, Diane {arrow} Ann")
    done.assert_one_error(2, "is unclear")


@pytest.mark.parametrize(
    ("pairs", "is_told"),
    [
        ("shiv on -> Siobhan, siobhan -> Anna", True),
        ("shiv on -> Siobhan, Siobhan -> Siobhan Lee", False),
        ("shavon -> Siobhan, Siobhan -> Anna", False),
        ("Siobhan -> Texas, Texas -> Siobhan", False),
    ],
)
def test_a_name_that_one_replacement_writes_and_another_takes_is_told(earful, pairs, is_told):
    talk = save(earful, "a.json", (1, 5, "This is Siobhan in Texas. Thank you, shiv on."))
    told = earful("export", talk, "--replace", pairs).err
    assert ('replace "shiv on" with "Anna"' in told, "again" in told) == (is_told, is_told)


@pytest.mark.parametrize("command", [("transcribe", SAMPLE), ("live", "-")])
def test_so_is_one_that_a_hint_writes(earful, default_model, command):
    options = ("--hints", "computer -> Diane", "--replace", "Diane -> Anna")
    told = earful(*command, *options, data=SAMPLE.read_bytes()).err
    assert '"Diane" is still in the text, since' in told


@pytest.mark.parametrize("pair", ["they I -> then I", "Ann -> Ann Lee"])
def test_a_result_is_kept_when_a_later_command_lacks_its_replacement(earful, pair):
    export = ("export", save(earful, "a.json", (1, 3, "And they I saw Ann.")), "-o", "out")
    earful(*export, "--replace", pair)
    assert earful(*export, "--replace", f"{pair}, saw -> saw that").err == ""
    corrected = (earful.folder / "out/a.txt").read_text()
    assert "had a replacement" not in earful(*export, "-f", "srt").err
    assert "a.txt had a replacement that is not given now" in earful(*export).err
    assert (earful.folder / "out/a.txt.bak").read_text() == corrected
    assert earful(*export).err == ""


def test_a_replacement_that_changed_nothing_may_be_dropped_unless_it_is_on_record(earful):
    export = ("export", save(earful, "a.json", (1, 3, "And they I saw Ann.")), "-o", "out")
    earful(*export, "--replace", "git hub -> GitHub")
    assert earful(*export).err == ""
    (record,) = earful.folder.glob("state/**/*.corrected.json")
    shutil.copy(MODELS.parent / "formats/corrected-v1.json", record)
    assert "had a replacement" in earful(*export).err
