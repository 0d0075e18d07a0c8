"""Recordings and streams to text."""

from __future__ import annotations

import functools
import os
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Literal

from . import _native
from ._audio import Audio, source_of
from ._listener import Listener, Progress
from ._live import FOR_RECORDINGS, Live, Stream
from ._process import uses_threads
from ._settings import ModelOptions, Options, Settings, settings_of
from ._transcript import Transcript
from ._values import texts

if TYPE_CHECKING:
    from typing_extensions import Unpack

_KEPT_SETTINGS = 4


def _transcriber_for(settings: Settings) -> _native.Transcriber:
    return _native.make_transcriber(settings, Listener())


class Engine:
    """Keeps models loaded. Any threads may call it at once, and their short clips share batches.

    Its options are the defaults of each call. It checks them, and downloads what is missing.
    """

    def __init__(
        self, model: str | os.PathLike[str] | None = None, **options: Unpack[ModelOptions]
    ) -> None:
        self._start({"model": model, **options})
        self._first = self._transcriber(settings_of(self._options))

    def _start(self, options: dict[str, object]) -> None:
        uses_threads(self)
        self._options = options
        self._transcriber = functools.lru_cache(_KEPT_SETTINGS)(_transcriber_for)

    def __reduce__(self) -> tuple[Any, ...]:
        return functools.partial(Engine, **self._options), ()  # type: ignore[arg-type]

    def transcribe(
        self,
        audio: Audio,
        *,
        sample_rate: int | None = None,
        track: int | str | None = None,
        channels: Literal["mix", "split"] = "mix",
        start: float = 0,
        end: float | None = None,
        progress: Progress | None = None,
        **options: Unpack[Options],
    ) -> Transcript:
        """`audio` is a path, a file's bytes, a binary file, or samples at `sample_rate` (16000)."""
        settings = self._settings(options)
        listener = Listener(progress)
        source = source_of(audio, sample_rate, track, channels, start, end)
        written = self._transcriber(settings).transcribe(source, listener)
        has_replacements = any(map(_native.has_arrow, settings.hints))
        return Transcript._from_json(written, source.origin, can_recur=not has_replacements)

    def stream(self, sample_rate: int = 16_000, **options: Unpack[Options]) -> Stream:
        """Live text from samples that you push."""
        return Stream(self._settings(options, is_live=True), sample_rate)

    def listen(self, device: int | str | None = None, **options: Unpack[Options]) -> Live:
        """Live text from the default microphone, or from one of `earful devices`."""
        return Live(self._settings(options, is_live=True), "" if device is None else str(device))

    def _settings(self, options: Options, is_live: bool = False) -> Settings:
        uses_threads(self)
        given = {name: value for name, value in options.items() if value is not None}
        merged: dict[str, object] = {**self._options, **given}
        # A name that the engine takes out must not come back with a call's further terms.
        usual, own = self._options.get("replace"), given.get("replace")
        if own and isinstance(usual, Mapping) and isinstance(own, Mapping):
            merged["replace"] = {**usual, **own}
        if given.get("hints"):
            pairs = filter(_native.has_arrow, texts("hints", self._options.get("hints")))
            merged["hints"] = (*pairs, *texts("hints", given["hints"]))
        if is_live:
            merged |= {
                name: None for name in FOR_RECORDINGS if name in options and name not in given
            }
        return settings_of(merged)


@functools.cache
def _shared_engine() -> Engine:
    engine = Engine.__new__(Engine)  # It must not download the default model until it is wanted.
    engine._start({})
    return engine


def transcribe(
    audio: Audio,
    *,
    sample_rate: int | None = None,
    track: int | str | None = None,
    channels: Literal["mix", "split"] = "mix",
    start: float = 0,
    end: float | None = None,
    progress: Progress | None = None,
    **options: Unpack[Options],
) -> Transcript:
    """`Engine.transcribe`, on an engine that lasts as long as the process."""
    return _shared_engine().transcribe(
        audio,
        sample_rate=sample_rate,
        track=track,
        channels=channels,
        start=start,
        end=end,
        progress=progress,
        **options,
    )
