"""One English, greedy run of a peer: peer.py MODE WEIGHTS WAV|FOLDER THREADS [SETTING=N...].

It prints a line of text for each recording. Each peer is imported only when it runs, because
start-up is part of what is timed. The settings are the fields of `Settings`.
"""

import sys
import wave
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path
from threading import local
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

RATE = 16000

Audio = NDArray[np.float32]


class Settings(NamedTuple):
    weights: str
    threads: int  # For each worker.
    workers: int = 1  # They share the threads, and take recordings or windows in turn.
    batch: int = 8  # For faster-whisper's batched mode.
    vad: int = 1  # For faster-whisper.
    timestamps: int = 1  # For whisper.cpp and faster-whisper's sequential mode.
    padding: int = 30  # Seconds after a clip that whisper.cpp's or sherpa-onnx's encoder hears.
    flash: int = 1  # For whisper.cpp.
    cache: int = 1  # For OpenVINO's compiled models.
    clip: int = 29  # The longest window, in seconds. sherpa-onnx drops what comes after 29.5.


def read(path: Path) -> Audio:
    with wave.open(str(path)) as file:
        samples = np.frombuffer(file.readframes(file.getnframes()), "<i2")
    return np.asarray(samples / np.float32(32768), dtype=np.float32)


def in_workers(work: Callable[[Any], Any], items: list[Any], settings: Settings) -> list[Any]:
    if settings.workers == 1:
        return [work(item) for item in items]
    with ThreadPoolExecutor(settings.workers) as pool:
        return list(pool.map(work, items))


def once_a_thread(load: Callable[[], Any]) -> Callable[[], Any]:
    """For models that two threads cannot share."""
    own = local()

    def model() -> Any:
        if not hasattr(own, "model"):
            own.model = load()
        return own.model

    return model


