"""Words that a document hides or strikes out are left out, and no others."""

import zipfile

import pytest


def read(earful, name, content):
    if content:
        (earful.folder / name).write_text(content)
    told = earful("redact", name, "--terms", "Ann", "-o", "out").err
    text = (earful.folder / "out/a.txt").read_text()
    return " ".join(text.replace("[REDACTED]", "Ann").split()), "warning" in told


@pytest.mark.parametrize("attribute", ["hidden", 'style="display: none"', 'class="c1 c3"'])
def test_words_that_a_page_hides_or_strikes_out_are_left_out(earful, attribute):
    style = "<style>.c1{color:red}.c3{text-decoration:line-through}</style>"
    body = f'<p>Ask <span class="c1">Ann <span {attribute}>or Bo </span>now</span>.</p>'
    (earful.folder / "a.html").write_text(f"<html>{style}{body}</html>")
    earful("redact", "a.html", "--terms", "Ann", "-o", "out")
    assert (earful.folder / "out/a.txt").read_text() == "Ask [REDACTED] now.\n"


def test_markdown_is_redacted_as_it_reads(earful):
    lines = (
        "**[00:00:01] Sunny Day:** I am ~~Diane~~ Ann.<!-- Acme -->",
        "**[00:00:05] Precious:** Hi.",
    )
    (earful.folder / "a.md").write_text("\n\n".join(2 * lines))
    earful("redact", "a.md", "--people", "Ann", "-o", "out")
    written = "".join(path.read_text() for path in (earful.folder / "out").iterdir())
    assert "I am" in written
    assert not [word for word in ("Sunny", "Precious", "Diane", "Acme", "Ann") if word in written]


def test_masks_in_markdown_are_no_emphasis(earful):
    masks = "This is *** from ____, with S**** the Y*nkee of Ch*c*go."
    (earful.folder / "a.md").write_text(f"{masks}\n\n**Ask *Ann* now**, _please_.\n")
    earful("redact", "a.md", "--terms", "Ann", "-o", "out")
    assert (earful.folder / "out/a.txt").read_text() == f"{masks}\n\nAsk [REDACTED] now, please.\n"


def page(rules):
    words = '<mark id=n1 class="x\ny" data-cut=yes>or <mark>Bo</mark> Lee </mark>'
    return f"<html><style>{rules}</style><body><div><p>Ask Ann {words}now.<p>Thanks.</div>"


@pytest.mark.parametrize(
    "selector",
    [".x, .z", ".z,.y", "#n1", "MARK", "[data-cut]", '[data-cut="yes"]', "div mark.x.y", "p > .x"],
)
@pytest.mark.parametrize("style", ["text-decoration: line-through", "mso-hide:all"])
def test_any_plain_selector_strikes_words_out(earful, selector, style):
    rules = f"<!-- /* .a {{ */ p {{margin: 0}} {selector} {{color: red; {style}}} -->"
    assert read(earful, "a.html", page(rules)) == ("Ask Ann now. Thanks.", False)


@pytest.mark.parametrize(
    ("rules", "is_told"),
    [
        ("li .x, span.x, #n, .x.z, [data-cut=no], .x::after, body {display:none}", False),
        ("@media print { .x {display:none} }", False),
        ("@media (max-width: 9em) { .x {display:none} }", True),
        ("mark:first-child {display:none}", True),
        ("b + mark {display:none}", True),
        ("@import url(cuts.css);", True),
    ],
)
def test_other_rules_take_no_words_and_one_in_doubt_is_pointed_out(earful, rules, is_told):
    assert read(earful, "a.html", page(rules)) == ("Ask Ann or Bo Lee now. Thanks.", is_told)


def test_a_hidden_paragraph_needs_no_closing_tag_and_a_comment_may_hold_tags(earful):
    content = "<html><p hidden>Bo<p>Ask Ann.<!-- <b>Lee</b> --><ul><li hidden>Bo<li>Now.</ul>"
    assert read(earful, "a.html", content) == ("Ask Ann. Now.", False)


@pytest.mark.parametrize(
    "content",
    [
        "Ask Ann.[^1]\n\n[^1]: She is\nBo Lee,\n    of Leeds.\n\n    Or York.\n\nNow.",
        "Ask Ann.^[Really [Bo] Lee.] Now.",
        'Ask [Ann][1]. Now.\n\n[1]: https://example.org/bo-lee "Bo"',
        "Ask [Ann][]. Now.\n\n[ann]:\n  <staff/bo-lee>",
        "Ask [Ann](https://example.org/Team_(2024)/bo-lee 'Bo'). Now.",
        "[Ask\nAnn](<staff/Bo Lee.pdf>). Now.",
        "Ask Ann.\n\n[//]: # (She is Bo Lee)\n[comment]: <> (of Leeds)\n\nNow.",
        "Ask ~Bo Lee~ Ann. Now.",
        "Ask [[People/Bo Lee|Ann]]. [Now](Leeds).",
        "***Ask** Ann*. __*Now*.__",
        "**Ask *Ann***. _Now_.",
        "<div hidden>\n\nBo Lee\n\n</div>\n\nAsk <u>Ann</u>. Now.",
        "<style>.x {display: none}</style>Ask Ann.<mark class=x>Bo <b>Lee</b></mark> Now.",
        "Ask %%Bo%% Ann{-- Lee--}.{>>of Leeds<<} Now.",
        "{~~Go~>Ask~~}{++ ++}{~~Bo~>Ann~~}. Now.",
        'Ask Ann.<span style="display:none"> Bo Lee</span> <span lang=en>Now.</span>',
    ],
)
def test_markdowns_notes_and_addresses_go_whole(earful, content):
    assert read(earful, "a.md", content) == ("Ask Ann. Now.", False)


