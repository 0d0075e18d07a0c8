"""Opens what Earful writes in the programs that it is for: LibreOffice, Chromium and `datasets`."""

import argparse
import json
import shutil
import tempfile
from pathlib import Path

import datasets
from corpus import DATA, EARFUL, output_of
from playwright.sync_api import sync_playwright

RECORDING = DATA / "speech/long/interview-RES0198.mp3"


def check(name: str, holds: bool) -> None:
    print(f"{name}: {'right' if holds else 'WRONG'}")
    if not holds:
        raise SystemExit(1)


def check_document(stem: Path) -> None:
    profile = f"-env:UserInstallation={(stem.parent / 'office').as_uri()}"
    convert = ["--headless", "--convert-to", "txt:Text (encoded):UTF8", "--outdir"]
    output_of("soffice", profile, *convert, stem.parent / "office", stem.with_suffix(".docx"))
    shown = (stem.parent / "office" / f"{stem.name}.txt").read_text("utf-8-sig").splitlines()
    paragraphs = stem.with_suffix(".timed.txt").read_text().strip().split("\n\n")
    check("LibreOffice shows every paragraph", shown == [stem.name, *paragraphs])


def check_page(stem: Path) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page()
        asked: list[str] = []
        page.on("request", lambda request: asked.append(request.url))
        page.goto(stem.with_suffix(".html").as_uri())
        word = page.locator("span[data-t]").nth(700)
        start = float(word.get_attribute("data-t") or "")
        word.click()
        page.wait_for_timeout(600)
        reached = page.locator("audio").evaluate("audio => audio.currentTime")
        check("A click plays from its word", start < reached < start + 1)
        marked = float(page.locator(".now").get_attribute("data-t") or "")
        check("The word that is heard is marked", abs(marked - reached) < 1)
        check(
            "The page asks no host for anything",
            all(url.startswith(("file:", "data:")) for url in asked),
        )


def check_data_set(stem: Path) -> None:
    folder = stem.parent / "set"
    output_of(EARFUL, "dataset", stem.with_suffix(".json"), "--no-listening", "-o", folder)
    rows = [json.loads(line) for line in next(folder.rglob("*.jsonl")).read_text().splitlines()]
    loaded = datasets.load_dataset(str(folder), cache_dir=str(stem.parent / "cache"))["train"]
    check("`datasets` loads every text", list(loaded["text"]) == [row["text"] for row in rows])
    lengths = [row["audio"].get_all_samples().duration_seconds - row["duration"] for row in loaded]
    check("And every clip", max(map(abs, lengths)) < 0.002)


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    with tempfile.TemporaryDirectory() as folder:
        output_of(
            EARFUL,
            "transcribe",
            RECORDING,
            "--speakers",
            "-f",
            "json,docx,html,timed.txt",
            "-o",
            folder,
        )
        for test in (check_document, check_page, check_data_set):
            test(Path(folder) / RECORDING.stem)


if __name__ == "__main__":
    main()
