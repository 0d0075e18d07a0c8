"""Voices and other sounds from Debian's packages, and scenes that are mixed from them."""

import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soundfile
from numpy.typing import NDArray
from scipy.signal import fftconvolve, resample_poly

Audio = NDArray[np.float32]
RATE = 16000
SCENE = 12 * RATE
MOST_FILES = 700  # From one source, so that none drowns the rest.
WORK = Path(__file__).resolve().parents[2] / ".references" / "sounds"


@dataclass(frozen=True)
class Source:
    package: str
    pattern: str
    without: tuple[
        str, ...
    ] = ()  # Words in the names of files that hold, or may hold, the other kind.


CROWDS = (
    "Market",
    "School",
    "Sports",
    "Univ",
    "Resid",
    "Shanty",
    "Health",
    "Commune",
    "Park",
    "Monu",
)
VOICES = [
    Source("tuxpaint-stamps-default", "*_desc*.ogg"),
    Source("fillets-ng-data-cs", "*.ogg"),
    Source("fillets-ng-data-nl", "*.ogg"),
    Source("asterisk-core-sounds-en-wav", "vm-*.wav"),
    Source("asterisk-core-sounds-fr-wav", "vm-*.wav"),
    Source("asterisk-core-sounds-ru-wav", "conf-*.wav"),
]
CREATURES = [
    Source("tuxpaint-stamps-default", "*.ogg", ("_desc", "symbols/", "seasonal/")),
    Source("widelands-data", "sound/animals/*.ogg"),
    Source("widelands-data", "sound/farm/*.ogg"),
    Source(
        "wesnoth-1.16-data", "core/sounds/*.ogg", ("human", "elf", "dwarf", "merm", "orc", "goblin")
    ),
    Source("lincity-ng-data", "sounds/*.wav", CROWDS),
    Source("dustracing2d-data", "sounds/*.ogg"),
]
BACKGROUNDS = [
    Source("sonic-pi-samples", "*.flac", ("voice", "choir", "robot", "burp")),
    Source("widelands-data", "music/*.ogg"),
    Source("unknown-horizons", "audio/music/*.ogg"),
]
# For choosing the operating point only. They share no package with those above.
OTHER_VOICES = [
    Source("ktuberling-data", "sounds/*/*.ogg"),
    Source("pocketsphinx-testdata", "*.wav"),
    Source("codec2-examples", "wav/*.wav", ("david4", "vk2tpm", "2400")),
]
OTHER_SOUNDS = [Source("scratch", "Animal/*"), Source("scratch", "Effects/*")]


def unpacked(package: str) -> Path:
    folder = WORK / package
    if not folder.exists():
        WORK.mkdir(parents=True, exist_ok=True)
        if not any(WORK.glob(f"{package}_*.deb")):
            subprocess.run(["apt-get", "download", "-qq", package], cwd=WORK, check=True)
        subprocess.run(["dpkg", "-x", next(WORK.glob(f"{package}_*.deb")), folder], check=True)
    return folder


