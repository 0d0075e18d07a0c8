"""The server, through the clients that people use."""

import asyncio
import base64
import itertools

import openai
import pytest
import srt
from openai.types import audio as shapes
from openai.types.realtime import RealtimeServerEvent
from program import MODELS, SAMPLE, SAMPLE_WORDS, TINY, ffmpeg, word_errors, words
from pydantic import TypeAdapter
from serving import form
from wyoming.asr import Transcribe, Transcript
from wyoming.audio import AudioChunk, AudioStart, AudioStop
from wyoming.client import AsyncTcpClient
from wyoming.error import Error
from wyoming.info import Describe, Info

TOY = ("-m", TINY)
COMPLETED = "conversation.item.input_audio_transcription.completed"


def client_of(server):
    return openai.OpenAI(base_url=f"{server.url}/v1", api_key="any", max_retries=0, timeout=120)


def raw(encoding="s16le", rate=16000, times=1):
    source = ("-stream_loop", str(times - 1), "-i", SAMPLE)
    return ffmpeg(*source, "-ar", str(rate), "-f", encoding, "-")


def is_sample(text, times=1):
    return word_errors(SAMPLE_WORDS * times, words(text)) <= times


def converse(server, settings, sound, piece=4801):
    """The events of a session that sends all that sound at once, each checked against its type."""
    events = []
    with client_of(server).realtime.connect(extra_query={"intent": "transcription"}) as live:
        live.session.update(session={"type": "transcription", "audio": {"input": settings}})
        for at in range(0, len(sound), piece):
            live.input_audio_buffer.append(audio=base64.b64encode(sound[at : at + piece]).decode())
        live.input_audio_buffer.commit()
        live.input_audio_buffer.clear()
        while not events or events[-1].type != "input_audio_buffer.cleared":
            events.append(TypeAdapter(RealtimeServerEvent).validate_json(live.recv_bytes()))
    assert [event.type for event in events[:2]] == ["session.created", "session.updated"]
    assert not [event for event in events if event.type == "error"]
    return events


def said_in(events):
    items = [event for event in events if event.type == COMPLETED]
    for item in items:
        own = [one.delta for one in events if "delta" in one.type and one.item_id == item.item_id]
        assert "".join(own) == item.transcript
    return " ".join(item.transcript for item in items)


async def ask_wyoming(server, *events):
    async with AsyncTcpClient("127.0.0.1", server.wyoming_port) as client:
        for event in events:
            await client.write_event(event.event())
        return await client.read_event()


def utterance(sound, language="en"):
    chunks = [AudioChunk(16000, 2, 1, sound[at : at + 2048]) for at in range(0, len(sound), 2048)]
    return (Transcribe(language=language), AudioStart(16000, 2, 1), *chunks, AudioStop())


@pytest.mark.published
def test_openais_client_gets_every_format(default_model, serve):
    client = client_of(serve())
    create = client.audio.transcriptions.create
    assert [model.id for model in client.models.list()] == ["parakeet-tdt-0.6b-v3", "whisper-1"]
    plain = create(file=SAMPLE, model="gpt-transcribe", include=["logprobs"], prompt="A -> B, Ann.")
    shapes.Transcription.model_validate(plain.to_dict())
    assert is_sample(plain.text)
    assert "".join(one.token for one in plain.logprobs).strip() == plain.text
    browser = ffmpeg("-i", SAMPLE, "-c:a", "libopus", "-f", "webm", "-")
    assert is_sample(create(file=browser, model="whisper-1", response_format="text"))
    cues = srt.parse(create(file=SAMPLE, model="whisper-1", response_format="srt"))
    assert is_sample(" ".join(cue.content for cue in cues))
    assert create(file=SAMPLE, model="whisper-1", response_format="vtt").startswith("WEBVTT")

    timed = {"response_format": "verbose_json", "timestamp_granularities": ["word", "segment"]}
    verbose = create(file=SAMPLE, model="whisper-1", **timed)
    shapes.TranscriptionVerbose.model_validate(verbose.to_dict())
    assert verbose.language == "english"
    assert " ".join(word.word for word in verbose.words) == verbose.text
    assert all(a.start < a.end <= b.start for a, b in itertools.pairwise(verbose.words))

    long = ffmpeg("-stream_loop", "9", "-i", SAMPLE, "-f", "wav", "-")
    *deltas, done = create(file=long, model="whisper-1", stream=True)
    shapes.TranscriptionTextDoneEvent.model_validate(done.to_dict())
    assert "".join(event.delta for event in deltas) == done.text
    assert len(deltas) > 1
    assert is_sample(done.text, 10)

    assert is_sample(client.audio.translations.create(file=SAMPLE, model="whisper-1").text)
    with pytest.raises(openai.NotFoundError):
        create(file=SAMPLE, model="whisper-large-v3")
    with pytest.raises(openai.BadRequestError, match="not audio"):
        create(file=b"no sound", model="whisper-1", stream=True)


