"""Word documents, Markdown, web pages and text with times."""

import base64
import io
import json
import re
import zipfile
from array import array
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt
from program import SAMPLE, ffmpeg

HOSTILE = '<script>alert(1)</script> &amp; **b** _i_ [a](x) ![p](x) `c` \\ %SOUND% ]]> "q" ~~s~~'
UNCHECKED_PAGE = ("-f", "html", "--no-listening", "-o", "out")
WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"


def save(earful, *segments, name="talk.json", **more):
    rows = [dict(zip(("start", "end", "text", "speaker"), row, strict=False)) for row in segments]
    (earful.folder / name).write_text(json.dumps({"segments": rows, **more}))
    return name


class Page(HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self.tags, self.paragraphs, self.is_open = [], [], False
        self.feed(markup)

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))
        if tag == "p":
            self.paragraphs.append("")
            self.is_open = True

    def handle_endtag(self, tag):
        self.is_open = self.is_open and tag != "p"

    def handle_data(self, data):
        if self.is_open:
            self.paragraphs[-1] += data


def sound_of(page):
    """Its loudest sample in each tenth of a second."""
    data = base64.b64decode(re.search(r'base64,([^"]+)', page.read_text())[1])
    page.with_suffix(".mp3").write_bytes(data)
    return levels_in(page.with_suffix(".mp3"))


def levels_in(path):
    samples = array("h", ffmpeg("-i", path, "-ar", "16000", "-f", "s16le", "-"))
    return [max(map(abs, samples[at : at + 1600])) for at in range(0, len(samples), 1600)]


def test_every_document_has_times_and_speakers_and_keeps_text_as_text(earful):
    name = save(
        earful, (1, 2, HOSTILE, "<i>*Ann*"), (3725, 3726, "שלום 今日は", "Bo"), language='"><x'
    )
    assert earful("export", name, "-f", "docx,md,html,timed.txt", "-o", "out").status == 0
    expected = [f"[00:00:01] <i>*Ann*: {HOSTILE}", "[01:02:05] Bo: שלום 今日は"]
    out = earful.folder / "out"
    assert (out / "talk.timed.txt").read_text() == "\n\n".join(expected) + "\n"

    page = Page((out / "talk.html").read_text())
    assert page.paragraphs == expected
    assert [tag for tag, _ in page.tags].count("script") == 1
    assert not [tag for tag, attributes in page.tags if {"src", "href"} & set(attributes)]

    rendered = Page(MarkdownIt().enable("strikethrough").render((out / "talk.md").read_text()))
    assert (rendered.paragraphs, {tag for tag, _ in rendered.tags}) == (
        expected,
        {"h1", "p", "strong"},
    )

    with zipfile.ZipFile(out / "talk.docx") as archive:
        parts = {name: ElementTree.fromstring(archive.read(name)) for name in archive.namelist()}
    paragraphs = parts["word/document.xml"].iter(f"{WORD}p")
    assert ["".join(one.itertext()) for one in paragraphs] == ["talk", *expected]


def test_a_page_holds_the_sound_of_its_own_sentences_only(earful):
    name = save(earful, (4.5, 7, "Everything runs."), source=str(SAMPLE))
    assert "holds the sound" in earful("export", name, *UNCHECKED_PAGE).err
    levels, original = sound_of(earful.folder / "out/talk.html"), levels_in(SAMPLE)
    assert max(levels[:40]) < 10 < 5000 < max(original[:40])
    assert levels[46:69] == pytest.approx(original[46:69], rel=0.3, abs=300)
    assert len(levels) < 75 < len(original)
    assert "base64" not in earful("export", name, "-f", "html", "--no-sound").out


def test_a_page_takes_neither_another_recording_nor_the_original_of_a_redacted_one(earful):
    (earful.folder / "a.flac").write_bytes(SAMPLE.read_bytes())
    (earful.folder / "share").mkdir()
    redacted = save(earful, (1, 3, "I am [PERSON 1]."), name="share/a.json", source="a.flac")
    assert "base64" not in earful("export", redacted, "-f", "html").out
    other = save(earful, (1, 60, "A longer talk."), source="a.flac")
    earful("export", other, "-f", "html").assert_one_error(1, "does not fit")


def test_a_page_is_silent_at_a_label_even_with_the_original_sound(earful):
    name = save(earful, (0.7, 3.5, "I am [PERSON 1]."), (4.5, 7, "Everything runs."))
    earful("export", name, "--audio", SAMPLE, *UNCHECKED_PAGE)
    levels = sound_of(earful.folder / "out/talk.html")
    assert max(levels[:40]) < 10 < 5000 < max(levels[46:69])