def read(path: Path) -> Audio | None:
    try:
        with soundfile.SoundFile(path) as file:
            samples = file.read(20 * file.samplerate, dtype="float32", always_2d=True).mean(axis=1)
            samples = resample_poly(samples, RATE // 100, round(file.samplerate / 100))
    except soundfile.LibsndfileError:
        return None
    if len(samples) < RATE // 10 or samples.std() < 1e-4:
        return None
    return np.asarray(samples / samples.std(), dtype=np.float32)


def load(sources: list[Source]) -> list[list[Audio]]:
    """The recordings of each source."""
    groups = []
    for source in sources:
        paths = sorted(unpacked(source.package).rglob(source.pattern))
        paths = [
            path
            for path in paths
            if not any(word in str(path.relative_to(WORK)) for word in source.without)
        ]
        recordings = map(read, paths[:: 1 + len(paths) // MOST_FILES])
        groups.append([audio for audio in recordings if audio is not None])
    return groups


class Mixer:
    """Both kinds of scene get the same rooms, noises and levels, so those give no clue."""

    def __init__(self, backgrounds: list[list[Audio]], seed: int) -> None:
        self.backgrounds = backgrounds
        self.random = np.random.default_rng(seed)

    def sequence(
        self, groups: list[list[Audio]], speeds: tuple[float, float], pause: float
    ) -> Audio:
        sizes = np.sqrt([len(group) for group in groups])
        parts: list[Audio] = []
        while sum(map(len, parts)) < SCENE:
            group = groups[self.random.choice(len(groups), p=sizes / sizes.sum())]
            audio = group[self.random.integers(len(group))]
            audio = audio[self.random.integers(max(1, len(audio) - SCENE // 2)) :][: SCENE // 2]
            speed = np.exp(self.random.uniform(*np.log(speeds)))
            audio = resample_poly(audio, 20, round(20 * speed)) * self.random.uniform(0.4, 1)
            silence = np.zeros(int(self.random.uniform(0, pause) * RATE), dtype=np.float32)
            parts += [audio, silence]
        return np.concatenate(parts)[:SCENE]

    def wander(self, changes_a_second: float) -> NDArray[np.float64]:
        knots = self.random.standard_normal(2 + int(changes_a_second * SCENE / RATE))
        return np.interp(np.linspace(0, len(knots) - 1, SCENE), np.arange(len(knots)), knots)

    def buzz(self) -> Audio:
        """Harmonics of a gliding pitch, through fixed resonances, as from a motor or a horn."""
        pitch = np.exp(self.random.uniform(np.log(60), np.log(700)))
        glide = self.random.uniform(0.02, 0.35) * self.wander(self.random.uniform(0.5, 5))
        phase = np.cumsum(pitch * np.exp(glide + 0.01 * self.wander(200)) / RATE)
        wave = phase % 1 - 0.5 + self.random.uniform(0, 0.15) * self.random.standard_normal(SCENE)
        loudness = np.exp(self.random.uniform(0, 1.5) * self.wander(self.random.uniform(1, 6)))
        return self.coloured(wave * loudness, 10)

    def coloured(self, audio: NDArray[np.floating], decibels: float) -> Audio:
        spectrum = np.fft.rfft(audio)
        knots = decibels * self.random.standard_normal(12)
        gains = np.interp(11 * np.linspace(0, 1, len(spectrum)) ** 0.5, np.arange(12), knots)
        shaped = np.fft.irfft(spectrum * 10 ** (gains / 20), SCENE)
        return np.asarray(shaped / (shaped.std() + 1e-9), dtype=np.float32)

    def noise(self) -> Audio:
        if self.random.random() < 0.3:
            return self.coloured(self.sequence(self.backgrounds, (0.9, 1.1), 0), 2)
        spectrum = np.fft.rfft(self.random.standard_normal(SCENE))
        slope = (np.arange(len(spectrum)) + 500.0) ** self.random.uniform(0, 1)
        return self.coloured(np.fft.irfft(spectrum / slope, SCENE), 3)

    def record(self, dry: Audio) -> Audio:
        """As some microphone in some room would have heard it."""
        if self.random.random() < 0.6:
            decay = np.exp(-7 * np.arange(RATE // 2) / RATE / self.random.uniform(0.1, 0.8))
            room = (
                self.random.standard_normal(len(decay)) * decay * self.random.uniform(0.005, 0.08)
            )
            room[0] = 1
            dry = fftconvolve(dry, room)[:SCENE]
        heard = self.coloured(dry, 3) + self.noise() * 10 ** (-self.random.uniform(-5, 45) / 20)
        if self.random.random() < 0.15:
            heard = resample_poly(resample_poly(heard, 1, 2), 2, 1)
        level = 10 ** (self.random.uniform(-55, -12) / 20)
        return np.asarray(np.clip(heard * level / (heard.std() + 1e-9), -1, 1), dtype=np.float32)
