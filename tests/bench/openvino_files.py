"""Exports a Whisper checkpoint for OpenVINO: openvino_files.py CHECKPOINT KIND TARGET.

KIND is f32, weights (int8 weights) or int8 (the encoder's activations too). It runs in a venv of
its own, because optimum-intel needs an earlier `transformers` and PyTorch than the references do.
"""

import sys
from typing import Any

import nncf
import openvino
from corpus import SAMPLE_RATE, clips
from openvino_tokenizers import convert_tokenizer
from optimum.intel import OVModelForSpeechSeq2Seq
from transformers import AutoProcessor

CALIBRATION_CLIPS = 8


def quantise(encoder: openvino.Model, extractor: Any) -> openvino.Model:
    """Calibrates on clips from the end, which the benchmark leaves out."""
    features = [
        extractor(clip.audio(), sampling_rate=SAMPLE_RATE, return_tensors="np").input_features
        for clip in clips("other")[::-4][:CALIBRATION_CLIPS]
    ]
    return nncf.quantize(
        encoder,
        nncf.Dataset(features),
        subset_size=CALIBRATION_CLIPS,
        model_type=nncf.ModelType.TRANSFORMER,
        # Seven-bit weights: without VNNI, sums of two products would saturate in 16 bits.
        advanced_parameters=nncf.AdvancedQuantizationParameters(
            overflow_fix=nncf.OverflowFix.ENABLE, smooth_quant_alpha=0.5
        ),
    )


def main() -> None:
    checkpoint, kind, target = sys.argv[1:]
    model = OVModelForSpeechSeq2Seq.from_pretrained(
        checkpoint, export=True, load_in_8bit=False, compile=False
    )
    processor = AutoProcessor.from_pretrained(checkpoint)
    encoder, decoder = model.encoder.model, model.decoder.model
    if kind == "int8":
        encoder = quantise(encoder, processor.feature_extractor)
    elif kind == "weights":
        encoder = nncf.compress_weights(encoder)
    if kind != "f32":
        decoder = nncf.compress_weights(decoder)
    for settings in (model.config, model.generation_config, processor.feature_extractor):
        settings.save_pretrained(target)
    graphs = (encoder, decoder, *convert_tokenizer(processor.tokenizer, with_detokenizer=True))
    names = ("encoder_model", "decoder_model", "tokenizer", "detokenizer")
    for name, graph in zip(names, graphs, strict=True):
        openvino.save_model(graph, f"{target}/openvino_{name}.xml", compress_to_fp16=False)


if __name__ == "__main__":
    main()
