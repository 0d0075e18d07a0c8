"""What speakers cost: beside peers, within a transcription, and over ten hours. Also parity."""

import argparse
import json
import statistics
import sys
import tempfile
from pathlib import Path

import numpy as np
import onnx
import soundfile
import torch
from corpus import EARFUL, PROBE, SAMPLE_RATE, WORK, chapters, output_of
from speaker_peer import SHERPA_FILES
from speaker_references import classes_of, embedder, features_of, print_of, segmenter_file
from speaker_sets import SHARED_SET, decoded, shared_set
from speakers import der
from timing import Engine, measure

INTERVIEW = SHARED_SET / "interview-RES0198.opus"
OURS = Engine("Earful", [EARFUL, "speakers", "-f", "json"])


def as_wav(path: Path) -> Path:
    wav = WORK / "audio" / f"speakers-{path.stem}.wav"
    soundfile.write(wav, decoded(path), SAMPLE_RATE)
    return wav


def measure_parity() -> None:
    print("| Precision | Largest error of a class | Frames with the same class | Least cosine |")
    print("|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        references = {}
        for one in shared_set():
            window = decoded(one.audio)[15 * SAMPLE_RATE : 25 * SAMPLE_RATE]
            path = Path(folder, f"{one.audio.stem}.wav")
            soundfile.write(path, window, SAMPLE_RATE, subtype="FLOAT")
            references[path] = classes_of(window), print_of(features_of(window[: 4 * SAMPLE_RATE]))
        for precision in ("f32", "int8"):
            errors, same, cosines = [], [], []
            for path, (classes, voice) in references.items():
                ours, our_voice = json.loads(output_of(PROBE, "speakers", precision, path))
                found = np.reshape(ours, classes.shape)
                errors.append(np.abs(found - classes).max())
                same.append(np.mean(found.argmax(1) == classes.argmax(1)))
                cosines.append(voice @ our_voice)
            print(f"| {precision} | {max(errors):.1e} | {np.mean(same):.2%} | {min(cosines):.6f} |")


def with_metadata(source: Path, target: Path, **facts: object) -> None:
    model = onnx.load(source)
    onnx.helper.set_model_props(model, {key: str(value) for key, value in facts.items()})
    onnx.save(model, target)


def write_sherpa_files() -> None:
    """The same weights as Earful's."""
    SHERPA_FILES.mkdir(parents=True, exist_ok=True)
    with_metadata(
        segmenter_file(),
        SHERPA_FILES / "segmenter.onnx",
        sample_rate=SAMPLE_RATE,
        window_size=10 * SAMPLE_RATE,
        receptive_field_size=991,
        receptive_field_shift=270,
        num_speakers=3,
        powerset_max_classes=2,
        num_classes=7,
    )
    path = SHERPA_FILES / "embedder.onnx"
    torch.onnx.export(
        embedder(),
        (torch.zeros(1, 345, 80),),
        path,
        input_names=["x"],
        dynamic_axes={"x": {0: "batch", 1: "frames"}},
        dynamo=False,
    )
    with_metadata(
        path,
        path,
        framework="3d-speaker",
        language="English",
        sample_rate=SAMPLE_RATE,
        output_dim=192,
        normalize_samples=1,
        feature_normalize_type="global-mean",
    )


def measure_peers() -> None:
    write_sherpa_files()
    wav = as_wav(INTERVIEW)
    duration, wanted = soundfile.info(wav).duration, der.read_rttm(INTERVIEW.with_suffix(".rttm"))
    ours = measure(OURS, wav)
    turns = [(one["start"], one["end"], one["speaker"]) for one in json.loads(ours.text)["turns"]]
    rows = {"Earful": (ours.seconds, ours.megabytes, turns)}
    for peer in ("senko", "sherpa-onnx"):
        script = Path(__file__).with_name("speaker_peer.py")
        run = measure(Engine(peer, [sys.executable, script, peer]), wav)
        seconds, turns = json.loads(run.text.splitlines()[-1])
        rows[peer] = seconds, run.megabytes, [tuple(turn) for turn in turns]
    print(
        "\n| Engine | x real time | Time against Earful's | Peak MB | DER |\n|---|---|---|---|---|"
    )
    for name, (seconds, megabytes, turns) in rows.items():
        print(
            f"| {name} | {duration / seconds:.1f} | {seconds / ours.seconds:.1f} "
            f"| {megabytes:.0f} | {100 * der.der(wanted, turns):.1f} |"
        )


def measure_addition(rounds: int) -> None:
    plain = Engine("Earful", [EARFUL, "transcribe"], may_warn=True)
    labelled = Engine("Earful", [EARFUL, "transcribe", "--speakers"], may_warn=True)
    print("\n| Recording | Time that --speakers adds | Memory that it adds, MB |\n|---|---|---|")
    for name, path in (("interview", INTERVIEW), ("chapters", chapters().path)):
        runs = [(measure(plain, path), measure(labelled, path)) for _ in range(rounds)]
        added = statistics.median(b.seconds / a.seconds - 1 for a, b in runs)
        print(f"| {name} | {added:.1%} | {runs[0][1].megabytes - runs[0][0].megabytes:.0f} |")


def measure_lengths(hours: float) -> None:
    print("\n| Audio | x real time | Peak MB | Speakers |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for seconds in (600, 3600 * hours):
            path = Path(folder, "looped.wav")
            loop = ("-stream_loop", "-1", "-i", as_wav(INTERVIEW), "-t", str(seconds), "-c", "copy")
            output_of("ffmpeg", "-nostdin", "-v", "error", "-y", *loop, path)
            run = measure(OURS, path)
            count = len({turn["speaker"] for turn in json.loads(run.text)["turns"]})
            speed = seconds / run.seconds
            print(f"| {seconds / 60:.0f} min | {speed:.0f} | {run.megabytes:.0f} | {count} |")


def main() -> None:
    parts = ["parity", "peers", "addition", "lengths"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--hours", type=float, default=10)
    arguments = parser.parse_args()
    if "parity" in arguments.parts:
        measure_parity()
    if "peers" in arguments.parts:
        measure_peers()
    if "addition" in arguments.parts:
        measure_addition(arguments.rounds)
    if "lengths" in arguments.parts:
        measure_lengths(arguments.hours)


if __name__ == "__main__":
    main()
