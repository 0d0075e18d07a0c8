"""The engines of the speed benchmark, and the settings at which each peer does best in each job."""

import json
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

from corpus import EARFUL
from peer_weights import peer_weights
from speed_jobs import Job
from timing import Engine, Run, measure

THREADS = "2"
DEFAULT_MODEL = "parakeet-tdt-0.6b-v3"


@dataclass(frozen=True)
class Contestant:
    program: str  # Its column in the summary.
    name: str
    run: Callable[[Job], tuple[Run, list[str]]]  # With the text of each part, if it writes any.


PROGRAMS = {  # For each mode of peer.py, the program and its package.
    "sequential": ("faster-whisper", "faster-whisper"),
    "batched": ("faster-whisper", "faster-whisper"),
    "whisper.cpp": ("whisper.cpp", "pywhispercpp"),
    "sherpa-onnx": ("sherpa-onnx", "sherpa-onnx"),
    "openvino": ("OpenVINO", "openvino-genai"),
    "transcribe.cpp": ("transcribe.cpp", "transcribe-cpp"),
}
NATIVE_SHERPA = "sherpa-onnx-offline"
ONNX_ENCODER = "onnx-encoder"
# A mode of peer.py, its weights and its settings.
BEST = {
    "long": [
        "sequential ct2",
        "batched ct2",
        "whisper.cpp q8_0.bin",
        "sherpa-onnx sherpa workers=2 padding=10",
        "openvino openvino-weights workers=2",
    ],
    "clips": [
        "batched ct2 workers=2",
        "whisper.cpp q8_0.bin workers=2 padding=10 timestamps=0",
        "sherpa-onnx sherpa workers=2 padding=10",
        "openvino openvino-weights workers=2",
    ],
    "start": [
        "sequential ct2 vad=0 timestamps=0",
        "whisper.cpp q8_0.bin padding=10 timestamps=0",
        NATIVE_SHERPA,
        "openvino openvino-weights",
    ],
}
BEST_FOR_PARAKEET = {
    "long": [f"{ONNX_ENCODER} clip=20 workers=2", "transcribe.cpp q8_0.gguf clip=20"],
    "clips": [f"{ONNX_ENCODER} clip=8 workers=2", "transcribe.cpp q8_0.gguf"],
    "start": ["transcribe.cpp q8_0.gguf"],
}


def options_for(model: str) -> list[str]:
    """The default gets none, so it finds the language and checks its doubts, as for users."""
    return [] if model == DEFAULT_MODEL else ["-m", model, "-l", "en", "--threads", THREADS]


def earful(model: str, label: str, *options: str, kernels: str | None = None) -> Contestant:
    engine = Engine(
        f"Earful {label}",
        [EARFUL, "transcribe", *options_for(model), *options],
        environment={"EARFUL_KERNELS": kernels} if kernels else {},
    )

    def run(job: Job) -> tuple[Run, list[str]]:
        if not job.path.is_dir():
            done = measure(engine, job.path)
            return done, [done.text]
        with TemporaryDirectory() as out:
            done = measure(replace(engine, after_audio=["-o", out, "-f", "txt"]), job.path)
            return done, [Path(out, f"{part.path.stem}.txt").read_text() for part in job.parts]

    return Contestant("Earful", engine.name, run)


def native_sherpa(model: str) -> Contestant:
    """Spares a short run Python's start-up, but has no voice detector and takes one file here."""
    name = f"sherpa-onnx {version('sherpa-onnx-bin')}: {NATIVE_SHERPA}"

    def run(job: Job) -> tuple[Run, list[str]]:
        weights = peer_weights(model, "sherpa")
        command: list[str | Path] = [
            Path(sys.executable).with_name(NATIVE_SHERPA),
            *(f"--whisper-{stack}={weights}/{stack}.onnx" for stack in ("encoder", "decoder")),
            f"--tokens={weights}/tokens.txt",
            f"--num-threads={THREADS}",
            "--model-type=whisper",
            "--whisper-language=en",
        ]
        done = measure(Engine(name, command), job.path)
        return done, [json.loads(done.text)["text"]]

    return Contestant("sherpa-onnx", name, run)


def onnx_encoder(model: str, settings: list[str]) -> Contestant:
    name = f"ONNX Runtime {version('onnxruntime')}, the encoder alone: {' '.join(settings)}"
    script = Path(__file__).with_name("onnx_encoder.py")

    def run(job: Job) -> tuple[Run, list[str]]:
        command: list[str | Path] = [sys.executable, script, peer_weights(model, "encoder.onnx")]
        done = measure(Engine(name, command, [THREADS, *settings]), job.path)
        return replace(done, seconds=float(done.text)), []

    return Contestant("ONNX Runtime's encoder", name, run)


def peer(model: str, configuration: str) -> Contestant:
    if configuration == NATIVE_SHERPA:
        return native_sherpa(model)
    if configuration.startswith(ONNX_ENCODER):
        return onnx_encoder(model, configuration.split()[1:])
    mode, weights, *settings = configuration.split()
    program, package = PROGRAMS[mode]
    release = version(package) if package == program else f"({package} {version(package)})"
    details = [mode] if program == "faster-whisper" else []
    if weights not in ("ct2", "sherpa"):
        details.append(weights.removeprefix("openvino-").removesuffix(".bin"))
    name = f"{program} {release}: {' '.join(details + settings)}"
    script = Path(__file__).with_name("peer.py")

    def run(job: Job) -> tuple[Run, list[str]]:
        command: list[str | Path] = [sys.executable, script, mode, peer_weights(model, weights)]
        done = measure(Engine(name, command, [THREADS, *settings]), job.path)
        return done, done.text.splitlines()

    return Contestant(program, name, run)


def contestants(model: str, kind: str, with_f32: bool, others: list[str]) -> list[Contestant]:
    """Earful comes first. `others` are more configurations, written as those in `BEST` are."""
    has_vnni = "avx512_vnni" in Path("/proc/cpuinfo").read_text()
    best = BEST if model.startswith("whisper") else BEST_FOR_PARAKEET
    return [
        earful(model, "int8"),
        *([earful(model, "int8, AVX2 only", kernels="avx2")] if has_vnni else []),
        *([earful(model, "f32", "--precision", "f32")] if with_f32 else []),
        *(peer(model, configuration) for configuration in best[kind] + others),
    ]