def test_a_page_is_no_more_readable_than_its_recording(earful):
    (earful.folder / "a.flac").write_bytes(SAMPLE.read_bytes())
    (earful.folder / "a.flac").chmod(0o600)
    earful("export", save(earful, (1, 3, "Hello."), source="a.flac"), *UNCHECKED_PAGE)
    assert (earful.folder / "out/talk.html").stat().st_mode & 0o077 == 0


def test_a_redacted_page_plays_the_redacted_sound_and_no_other_page_stays_beside_it(earful):
    name = save(
        earful,
        (0.7, 3.5, "This is Ann speaking."),
        (4.5, 8, "It runs on my own computer."),
        source=str(SAMPLE),
    )
    redact = (
        "redact",
        name,
        "--people",
        "Ann",
        "--with-audio",
        "--no-listening",
        "-f",
        "html,docx",
    )
    assert earful(*redact, "-o", "out").status == 0
    levels = sound_of(earful.folder / "out/talk.html")
    assert max(levels[:36]) < 10 < 5000 < max(levels[45:])
    for kind in ("html", "docx"):
        earful("export", name, "-f", kind, "--no-listening", "-o", f"{kind}/old")
        earful(*redact, "-o", kind).assert_one_error(1, "another copy")


def test_a_page_is_silent_from_the_start_of_speech_that_its_text_lacks(earful):
    gap = {"start": 1.5, "end": 3.0, "reason": "unscripted"}
    name = save(earful, (0.7, 1.5, "This."), (3.0, 8, "It runs."), source=str(SAMPLE), gaps=[gap])
    earful("export", name, *UNCHECKED_PAGE)
    levels = sound_of(earful.folder / "out/talk.html")
    assert max(levels[16:29]) < 10 < 5000 < max(levels[:15])


@pytest.mark.published
def test_a_page_is_silent_at_a_word_that_was_replaced_in_any_way(earful, default_model):
    earful("transcribe", SAMPLE, "-f", "json,srt,txt", "-o", ".")
    saved = json.loads((earful.folder / "sample.json").read_text())
    (word,) = [w for s in saved["segments"] for w in s["words"] if "Everything" in w["word"]]
    place = slice(round(word["start"] * 10), round(word["end"] * 10))
    for kind in ("json", "srt", "txt"):
        text = (earful.folder / f"sample.{kind}").read_text()
        (earful.folder / f"edited.{kind}").write_text(text.replace("Everything", "Alexandra"))

    def loudness(*command):
        done = earful(*command, "-f", "html")
        (earful.folder / "page.html").write_text(done.out)
        levels = sound_of(earful.folder / "page.html")
        assert min(max(levels[10:35]), max(levels[60:])) > 5000
        assert ("is silent where" in done.err) == (max(levels[place]) < 10)
        return max(levels[place])

    assert loudness("export", "edited.json") < 10
    assert loudness("export", "edited.srt", "--audio", SAMPLE) < 10
    assert loudness("export", "sample.json", "--replace", "everything -> Alexandra") < 10
    assert loudness("align", SAMPLE, "edited.txt") < 10
    assert loudness("export", "sample.srt", "--audio", SAMPLE) > 5000
    other = save(earful, (1, 8, "Quite another talk about sailing boats."), source=str(SAMPLE))
    earful("export", other, "-f", "html").assert_one_error(1, "does not fit")
    earful.environment["HF_HOME"] = earful.environment["HF_HUB_CACHE"] = str(earful.folder / "none")
    assert loudness("export", "sample.json") > 5000  # With no model.


def test_a_word_document_is_read_with_its_tracked_changes_accepted(earful):
    run = '<w:r><w:t xml:space="preserve">{}</w:t></w:r>'.format
    body = (
        f"<w:p>{run('Ask A')}{run('nn &amp; ')}<w:del><w:r><w:delText>Bo</w:delText></w:r></w:del>"
        f"<w:moveFrom w:id='1'>{run('moved')}</w:moveFrom><w:ins>{run('Cy')}</w:ins>"
        "<w:r><w:rPr><w:strike/></w:rPr><w:t> or Di</w:t></w:r>"
        "<w:r><w:rPr><w:vanish/></w:rPr><w:t> or Ed</w:t></w:r>"
        '<w:r><w:rPr><w:rStyle w:val="Gone"/></w:rPr><w:t> or Flo</w:t></w:r>'
        '<w:r><w:rPr><w:rStyle w:val="Bold"/></w:rPr><w:t> too</w:t></w:r>'
        "<w:r><w:rPr><w:rPrChange><w:rPr><w:strike/></w:rPr></w:rPrChange></w:rPr>"
        "<w:t> now</w:t></w:r>"
        '<w:r><w:rPr><w:strike w:val="0"/></w:rPr><w:t>.</w:t></w:r></w:p>'
    )
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", f"<w:document><w:body>{body}</w:body></w:document>")
        style = '<w:style w:styleId="{}"><w:rPr><w:{}/></w:rPr></w:style>'.format
        styles = style("Bold", "b") + style("Gone", "vanish")
        archive.writestr("word/styles.xml", f"<w:styles>{styles}</w:styles>")
    (earful.folder / "a.docx").write_bytes(packed.getvalue())
    earful("redact", "a.docx", "--terms", "Ann", "-o", "out")
    assert (earful.folder / "out/a.txt").read_text() == "Ask [REDACTED] & Cy too now.\n"
    (earful.folder / "b.docx").write_bytes(packed.getvalue()[:60])
    earful("redact", "b.docx", "--terms", "Ann", "-o", "out").assert_one_error(1, "damaged")