def speech_windows(path: Path, settings: Settings) -> list[Audio]:
    """The speech that sherpa-onnx's Silero finds, joined into windows."""
    audio, longest = read(path), settings.clip * RATE
    if len(audio) <= longest:
        return [audio]
    import sherpa_onnx

    silero = find_spec("silero_vad")  # Importing it would load PyTorch.
    assert silero is not None
    config = sherpa_onnx.VadModelConfig()
    config.silero_vad.model = str(Path(str(silero.origin)).parent / "data" / "silero_vad.onnx")
    config.silero_vad.min_silence_duration = 0.16
    config.silero_vad.max_speech_duration = 20
    detector = sherpa_onnx.VoiceActivityDetector(config, buffer_size_in_seconds=60)
    spans: list[tuple[int, int]] = []
    margin = 2 * RATE // 5
    for start in range(0, len(audio), 512):
        detector.accept_waveform(audio[start : start + 512].data)
        if start + 512 >= len(audio):
            detector.flush()
        while not detector.empty():
            segment = detector.front
            spans.append((segment.start - margin, segment.start + len(segment.samples) + margin))
            detector.pop()
    # Margins that overlap meet halfway.
    middles = [0, *((end + start) // 2 for (_, end), (start, _) in pairwise(spans)), len(audio)]
    windows: list[Audio] = []
    for (start, end), (earliest, latest) in zip(spans, pairwise(middles), strict=False):
        speech = audio[max(start, earliest) : min(end, latest)]
        if windows and len(windows[-1]) + len(speech) <= longest:
            windows[-1] = np.concatenate([windows[-1], speech])
        else:
            windows += np.array_split(speech, -(-len(speech) // longest))
    return windows


def by_window(work: Callable[[Audio], str], paths: list[Path], settings: Settings) -> list[str]:
    """Workers share a single recording's windows, or else take whole recordings."""
    if len(paths) == 1:
        return [" ".join(in_workers(work, speech_windows(paths[0], settings), settings))]
    return in_workers(
        lambda path: " ".join(map(work, speech_windows(path, settings))), paths, settings
    )


def faster_whisper(batched: bool, paths: list[Path], settings: Settings) -> list[str]:
    # CTranslate2 would import these for its converters, and most of its users do not have them.
    sys.modules.update(dict.fromkeys(("torch", "transformers")))  # type: ignore[arg-type]
    from faster_whisper import BatchedInferencePipeline, WhisperModel

    model = WhisperModel(
        settings.weights,
        device="cpu",
        compute_type="int8",
        cpu_threads=settings.threads,
        num_workers=settings.workers,
    )
    options = {"language": "en", "beam_size": 1, "temperature": 0.0, "vad_filter": settings.vad}
    in_batches = partial(
        BatchedInferencePipeline(model).transcribe, batch_size=settings.batch, **options
    )
    in_sequence = partial(
        model.transcribe,
        condition_on_previous_text=False,
        without_timestamps=not settings.timestamps,
        **options,
    )

    def one_file(path: Path) -> str:
        segments, _ = (in_batches if batched else in_sequence)(read(path))
        return "".join(segment.text for segment in segments)

    def one_batch(group: list[Path]) -> list[str]:
        """The clips go end to end, each as a window of its own."""
        clips = [read(path) for path in group]
        edges = np.cumsum([0, *map(len, clips)]) / RATE
        spans = [
            {"start": start, "end": min(start + 30, end)}
            for first, end in pairwise(edges)
            for start in np.arange(first, end, 30)
        ]
        texts = [""] * len(group)
        for segment in in_batches(np.concatenate(clips), clip_timestamps=spans)[0]:
            texts[np.searchsorted(edges, segment.start + 0.01) - 1] += segment.text
        return texts

    if not batched or len(paths) == 1:
        return in_workers(one_file, paths, settings)
    groups = [paths[at : at + settings.batch] for at in range(0, len(paths), settings.batch)]
    return [text for texts in in_workers(one_batch, groups, settings) for text in texts]


def whisper_cpp(paths: list[Path], settings: Settings) -> list[str]:
    from pywhispercpp.model import Model

    model = once_a_thread(
        lambda: Model(
            settings.weights,
            context_params={"flash_attn": bool(settings.flash)},
            language="en",
            n_threads=settings.threads,
            greedy={"best_of": 1},
            temperature_inc=0.0,
            n_max_text_ctx=0,
            no_timestamps=not settings.timestamps,
            print_progress=False,
        )
    )

    def one_file(path: Path) -> str:
        audio = read(path)
        positions = min(1500, 50 * len(audio) // RATE + 50 * settings.padding)
        parts = settings.workers if len(paths) == 1 and settings.workers > 1 else None
        segments = model().transcribe(audio, n_processors=parts, audio_ctx=positions)
        return " ".join(segment.text for segment in segments)

    return in_workers(one_file, paths, settings)


def sherpa(paths: list[Path], settings: Settings) -> list[str]:
    from sherpa_onnx import OfflineRecognizer

    recogniser = OfflineRecognizer.from_whisper(
        *(f"{settings.weights}/{name}" for name in ("encoder.onnx", "decoder.onnx", "tokens.txt")),
        language="en",
        num_threads=settings.threads,
        tail_paddings=100 * settings.padding,
    )

    def one_window(audio: Audio) -> str:
        stream = recogniser.create_stream()
        stream.accept_waveform(RATE, audio.data)
        recogniser.decode_stream(stream)
        return str(stream.result.text)

    return by_window(one_window, paths, settings)


def openvino(paths: list[Path], settings: Settings) -> list[str]:
    # It loads without its converter, and then starts sooner and reports nothing to Intel.
    sys.modules["openvino.tools.ovc"] = None  # type: ignore[assignment]
    from openvino_genai import WhisperPipeline

    properties = {
        "INFERENCE_NUM_THREADS": settings.threads,
        "ENABLE_CPU_PINNING": settings.workers == 1,
        "CACHE_DIR": f"{settings.weights}/cache" if settings.cache else "",
    }
    pipeline = once_a_thread(lambda: WhisperPipeline(settings.weights, "CPU", **properties))

    def text(audio: Audio) -> str:
        return str(pipeline().generate(audio.data, language="<|en|>", task="transcribe").texts[0])

    if settings.workers > 1:
        return by_window(text, paths, settings)
    return [text(read(path)) for path in paths]


def transcribe_cpp(paths: list[Path], settings: Settings) -> list[str]:
    from transcribe_cpp import Model

    # A model runs one clip at a time, whatever its number of sessions.
    session = once_a_thread(lambda: Model(settings.weights).session(n_threads=settings.threads))
    return by_window(lambda audio: str(session().run(audio).text), paths, settings)


PEERS: dict[str, Callable[[list[Path], Settings], list[str]]] = {
    "sequential": partial(faster_whisper, False),
    "batched": partial(faster_whisper, True),
    "whisper.cpp": whisper_cpp,
    "sherpa-onnx": sherpa,
    "openvino": openvino,
    "transcribe.cpp": transcribe_cpp,
}


def main() -> None:
    mode, weights, audio, threads, *pairs = sys.argv[1:]
    chosen = {name: int(value) for name, value in (pair.split("=") for pair in pairs)}
    settings = Settings(weights, int(threads) // chosen.get("workers", 1), **chosen)
    paths = sorted(Path(audio).glob("*.wav")) if Path(audio).is_dir() else [Path(audio)]
    for text in PEERS[mode](paths, settings):
        print(" ".join(text.split()))


if __name__ == "__main__":
    main()
