"""Many users of one engine, and the fuzzers' seeds."""

import json
import os
import subprocess

import pytest
from program import BINARY, CLIP, MODELS, SAMPLE, ffmpeg

FIXTURES = MODELS.parent
SEEDS = {
    "subtitles": ["subtitles/*"],
    "transcript": ["formats/transcript-*", "formats/events-*", "subtitles/*.json"],
    "checkpoint": ["models/archives/*.pt*", "models/fsmn/cmvn.ark", "models/fsmn/*.safetensors"],
    "form": ["requests/form.bin"],
    "wyoming": ["requests/wyoming.bin"],
    "realtime": ["requests/realtime.bin"],
    "onnx": ["models/archives/*.onnx"],
    "tokenizer": ["text/reader/vocab.txt", "models/*/tokenizer.json"],
}


@pytest.mark.parametrize("model", ["whisper-80", "parakeet"])
def test_eight_jobs_and_two_streams_get_what_each_gets_alone(earful, model):
    ffmpeg("-stream_loop", "2", "-i", SAMPLE, earful.folder / "long.wav")
    files = (SAMPLE, earful.folder / "long.wav", CLIP)
    command = (BINARY.with_name("earful-crowd"), "same", MODELS / model, "builtin", *files)
    result = subprocess.run(command, capture_output=True, env=earful.environment, check=False)
    assert (result.returncode, result.stderr) == (0, b"")
    found = json.loads(result.stdout)
    assert found["together"] == found["alone"]
    assert len(set(found["alone"])) >= 4


@pytest.mark.parametrize("target", SEEDS)
def test_a_fuzzer_finds_nothing_in_its_seeds(tmp_path, target):
    seeds = [path for pattern in SEEDS[target] for path in FIXTURES.glob(pattern)]
    assert len(seeds) >= len(SEEDS[target])
    environment = os.environ | {"EARFUL_FUZZ_TARGET": target}
    subprocess.run(
        [BINARY.with_name("earful-fuzz"), *seeds], cwd=tmp_path, env=environment, check=True
    )
