"""A name leaves titles and paths, though it is spelt like an ordinary word or has no capital."""

import json

import pytest
from edited_talks import save, with_words

SPOKEN = "We asked Bill for it. He had paid the bill by then."


def edit(earful, text, spoken=SPOKEN):
    transcript = json.loads(with_words(text, spoken)) | {"source": "Bill.wav"}
    (earful.folder / "Bill.json").write_text(json.dumps(transcript))


def is_named(earful, name="Bill.json", *options):
    title = earful("export", name, "-f", "md", *options).out.splitlines()[0]
    source = earful("export", name, "-f", "json", *options).json()["source"]
    assert ("Bill" in title) == ("Bill" in source)
    return "Bill" in title


@pytest.mark.parametrize("new", ["Tom", "him", "[name]", ""])
def test_a_name_leaves_the_title_though_its_ordinary_twin_stays(earful, new):
    edit(earful, SPOKEN.replace("Bill", new))
    assert not is_named(earful)
    done = earful("export", "Bill.json", "-o", "out")
    assert "still in the text without its capital" in done.err
    assert "the results are named Bill" in done.err
    assert "the bill" in (earful.folder / "out/Bill.txt").read_text()
    earful("redact", "Bill.json", "--terms", "paid", "-f", "md", "-o", "share")
    (result,) = earful.folder.glob("share/*.md")
    assert "Bill" not in result.name + result.read_text()


def test_so_does_one_that_only_starts_a_sentence(earful):
    edit(earful, "Tom had paid the bill.", "Bill had paid the bill.")
    assert not is_named(earful)


def test_so_does_one_that_a_replacement_takes_with_its_neighbour(earful):
    edit(earful, SPOKEN)
    assert not is_named(earful, "Bill.json", "--replace", "asked Bill -> asked Tom")


def test_so_does_one_that_an_editor_replaces_everywhere(earful):
    earful("export", save(earful, "Bill.json", (1, 5, SPOKEN), source="Bill.wav"), "-o", "out")
    path = earful.folder / "Bill.json"
    path.write_text(path.read_text().replace("asked Bill", "asked Tom"))
    assert not is_named(earful)


@pytest.mark.parametrize(
    ("text", "spoken"),
    [
        (SPOKEN.replace("paid", "seen"), SPOKEN),
        ("We paid the bill.", "We paid the Bill."),
        ("The bill came. We paid the bill.", "Bill came. We paid the bill."),
        ("we asked [inaudible] for it", "we asked bill for it"),
    ],
)
def test_other_corrections_keep_the_title(earful, text, spoken):
    edit(earful, text, spoken)
    assert is_named(earful)


@pytest.mark.parametrize("mask", ["[name]", "[Name removed]", "(redacted)", "***", "X", "xxx"])
def test_a_word_that_is_masked_counts_as_a_name(earful, mask):
    edit(earful, f"we asked {mask} for it", "we asked bill for it")
    assert not is_named(earful)


def test_a_name_leaves_the_title_though_it_is_anothers_pseudonym(earful):
    edit(earful, "Bill met Tom.", "Bill met Tom.")
    assert not is_named(earful, "Bill.json", "--replace", "Bill -> Tom, Tom -> Bill")
    assert is_named(earful, "Bill.json", "--replace", "Bill -> Bill Lee")


def test_an_unspoken_name_may_be_replaced_in_lower_case(earful):
    edit(earful, "We met Tom.", "We met Tom.")
    assert is_named(earful, "Bill.json", "--replace", "bill board -> billboard, ill -> I'll")
    assert not is_named(earful, "Bill.json", "--replace", "bill -> P1")


def test_a_spelling_that_sounds_the_same_leaves_the_title_unless_it_is_a_correction(earful):
    edit(earful, "We met Tom.", "We met Bil.")
    (earful.folder / "Bill.json").rename(earful.folder / "Byll.json")
    assert earful("export", "Byll.json", "-f", "md").out.startswith("# Transcript")
    name = save(earful, "Dianne.json", (1, 2, "We met Diane."))
    for new, title in (("Dianne", "# Dianne"), ("Anna", "# Transcript")):
        done = earful("export", name, "--replace", f"Diane -> {new}", "-f", "md")
        assert done.out.startswith(title)
    earful("redact", save(earful, "Sarah.json", (1, 2, "Ask Sara.")), "--terms", "Sara", "-o", "a")
    name = save(earful, "Sofy_2.json", (1, 2, "Ask Soffi."))
    earful("redact", name, "--terms", "Soffi", "-o", "b")
    assert [path.name[:9] for path in earful.folder.glob("[ab]/*.json")] == 2 * ["redacted-"]