def test_labels_and_notes_in_brackets_are_no_links(earful):
    content = (
        "[Jo]: Ann? <a pause> <S> and <B>\n\n[Al]: No, ~5 to ~6. [laughs][coughs]\n\n[Jo]: OK."
    )
    assert read(earful, "a.md", content)[0] == " ".join(content.split())


def test_tildes_that_draw_a_word_out_strike_nothing(earful):
    (earful.folder / "a.srt").write_text("00:00:01,000 --> 00:00:02,000\nThanks~~!! So good~~\n")
    assert earful("export", "a.srt").out == "Thanks~~!! So good~~\n"


GONE, KEPT, TOLD = ("Ask Ann now.", False), ("Ask Ann Lee now.", False), ("Ask Ann Lee now.", True)
INK, SHADE = '<w:color w:val="{}"/>'.format, '<w:shd w:val="clear" w:fill="{}"/>'.format
MARKER = '<w:highlight w:val="{}"/>'.format
RUN = '<w:r><w:rPr>{}</w:rPr><w:t xml:space="preserve">{}</w:t></w:r>'.format


def write_word(earful, body, styles=""):
    with zipfile.ZipFile(earful.folder / "a.docx", "w") as archive:
        archive.writestr("word/document.xml", f"<w:document>{body}</w:document>")
        archive.writestr("word/styles.xml", f"<w:styles>{styles}</w:styles>")


def read_word(earful, body, styles=""):
    write_word(earful, body, styles)
    return read(earful, "a.docx", "")


@pytest.mark.parametrize(
    ("style", "expected"),
    [
        (MARKER("black"), GONE),
        (MARKER("darkBlue"), TOLD),
        ('<w:rFonts w:ascii="Wingdings"/>', TOLD),
        (INK("000080") + MARKER("darkBlue"), GONE),
        ('<w:sz w:val="2"/>', TOLD),
        (INK("222222") + MARKER("black"), GONE),
        (INK("FF0000") + MARKER("red"), GONE),
        (INK("000000") + SHADE("000000"), GONE),
        (INK("000000") + '<w:shd w:val="solid" w:color="auto"/>', GONE),
        (SHADE("000000"), TOLD),
        (INK("FFFFFF"), TOLD),
        (INK("FFFFFF") + MARKER("black"), KEPT),
        (INK("000000") + SHADE("FFFF00"), KEPT),
        (MARKER("yellow") + SHADE("auto"), KEPT),
    ],
)
def test_words_that_word_blacks_out_are_left_out(earful, style, expected):
    body = RUN("", "Ask Ann ") + RUN(style, "Lee ") + RUN("", "now.")
    assert read_word(earful, f"<w:p>{body}</w:p>") == expected


@pytest.mark.parametrize(
    ("style", "expected"),
    [
        ("background-color:#000000;color:#000000", GONE),
        ("color: rgb(34, 34, 34); background: black", GONE),
        ("color:transparent", GONE),
        ("background:#000", TOLD),
        ("color:white", TOLD),
        ("color:#fff;background:#000", KEPT),
        ("background-color:#ffff00;font-size:0.8em;border-color:#fff", KEPT),
    ],
)
@pytest.mark.parametrize("form", ['<b style="{}">', "<style>.c1{{{}}}</style><b class=c1>"])
@pytest.mark.parametrize("name", ["a.html", "a.md"])
def test_words_that_a_page_blacks_out_are_left_out(earful, name, form, style, expected):
    assert read(earful, name, f"Ask Ann {form.format(style)}Lee </b>now.") == expected


@pytest.mark.parametrize("speaker", ["Jo", "Bo"])
def test_a_speakers_turn_that_looks_like_an_address_stays(earful, speaker):
    content = f"[Jo]: Ann?\n\n[Al]: Both.\n\n[{speaker}]: and/or"
    assert read(earful, "a.md", content)[0] == " ".join(content.split())


