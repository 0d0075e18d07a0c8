"""The server's page, in Chromium."""

import re
import shutil
import zipfile

import pytest
from playwright.sync_api import expect, sync_playwright
from program import SAMPLE, SAMPLE_WORDS, ffmpeg, word_errors, words

PATIENCE = 60_000


@pytest.mark.published
def test_the_page_transcribes_plays_downloads_and_records(earful, default_model, serve):
    (earful.folder / "key").write_text("open/sesame=")
    server = serve("--api-key-file", "key")
    microphone = earful.folder / "microphone.wav"
    ffmpeg("-i", SAMPLE, "-ar", "48000", microphone)
    flags = [
        "--use-fake-device-for-media-stream",
        "--use-fake-ui-for-media-stream",
        f"--use-file-for-fake-audio-capture={microphone}",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        page = browser.new_page()
        requests, errors = [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(server.url)
        page.get_by_label("API key").fill("open/sesame=")
        page.get_by_label("Names and terms").fill("computer -> <i>computer</i>")

        page.set_input_files("#file", {"name": "a.txt", "mimeType": "text/plain", "buffer": b"no"})
        expect(page.get_by_role("alert")).to_contain_text("not audio", timeout=PATIENCE)
        dropped = page.evaluate_handle(
            """bytes => {
                const transfer = new DataTransfer();
                transfer.items.add(new File([new Uint8Array(bytes)], "my talk.flac"));
                return transfer;
            }""",
            list(SAMPLE.read_bytes()),
        )
        page.dispatch_event("#drop", "drop", {"dataTransfer": dropped})
        expect(page.get_by_role("status")).to_contain_text("Done", timeout=PATIENCE)
        text = page.inner_text("#text")
        assert "<i>computer</i>" in text
        assert word_errors(SAMPLE_WORDS, words(re.sub("</?i>", "", text))) <= 1

        word = page.locator("[data-start]", has_text="voice")
        word.click()
        assert page.evaluate("document.querySelector('audio').currentTime") > 4
        expect(page.locator(".now")).to_contain_text(re.compile("voice|never|leaves|it"))

        for option in page.locator("#format option").all():
            extension = option.get_attribute("value")
            page.select_option("#format", extension)
            with page.expect_download() as download:
                page.get_by_role("button", name="Download").click()
            assert download.value.suggested_filename == f"Transcript.{extension}"
            path = download.value.path()
            is_zip = extension == "docx"
            held = zipfile.ZipFile(path).read("word/document.xml") if is_zip else path.read_bytes()
            assert (b"recognition" in held, b"my talk" in held) == (True, False)

        page.get_by_label("Names and terms").fill("Earful")
        page.get_by_role("button", name="Download").click()
        expect(page.get_by_role("alert")).to_contain_text("lacks your changes")
        page.get_by_role("button", name="Transcribe again").click()
        expect(page.get_by_role("status")).to_contain_text("Done", timeout=PATIENCE)
        with page.expect_download() as download:
            page.get_by_role("button", name="Download").click()
        assert download.value.suggested_filename == f"my talk.{extension}"

        page.get_by_role("button", name="Record").click()
        expect(page.get_by_role("status")).to_contain_text("Listening", timeout=PATIENCE)
        expect(page.locator("#text")).to_contain_text("recognition", timeout=PATIENCE)
        page.get_by_role("button", name="Stop").click()
        expect(page.locator("[data-start]", has_text="recognition").first).to_be_visible(
            timeout=PATIENCE
        )
        browser.close()
    assert not errors
    assert all(url.startswith((server.url, f"blob:{server.url}", "data:")) for url in requests)
