"""Writes assets/sample.flac with Piper's LJSpeech voice, whose training data is public domain."""

from pathlib import Path

import numpy as np
import soundfile
from huggingface_hub import hf_hub_download
from piper import PiperVoice

VOICE = "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"
SENTENCES = [
    "This is a short recording to test speech recognition.",
    "Everything runs on your own computer, and your voice never leaves it.",
]
SAMPLE = Path(__file__).resolve().parents[2] / "assets" / "sample.flac"


def main() -> None:
    hf_hub_download("rhasspy/piper-voices", VOICE + ".json")
    voice = PiperVoice.load(hf_hub_download("rhasspy/piper-voices", VOICE))
    rate = voice.config.sample_rate
    pause = np.zeros(rate * 3 // 4, dtype=np.float32)
    parts = [pause]
    for sentence in SENTENCES:
        parts += [0.7 * chunk.audio_float_array for chunk in voice.synthesize(sentence)] + [pause]
    soundfile.write(SAMPLE, np.concatenate(parts), rate)


if __name__ == "__main__":
    main()