@pytest.mark.parametrize(("ink", "expected"), [("000000", TOLD), ("FFFFFF", KEPT)])
def test_the_shading_of_a_cell_counts_within_it(earful, ink, expected):
    line = "<w:p><w:pPr></w:pPr><w:r><w:rPr>{}</w:rPr><w:t>{}</w:t></w:r></w:p>".format
    cell = f"<w:tc><w:tcPr>{SHADE('000000')}</w:tcPr>{line(INK(ink), 'Lee')}</w:tc>"
    body = line("", "Ask Ann") + cell + line("", "now.")
    assert read_word(earful, body) == expected


def named(name, properties, base=""):
    basis = f'<w:basedOn w:val="{base}"/>'
    return f'<w:style w:styleId="{name}">{basis}<w:rPr>{properties}</w:rPr></w:style>'


@pytest.mark.parametrize(
    ("styles", "own", "expected"),
    [
        (named("X", INK("000000") + SHADE("000000")), "", GONE),
        (named("X", SHADE("000000"), "Y") + named("Y", INK("000000"), "X"), "", GONE),
        (named("X", "", "Y") + named("Y", "<w:strike/>"), "", GONE),
        (named("X", "<w:vanish/>"), '<w:vanish w:val="false"/>', KEPT),
        (named("X", INK("FFFFFF")), "", TOLD),
        (named("X", INK("FFFFFF")), INK("auto"), KEPT),
        (named("X", INK("FF0000")), MARKER("red"), GONE),
    ],
)
@pytest.mark.parametrize("is_for_paragraph", [False, True])
def test_a_named_style_hides_words_as_its_settings_would(
    earful, styles, own, expected, is_for_paragraph
):
    words = RUN(f'<w:rStyle w:val="X"/>{own}', "Lee")
    if is_for_paragraph:
        words = '<w:pPr><w:pStyle w:val="X"/></w:pPr>' + RUN(own, "Lee")
    body = "".join(f"<w:p>{one}</w:p>" for one in (RUN("", "Ask Ann"), words, RUN("", "now.")))
    assert read_word(earful, body, styles) == expected


@pytest.mark.parametrize(("is_behind", "expected"), [(0, TOLD), (1, KEPT)])
def test_a_shape_over_a_word_documents_text_is_pointed_out(earful, is_behind, expected):
    shape = f'<w:r><wp:anchor behindDoc="{is_behind}"><wp:wrapNone/></wp:anchor></w:r>'
    assert read_word(earful, f"<w:p>{shape}{RUN('', 'Ask Ann Lee now.')}</w:p>") == expected


def test_a_tracked_change_joins_two_paragraphs(earful):
    first = f"<w:pPr><w:rPr><w:del/></w:rPr></w:pPr>{RUN('', 'Ask An')}"
    assert read_word(earful, f"<w:p>{first}</w:p><w:p>{RUN('', 'n now.')}</w:p>") == GONE


def test_a_word_document_may_give_its_text_another_name(earful):
    relation = '<Relationship Type="x/officeDocument" Target="/word/document2.xml"/>'
    with zipfile.ZipFile(earful.folder / "a.docx", "w") as archive:
        archive.writestr("_rels/.rels", f"<Relationships>{relation}</Relationships>")
        archive.writestr("word/document2.xml", f"<w:document>{RUN('', GONE[0])}</w:document>")
    assert read(earful, "a.docx", "") == GONE


@pytest.mark.parametrize(
    ("body", "styles", "cause"),
    [
        ("<w:p>", "", "is damaged"),
        ("<w:p/>", "<w:style>", "is damaged"),
        ("<a>" * 10**5 + "</a>" * 10**5, "", "nested"),
    ],
    ids=len,
)
def test_a_word_document_that_cannot_be_read_whole_is_refused(earful, body, styles, cause):
    write_word(earful, body, styles)
    earful("redact", "a.docx", "--terms", "Ann", "-o", "out").assert_one_error(1, cause)


@pytest.mark.parametrize(("ink", "expected"), [("#000000", GONE), ("#ff0000", KEPT)])
def test_a_page_may_give_ink_and_ground_in_two_elements(earful, ink, expected):
    words = f'<font color="{ink}"><b><span style="background: #000000">Lee </span></b></font>'
    assert read(earful, "a.html", f"<html>Ask Ann {words}now.") == expected


@pytest.mark.parametrize(
    "cue",
    [
        r"Ask {\s1}Bo {\i1}Lee {\s0}Ann.",
        'Ask <font color="transparent">Bo </font>Ann.',
        r"{\an8}Ask Ann.{\b1\alpha&HFF&} Bo",
    ],
)
def test_words_that_a_subtitles_override_tags_hide_are_left_out(earful, cue):
    (earful.folder / "a.srt").write_text(f"00:00:01,000 --> 00:00:02,000\n{cue}\n")
    assert earful("export", "a.srt").out == "Ask Ann.\n"


def test_a_comment_in_a_cue_is_left_out(earful):
    cue = "00:00:01,000 --> 00:00:04,000\nAsk Ann <!-- really\nBo Lee --> now.\n"
    (earful.folder / "a.srt").write_text(cue)
    assert earful("export", "a.srt").out == "Ask Ann now.\n"