def test_a_word_documents_symbols_equations_and_boxes_are_read(earful):
    run = '<w:r><w:t xml:space="preserve">{}</w:t></w:r>'.format
    symbol = '<w:r><w:sym w:font="{}" w:char="{}"/></w:r>'.format
    term = "<m:{0}><m:r><m:t>{1}</m:t></m:r></m:{0}>".format
    box = f"<w:txbxContent><w:p>{run('check this')}</w:p></w:txbxContent>"
    forms = f"<mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>"
    body = (
        f"<w:p>{run('Ann')}<w:r><mc:AlternateContent>{forms}</mc:AlternateContent></w:r>"
        f"{run(' took 5 ')}{symbol('Symbol', 'F06D')}{run('g at 9')}{symbol('Symbol', 'F0B0')}"
        f"{run(' in ')}<m:oMath><m:f>{term('num', 1)}{term('den', 2)}</m:f></m:oMath>"
        f"{run(' an hour ')}{symbol('Wingdings', 'F04A')}</w:p><w:p>{run('Good.')}</w:p>"
    )
    with zipfile.ZipFile(earful.folder / "a.docx", "w") as archive:
        archive.writestr("word/document.xml", f"<w:document><w:body>{body}</w:body></w:document>")
    earful("redact", "a.docx", "--terms", "Ann", "-o", "out")
    assert (earful.folder / "out/a.txt").read_text() == (
        "[REDACTED] took 5 \u03bcg at 9° in 1/2 an hour \ufffd\n\ncheck this\n\nGood.\n"
    )


@pytest.mark.parametrize(
    "run", ["<w:rPr><w:strike/></w:rPr><w:t>{}</w:t>", "<w:delText>{}</w:delText>"]
)
def test_a_name_that_is_only_struck_out_is_not_left_to_be_shared(earful, run):
    name = save(earful, (0, 4, "We told Okafor about the long trip to Texas last year."))
    redact = ("redact", name, "-f", "docx", "-o", "out", "--terms")
    earful(*redact, "Texas")
    body = (
        f"<w:p><w:r><w:t>We told </w:t></w:r><w:r>{run.format('Okafor')}</w:r>"
        "<w:r><w:t> about the long trip to [REDACTED] last year.</w:t></w:r></w:p>"
    )
    with zipfile.ZipFile(earful.folder / "out/talk.docx", "w") as archive:
        archive.writestr("word/document.xml", f"<w:document><w:body>{body}</w:body></w:document>")
    earful(*redact, "Texas,Okafor").assert_one_error(1, "may give away")


def test_export_restyles_and_replaces_only_when_asked(earful):
    name = save(earful, (0, 4, "Um, shiv on paid twenty dollars."), language="en")
    assert earful("export", name).out == "Um, shiv on paid twenty dollars.\n"
    restyled = earful("export", name, "--style", "clean", "--replace", "shiv on → Siobhan")
    assert restyled.out == "Siobhan paid $20.\n"
    earful("export", name, "--replace", "Siobhan").assert_one_error(2, "no replacement")


def test_subtitles_keep_their_times_unless_a_pace_is_given(earful):
    (earful.folder / "a.srt").write_text(
        "1\n00:00:01,000 --> 00:00:02,000\nForty characters stand in this one cue..\n\n"
        "2\n00:00:09,000 --> 00:00:12,000\nEnd.\n"
    )
    assert "01,000 --> 00:00:02,000" in earful("export", "a.srt", "-f", "srt").out
    paced = earful("export", "a.srt", "-f", "srt", "--cue-speed", "10")
    assert "01,000 --> 00:00:05,000" in paced.out


def test_a_corrected_transcript_keeps_its_words_in_time(earful, shared):
    text = earful("export", shared / "data/faults/files/corrected.json", "-f", "vtt").out
    starts = {
        word: float(start) for start, word in re.findall(r"00:00:([\d.]+) -->.*\n(\w+)", text)
    }
    assert (starts["review"], starts["this"]) == pytest.approx((5.5, 24.7), abs=0.1)
