"""Runs a peer on one 16 kHz WAV, and prints the seconds that it took once loaded, and its turns.

speaker_peer.py senko|sherpa-onnx FILE
"""

import json
import sys
import time
from collections.abc import Callable
from functools import partial

import numpy as np
import soundfile
from corpus import WORK

THREADS = 2
SHERPA_FILES = WORK / "peers" / "speakers"
Turns = list[tuple[float, float, str]]


def load_senko(path: str) -> Callable[[], Turns]:
    import senko
    import silero_vad
    from speaker_references import features_of

    # This PyTorch no longer loads TorchScript, so its voice detector runs on ONNX Runtime.
    silero_vad.load_silero_vad = partial(silero_vad.load_silero_vad, onnx=True)
    diarizer = senko.Diarizer(device="cpu")  # This also warms it up.
    features = features_of(soundfile.read(path, dtype="float32")[0])

    def cut_features(_: object, times: list[tuple[float, float]]) -> tuple[object, ...]:
        """Its own filterbank crashes without AVX-512, so it gets the features for nothing."""
        parts = [features[int(100 * start) : int(100 * end) - 2] for start, end in times]
        frames = np.array([len(part) for part in parts])
        flat = np.concatenate([(part - part.mean(0)).ravel() for part in parts])
        return flat, frames, 80 * (np.cumsum(frames) - frames), 80

    diarizer._extract_fbank_features = cut_features
    return lambda: [
        (one["start"], one["end"], one["speaker"]) for one in diarizer.diarize(path)["raw_segments"]
    ]


def load_sherpa(path: str) -> Callable[[], Turns]:
    import sherpa_onnx as sherpa

    segmenter = sherpa.OfflineSpeakerSegmentationPyannoteModelConfig(
        model=str(SHERPA_FILES / "segmenter.onnx")
    )
    diarizer = sherpa.OfflineSpeakerDiarization(
        sherpa.OfflineSpeakerDiarizationConfig(
            segmentation=sherpa.OfflineSpeakerSegmentationModelConfig(segmenter, THREADS),
            embedding=sherpa.SpeakerEmbeddingExtractorConfig(
                str(SHERPA_FILES / "embedder.onnx"), THREADS
            ),
            clustering=sherpa.FastClusteringConfig(num_clusters=2),  # It is told the truth.
        )
    )
    samples, _ = soundfile.read(path, dtype="float32")
    return lambda: [
        (one.start, one.end, str(one.speaker))
        for one in diarizer.process(samples).sort_by_start_time()
    ]


def main() -> None:
    run = {"senko": load_senko, "sherpa-onnx": load_sherpa}[sys.argv[1]](sys.argv[2])
    began = time.perf_counter()
    turns = run()
    print(json.dumps([time.perf_counter() - began, turns], default=float))


if __name__ == "__main__":
    main()
