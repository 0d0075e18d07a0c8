"""Small transcripts for tests to edit, and what a data set makes of them."""

import json

from program import Program


def save(earful: Program, name: str, *segments: tuple[object, ...], **more: object) -> str:
    keys = ("start", "end", "text", "speaker")
    rows = [dict(zip(keys, row, strict=False)) for row in segments]
    (earful.folder / name).write_text(json.dumps({"segments": rows, **more}))
    return name


def with_words(text: str, spoken: str, speaker: str | None = None) -> str:
    words = [{"word": f" {w}", "start": i, "end": i + 1} for i, w in enumerate(spoken.split())]
    segment = {"start": 0, "end": len(words), "text": text, "speaker": speaker, "words": words}
    return json.dumps({"version": 1, "text": spoken, "segments": [segment]})


def clip_texts(earful: Program) -> list[str]:
    (manifest,) = earful.folder.glob("set/**/metadata.jsonl")
    rows = [json.loads(line) for line in manifest.read_text().splitlines()]
    clips = sorted(path for path in manifest.parent.iterdir() if path.suffix in (".wav", ".flac"))
    assert clips == [manifest.parent / row["file_name"] for row in rows]
    return [row["text"] for row in rows]
