"""The two speaker networks as others run them: ONNX Runtime, and senko's PyTorch copy of CAM++."""

from functools import cache
from pathlib import Path
from typing import Any

import kaldi_native_fbank
import numpy as np
import onnxruntime
import torch
from corpus import DATA, SAMPLE_RATE, Audio
from huggingface_hub import hf_hub_download
from senko.camplusplus import CAMPPlus

PRINT_WEIGHTS = (
    DATA.parent / "models/iic/speech_campplus_sv_zh_en_16k-common_advanced/campplus_cn_en_common.pt"
)


def segmenter_file() -> Path:
    return Path(hf_hub_download("onnx-community/pyannote-segmentation-3.0", "onnx/model.onnx"))


def classes_of(window: Audio) -> Audio:
    session = onnxruntime.InferenceSession(segmenter_file())
    return np.asarray(np.exp(session.run(None, {"input_values": window[None, None]})[0][0]))


@cache
def embedder() -> Any:
    model = CAMPPlus(feat_dim=80, embedding_size=192)
    model.load_state_dict(torch.load(PRINT_WEIGHTS))
    model.xvector.dense.nonlinear.relu = torch.nn.Identity()  # The makers' network has none there.
    return model.eval()


def features_of(samples: Audio) -> Audio:
    options = kaldi_native_fbank.FbankOptions()
    options.frame_opts.dither = 0
    options.mel_opts.num_bins = 80
    fbank = kaldi_native_fbank.OnlineFbank(options)
    fbank.accept_waveform(SAMPLE_RATE, (samples * 32768).tolist())
    return np.array([fbank.get_frame(t) for t in range(fbank.num_frames_ready)], dtype=np.float32)


def print_of(features: Audio) -> Audio:
    with torch.no_grad():
        values = embedder()(torch.from_numpy(features - features.mean(0))[None])[0].numpy()
    return np.asarray(values / np.linalg.norm(values))
