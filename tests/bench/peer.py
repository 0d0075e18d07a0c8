"""One English, greedy run of a peer, printing its text: peer.py MODE WEIGHTS WAV THREADS.

Each peer is imported only when it runs, because start-up is part of what is timed.
"""

import sys
import wave

import numpy as np
from numpy.typing import NDArray


def faster_whisper_text(
    batched: bool, weights: str, audio: NDArray[np.float32], threads: int
) -> str:
    from faster_whisper import BatchedInferencePipeline, WhisperModel

    model = WhisperModel(weights, device="cpu", compute_type="int8", cpu_threads=threads)
    options = {"language": "en", "beam_size": 1, "temperature": 0.0, "vad_filter": True}
    if batched:
        segments, _ = BatchedInferencePipeline(model).transcribe(audio, batch_size=8, **options)
    else:
        segments, _ = model.transcribe(audio, condition_on_previous_text=False, **options)
    return "".join(segment.text for segment in segments)


def whisper_cpp_text(weights: str, audio: NDArray[np.float32], threads: int) -> str:
    from pywhispercpp.model import Model

    model = Model(
        weights,
        context_params={"flash_attn": True},
        redirect_whispercpp_logs_to=None,
        language="en",
        n_threads=threads,
        greedy={"best_of": 1},
        temperature_inc=0.0,
        n_max_text_ctx=0,
        print_progress=False,
    )
    return " ".join(segment.text for segment in model.transcribe(audio))


def main() -> None:
    mode, weights, path, threads = sys.argv[1:]
    with wave.open(path) as file:
        audio = np.frombuffer(file.readframes(file.getnframes()), "<i2") / np.float32(32768)
    if mode == "whisper.cpp":
        print(whisper_cpp_text(weights, audio, int(threads)))
    else:
        print(faster_whisper_text(mode == "batched", weights, audio, int(threads)))


if __name__ == "__main__":
    main()
