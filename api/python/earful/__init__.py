"""Local speech-to-text for ordinary CPUs.

>>> print(earful.transcribe("talk.mp3").text)
"""

from ._audio import Audio
from ._engine import Engine, transcribe
from ._errors import EarfulWarning, Error, OptionError
from ._finding import Speech, Turn, find_speakers, find_speech
from ._listener import Progress
from ._live import Event, Live, Stream
from ._native import version as _version
from ._settings import Options
from ._transcript import Gap, Segment, Transcript, Word

__version__ = _version
__all__ = [
    "Audio",
    "EarfulWarning",
    "Engine",
    "Error",
    "Event",
    "Gap",
    "Live",
    "OptionError",
    "Options",
    "Progress",
    "Segment",
    "Speech",
    "Stream",
    "Transcript",
    "Turn",
    "Word",
    "find_speakers",
    "find_speech",
    "transcribe",
]
