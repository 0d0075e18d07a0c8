"""English speech from Debian's packages and from Piper, with model-labelled word times.

Earful writes the words, and PocketSphinx aligns them with the clean sound.
"""

import json
import os
import re
import struct
import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soundfile
from huggingface_hub import hf_hub_download
from piper import PiperVoice
from pocketsphinx import Decoder
from scipy.signal import resample_poly
from sounds import RATE, WORK, Audio, unpacked

EARFUL = Path(os.environ.get("EARFUL_BINARY", WORK.parents[1] / "build" / "earful"))
PIPER_VOICES = [
    "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx",
    "en/en_US/john/medium/en_US-john-medium.onnx",
]
MINUTE = 60 * RATE


@dataclass(frozen=True)
class Passage:
    """A stretch in which every word is timed. All times are in seconds."""

    start: float
    end: float
    words: list[tuple[float, float]]


def decoded(demuxer: str, data: bytes) -> Audio:
    command = ["ffmpeg", "-v", "quiet", "-f", demuxer, "-i", "-"]
    command += ["-ar", str(RATE), "-ac", "1", "-f", "f32le", "-"]
    output = subprocess.run(command, input=data, stdout=subprocess.PIPE, check=True).stdout
    return np.frombuffer(output, dtype=np.float32)


def actors() -> Audio:
    """The game's file starts with a table of names, offsets and sizes. Each line is an MP3."""
    data = next(unpacked("flight-of-the-amazon-queen").rglob("queen.1c")).read_bytes()
    table = struct.iter_unpack(">12sxII", data[15:][: 21 * int.from_bytes(data[13:15], "big")])
    # The hero's lines, most of the game's, are left out.
    lines = [
        data[offset : offset + size]
        for name, offset, size in table
        if b".SB" in name and b"J" not in name and 5000 < size < 20_000
    ]
    return decoded("mp3", b"".join(lines[::3]))[: 26 * MINUTE]


def prompts() -> Audio:
    paths = sorted(unpacked("asterisk-core-sounds-en-g722").rglob("*.g722"))
    data = (path.read_bytes() for path in paths if path.stat().st_size > 16_000)
    return decoded("g722", b"".join(data))[: 9 * MINUTE]


def synthetic() -> Audio:
    text = next(unpacked("fortunes-min").rglob("literature")).read_text()
    sayings = (" ".join(saying.split("\t--")[0].split()) for saying in text.split("%"))
    parts: list[Audio] = []
    for number, name in enumerate(PIPER_VOICES, 1):
        hf_hub_download("rhasspy/piper-voices", name + ".json")
        voice = PiperVoice.load(hf_hub_download("rhasspy/piper-voices", name))
        while sum(map(len, parts)) < number * 7 * MINUTE:
            for chunk in voice.synthesize(next(sayings)):
                parts.append(resample_poly(0.5 * chunk.audio_float_array, RATE, chunk.sample_rate))
                parts.append(np.zeros(RATE // 5, dtype=np.float32))
    return np.concatenate(parts)


def aligned(decoder: Decoder, audio: Audio, words: list[str]) -> list[tuple[float, float]]:
    """Empty if it does not know a word, or cannot find them all."""
    if not all(decoder.lookup_word(word) for word in words):
        return []
    decoder.set_align_text(" ".join(words))
    decoder.start_utt()
    decoder.process_raw((np.clip(audio, -1, 1) * 32767).astype("<i2").tobytes(), full_utt=True)
    decoder.end_utt()
    spoken = [one for one in decoder.seg() or [] if one.word[0] not in "<[("]
    times = [(one.start_frame / 100, (one.end_frame + 1) / 100) for one in spoken]
    return times if len(times) == len(words) else []


def passages_in(path: Path) -> list[Passage]:
    command: list[str | Path] = [EARFUL, "transcribe", path, "-l", "en", "-f", "json"]
    segments = json.loads(subprocess.check_output([*command, "--style", "verbatim"]))["segments"]
    audio = soundfile.read(path, dtype="float32")[0]
    decoder = Decoder(samprate=RATE, lm=None, loglevel="FATAL")
    passages = []
    for index, segment in enumerate(segments):
        earlier = segments[index - 1]["end"] if index > 0 else 0
        start = max(segment["start"] - 0.4, (earlier + segment["start"]) / 2 - 0.05, 0)
        later = segments[index + 1]["start"] if index + 1 < len(segments) else len(audio) / RATE
        end = min(segment["end"] + 0.4, (later + segment["end"]) / 2)
        words = re.findall(r"[\w']+", segment["text"].lower())
        if times := aligned(decoder, audio[int(start * RATE) : int(end * RATE)], words):
            passages.append(Passage(start, end, [(start + a, start + b) for a, b in times]))
    return passages


def labelled_speech() -> list[tuple[Audio, list[Passage]]]:
    found = []
    for source in (actors, prompts, synthetic):
        path = WORK / f"{source.__name__}.wav"
        if not path.exists():
            soundfile.write(path, source(), RATE)
        labels = path.with_suffix(".json")
        if not labels.exists():
            labels.write_text(json.dumps([vars(one) for one in passages_in(path)]))
        passages = [Passage(**one) for one in json.loads(labels.read_text())]
        found.append((soundfile.read(path, dtype="float32")[0], passages))
    return found
