"""Earful beside faster-whisper and whisper.cpp: whole process, greedy, runs alternating."""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path

import soundfile
from corpus import EARFUL, WORK, Clip, chapters, interview
from ggml_file import write_ggml
from huggingface_hub import snapshot_download
from scoring import score

THREADS = "2"


@dataclass(frozen=True)
class Engine:
    name: str
    before_audio: list[str | Path]
    after_audio: list[str] = field(default_factory=list)
    environment: dict[str, str] = field(default_factory=dict)
    may_warn: bool = False


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float
    text: str


def convert_for_peers(model: str) -> Path:
    """Both peers get the very checkpoint that Earful reads."""
    folder = WORK / "weights" / model
    if not (folder / "q8_0.bin").exists():
        from ctranslate2.converters import TransformersConverter

        checkpoint = snapshot_download(
            f"openai/{model}", allow_patterns=["*.json", "*.txt", "model.safetensors"]
        )
        converter = TransformersConverter(checkpoint, copy_files=["tokenizer.json"])
        converter.convert(str(folder / "ct2"), quantization="int8", force=True)
        for kind in ("f16", "q8_0"):
            write_ggml(Path(checkpoint), kind, folder / f"{kind}.bin")
    return folder


def engines(model: str) -> list[Engine]:
    weights = convert_for_peers(model)
    ours: list[str | Path] = [EARFUL, "transcribe", "-m", model, "-l", "en", "--threads", THREADS]
    peer: list[str | Path] = [sys.executable, Path(__file__).with_name("peer.py")]
    faster = f"faster-whisper {version('faster-whisper')} int8"
    cpp = f"whisper.cpp (pywhispercpp {version('pywhispercpp')})"
    held_back = Engine("Earful int8, AVX2 only", ours, environment={"EARFUL_KERNELS": "avx2"})
    return [
        Engine("Earful int8", ours),
        *([held_back] if "avx512_vnni" in Path("/proc/cpuinfo").read_text() else []),
        Engine(f"{faster}, sequential", [*peer, "sequential", weights / "ct2"], [THREADS]),
        Engine(f"{faster}, batched", [*peer, "batched", weights / "ct2"], [THREADS]),
        Engine(f"{cpp} q8_0", [*peer, "whisper.cpp", weights / "q8_0.bin"], [THREADS]),
        Engine(f"{cpp} f16", [*peer, "whisper.cpp", weights / "f16.bin"], [THREADS]),
    ]


def measure(engine: Engine, audio: Path) -> Run:
    # A pinned OpenBLAS core would hold back the peers' NumPy.
    environment = {k: v for k, v in os.environ.items() if not k.startswith("OPENBLAS_")}
    with tempfile.NamedTemporaryFile("r") as report:
        # A child of this large process would inherit its peak memory, so GNU time stands between.
        timer = ["/usr/bin/time", "-o", report.name, "-f", "%e %M"]
        done = subprocess.run(
            [*timer, *engine.before_audio, audio, *engine.after_audio],
            env=environment | engine.environment,
            capture_output=True,
            text=True,
            check=False,
        )
        if done.returncode != 0 or ("earful: warning" in done.stderr and not engine.may_warn):
            sys.exit(f"{engine.name} failed:\n{done.stderr}")
        seconds, kibibytes = report.read().split()
    return Run(float(seconds), int(kibibytes) * 1024 / 1e6, done.stdout)


def compare(contestants: list[Engine], clip: Clip, rounds: int) -> None:
    runs: dict[str, list[Run]] = defaultdict(list)
    for _ in range(rounds):
        for engine in contestants:
            runs[engine.name].append(measure(engine, clip.path))
    duration = soundfile.info(clip.path).duration
    medians = {name: statistics.median(r.seconds for r in own) for name, own in runs.items()}
    print(f"\n{clip.path.stem}, {duration:.0f} s\n")
    print("| Engine | x real time (range) | Time against Earful's | WER % | Peak MB |")
    print("|---|---|---|---|---|")
    for name, own in runs.items():
        speeds = [duration / run.seconds for run in own]
        print(
            f"| {name} | {duration / medians[name]:.1f} ({min(speeds):.1f} to {max(speeds):.1f}) "
            f"| {medians[name] / medians[contestants[0].name]:.2f} "
            f"| {score([clip.text], [own[0].text]).percent:.2f} "
            f"| {max(run.megabytes for run in own):.0f} |",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="whisper-base")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    contestants = engines(arguments.model)
    for clip in (chapters(), interview()):
        compare(contestants, clip, arguments.rounds)


if __name__ == "__main__":
    main()
