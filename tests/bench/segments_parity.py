"""`--preset firered` against its makers' package, and our formats in other projects' readers."""

import os
import sys
import tempfile
from argparse import Namespace
from pathlib import Path

import kaldiio
import textgrid
import torch
from corpus import DATA, EARFUL, SAMPLE_RATE, chapters, clips, joined, output_of
from detectors import Earful, Segments
from fireredvad import FireRedAed, FireRedStreamVad, FireRedVad
from pyannote.database.util import load_lab, load_rttm
from safetensors.torch import load_file
from segments import noisy_chapters

MODELS = Path(os.environ["EARFUL_MODEL_PATH"]) / "FireRedTeam/FireRedVAD"


def for_the_makers(name: str, folder: Path) -> str:
    """Their loader wants a torch.save file, with the sizes beside the weights."""
    weights = load_file(MODELS / name / "model.safetensors")
    ahead = 0 if name == "Stream-VAD" else 20
    sizes = Namespace(idim=80, R=8, M=1, H=256, P=128, N1=20, S1=1, N2=ahead, S2=1, dropout=0)
    sizes.odim = len(weights["out.bias"])
    (folder / name).mkdir()
    torch.save({"args": sizes, "model_state_dict": weights}, folder / name / "model.pth.tar")
    (folder / name / "cmvn.ark").symlink_to(MODELS / name / "cmvn.ark")
    return str(folder / name)


def compare_with_makers(folder: Path) -> bool:
    # The long recordings cross the makers' 5-minute chunks, and unbroken speech has to be cut.
    paths = [
        *sorted(DATA.glob("vad/ami/*.flac")),
        chapters().path,
        *noisy_chapters(folder, 10).paths[:10],
    ]
    paths += [joined(clip.path.stem, [clip]).path for clip in clips("long")[:3]]
    offline = FireRedVad.from_pretrained(for_the_makers("VAD", folder))
    causal = FireRedStreamVad.from_pretrained(for_the_makers("Stream-VAD", folder))
    patient = FireRedVad.from_pretrained(
        str(folder / "VAD"), type(offline.config)(min_silence_frame=200)
    )
    events = FireRedAed.from_pretrained(for_the_makers("AED", folder))
    labelled = [events.detect(str(path))[0]["event2timestamps"] for path in paths]
    cases: dict[Earful, list[Segments]] = {
        Earful(""): [offline.detect(str(path))[0]["timestamps"] for path in paths],
        Earful("--min-silence 2"): [patient.detect(str(path))[0]["timestamps"] for path in paths],
        Earful("--lookahead 0"): [causal.detect_full(str(path))[1]["timestamps"] for path in paths],
    } | {Earful("--events", label): [one[label] for one in labelled] for label in labelled[0]}
    print("| Options | Label | The makers' segments | Not in both |\n|---|---|---|---|")
    agrees = True
    for case, expected in cases.items():
        found = Earful(f"--preset firered {case.options}", case.label).segments(paths)
        differing = sum(
            len(set(ours) ^ {(round(start, 3), round(end, 3)) for start, end in theirs})
            for ours, theirs in zip(found, expected, strict=True)
        )
        print(f"| {case.options} | {case.label} | {sum(map(len, expected))} | {differing} |")
        agrees &= differing == 0
    return agrees


def read_back(folder: Path) -> bool:
    path = chapters().path
    output_of(EARFUL, "vad", path, "-f", "audacity,rttm,textgrid,kaldi", "-o", folder)
    (folder / "wav.scp").write_text(f"chapters {path}\n")
    stem = folder / "chapters"
    utterances = kaldiio.load_scp(str(folder / "wav.scp"), segments=f"{stem}.segments")
    lengths = {
        "Audacity labels, pyannote": [s.duration for s in load_lab(f"{stem}.txt").itersegments()],
        "RTTM, pyannote": [
            s.duration for s in load_rttm(f"{stem}.rttm")["chapters"].itersegments()
        ],
        "TextGrid, textgrid": [
            i.duration() for i in textgrid.TextGrid.fromFile(f"{stem}.TextGrid")[0] if i.mark
        ],
        "Kaldi segments, kaldiio": [len(audio) / SAMPLE_RATE for _, audio in utterances.values()],
    }
    expected = [round(end - start, 3) for start, end in Earful("").segments([path])[0]]
    print(f"\n| Format and reader | Gives the same {len(expected)} lengths |\n|---|---|")
    same = {name: [round(length, 3) for length in own] == expected for name, own in lengths.items()}
    for name, is_same in same.items():
        print(f"| {name} | {is_same} |")
    return all(same.values())


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        if not all([compare_with_makers(Path(scratch)), read_back(Path(scratch))]):
            sys.exit("There are differences.")