@pytest.mark.published
def test_openais_client_gets_speakers_and_names_one(default_model, voices, serve):
    talk = voices / "call-sample.flac"
    create = client_of(serve()).audio.transcriptions.create
    options = {"model": "gpt-4o-transcribe-diarize", "response_format": "diarized_json"}
    found = create(file=talk, chunking_strategy="auto", **options)
    shapes.TranscriptionDiarized.model_validate(found.to_dict())
    assert {segment.speaker for segment in found.segments} == {"A", "B"}
    own = max(found.segments, key=lambda segment: segment.end - segment.start)
    voice = ffmpeg("-i", talk, "-ss", str(own.start), "-to", str(own.end), "-f", "wav", "-")
    reference = "data:audio/wav;base64," + base64.b64encode(voice).decode()
    named = create(
        file=talk, known_speaker_names=["Ann"], known_speaker_references=[reference], **options
    )
    assert [one.speaker == "Ann" for one in named.segments] == [
        one.speaker == own.speaker for one in found.segments
    ]


@pytest.mark.published
def test_realtime_hears_all_of_a_recording_that_comes_at_once(default_model, serve):
    server = serve()
    events = converse(
        server, {"turn_detection": {"type": "server_vad"}}, raw(rate=24000, times=10), 1 << 22
    )
    assert is_sample(said_in(events), 10)
    starts = [event.audio_start_ms for event in events if event.type.endswith("speech_started")]
    assert starts == sorted(set(starts))
    assert starts[-1] > 60_000
    for kind, encoding in (("pcmu", "mulaw"), ("pcma", "alaw")):
        settings = {"format": {"type": f"audio/{kind}"}}
        assert is_sample(said_in(converse(server, settings, raw(encoding, 8000))))
    assert is_sample(said_in(converse(server, {"turn_detection": None}, raw(rate=24000))))


@pytest.mark.published
def test_home_assistant_bazarr_and_whisper_cpps_clients(default_model, serve):
    server = serve("--wyoming", "0")
    info = Info.from_event(asyncio.run(ask_wyoming(server, Describe())))
    assert {"de", "en"} <= set(info.asr[0].models[0].languages)
    heard = Transcript.from_event(asyncio.run(ask_wyoming(server, *utterance(raw()))))
    assert is_sample(heard.text)

    film = form(raw(), "audio_file")
    query = "task=transcribe&language=en&output=srt&encode=false&video_file=%2Fa.mkv"
    cues = srt.parse(server.ask(f"/asr?{query}", film).body.decode())
    assert is_sample(" ".join(cue.content for cue in cues))
    found = server.ask("/detect-language?encode=false", film).json()
    assert (found["detected_language"], found["language_code"]) == ("english", "en")

    request = form(
        SAMPLE.read_bytes(), response_format="verbose_json", language="auto", best_of="2"
    )
    segments = server.ask("/inference", request).json()["segments"]
    assert is_sample("".join(word["word"] for one in segments for word in one["words"]))


def test_live_sessions_and_wyoming_work_together_and_survive_mistakes(earful, serve):
    server = serve(*TOY, "-m", MODELS / "parakeet", "--wyoming", "0")
    # Live, the toy Whisper completes no turn in some runs, so the other toy serves that session.
    found = {"transcription": {"model": "parakeet"}}
    (earful.folder / "a.wav").write_bytes(ffmpeg("-i", SAMPLE, "-ar", "16000", "-f", "wav", "-"))
    text = earful("transcribe", *TOY, "a.wav", "-l", "en", "-f", "json").json()["text"]
    manual = {"turn_detection": None, "format": {"type": "audio/pcmu"}}

    async def together():
        return await asyncio.gather(
            ask_wyoming(server, *utterance(raw())),
            asyncio.to_thread(converse, server, found, raw(rate=24000)),
            asyncio.to_thread(converse, server, manual, raw("mulaw", 8000)),
        )

    answer, *sessions = asyncio.run(together())
    assert Transcript.from_event(answer).text == text
    assert all(any(event.type == COMPLETED for event in events) for events in sessions)
    assert said_in(converse(server, {}, b"")) == ""
    refused = Error.from_event(asyncio.run(ask_wyoming(server, *utterance(raw(), "xx"))))
    assert "xx" in refused.text
    with client_of(server).realtime.connect(extra_query={"intent": "transcription"}) as live:
        assert live.recv().type == "session.created"
        live.input_audio_buffer.append(audio="not base64!", event_id="mine")
        assert live.recv().error.event_id == "mine"
        live.input_audio_buffer.append(audio=base64.b64encode(raw(rate=24000)).decode())
        assert live.recv().type.startswith("input_audio_buffer.")


def test_a_replacement_in_a_realtime_prompt_gets_a_warning(serve):
    with client_of(serve(*TOY)).realtime.connect(extra_query={"intent": "transcription"}) as live:
        asked = {"transcription": {"prompt": "Diane => Ann"}}
        live.session.update(session={"type": "transcription", "audio": {"input": asked}})
        assert "replaces nothing" in [live.recv() for _ in range(2)][1].warnings[0]


def test_a_server_that_stops_answers_the_turns_that_were_sent(serve):
    server = serve(*TOY)
    with client_of(server).realtime.connect(extra_query={"intent": "transcription"}) as live:
        settings = {"type": "transcription", "audio": {"input": {"turn_detection": None}}}
        live.session.update(session=settings)
        assert [live.recv().type for _ in range(2)] == ["session.created", "session.updated"]
        sound = base64.b64encode(raw(rate=24000)).decode()
        for _ in range(3):
            live.input_audio_buffer.append(audio=sound)
            live.input_audio_buffer.commit()
        server.process.terminate()
        assert [event.type for event in live].count(COMPLETED) == 3
    assert server.process.wait(60) == 0
