"""Converts the very checkpoint that Earful reads for each peer, once, into .references/weights/."""

import os
import shutil
import subprocess
from pathlib import Path

from corpus import WORK
from ggml_file import write_ggml
from gguf_file import write_gguf
from huggingface_hub import snapshot_download
from onnx_encoder import write_onnx
from sherpa_files import write_sherpa

# OpenVINO and NNCF report their use to Intel unless they take this for a CI job.
NO_TELEMETRY = {"CI": "true", "NNCF_CI": "1"}


def convert(checkpoint: Path, name: str, target: Path) -> None:
    if name == "ct2":
        from ctranslate2.converters import TransformersConverter

        converter = TransformersConverter(
            str(checkpoint), copy_files=["tokenizer.json", "preprocessor_config.json"]
        )
        converter.convert(str(target), quantization="int8")
    elif name == "sherpa":
        write_sherpa(checkpoint, target)
    elif name == "q8_0.gguf":
        write_gguf(checkpoint, target)
    elif name == "encoder.onnx":
        write_onnx(checkpoint, target)
    elif name.startswith("openvino-"):
        python = WORK / "openvino-venv" / "bin" / "python"
        script = Path(__file__).with_name("openvino_files.py")
        kind = name.removeprefix("openvino-")
        subprocess.run(
            [python, script, checkpoint, kind, target], env=os.environ | NO_TELEMETRY, check=True
        )
    else:
        write_ggml(checkpoint, name.removesuffix(".bin"), target)


def peer_weights(model: str, name: str) -> Path:
    """`name` is ct2, sherpa, openvino-KIND, whisper.cpp's KIND.bin, q8_0.gguf or encoder.onnx."""
    target = WORK / "weights" / model / name
    if not target.exists():
        maker = "openai" if model.startswith("whisper") else "nvidia"
        checkpoint = snapshot_download(
            f"{maker}/{model}", allow_patterns=["*.json", "*.txt", "model.safetensors"]
        )
        # A conversion that was cut short must not pass for a finished one.
        scratch = target.with_name(f"unfinished-{name}")
        shutil.rmtree(scratch, ignore_errors=True)
        scratch.mkdir(parents=True)
        convert(Path(checkpoint), name, scratch / name)
        (scratch / name).rename(target)
        scratch.rmdir()
    return target


def convert_for_peers(model: str) -> Path:
    """The model's folder, with at least faster-whisper's weights in ct2/."""
    return peer_weights(model, "ct2").parent
