// The only file that includes CLI11, which is slow to compile.
#include <CLI/CLI.hpp>

#include <charconv>

#include "app/cli/commands.h"
#include "app/cli/lengths.h"
#include "app/cli/speaker_count.h"
#include "app/cli/syntax.h"
#include "models/voice/detectors.h"
#include "pipeline/segments/segment_formats.h"
#include "pipeline/speakers/turn_formats.h"
#include "pipeline/transcript/formats/transcript_formats.h"
#include "support/error.h"
#include "support/text.h"

namespace earful::cli {
namespace {

constexpr int most_threads = 256;
constexpr int most_channels = 64;

/// An empty value is mostly an unset shell variable, and must not pass for the default.
std::string refuse_empty(const std::string& value) {
    return value.empty() ? "the value is empty" : "";
}

/// CLI11's own check of a range lets "nan" through.
std::function<std::string(const std::string&)> in_range(double least, double most) {
    return [=](const std::string& text) {
        const double value = std::strtod(text.c_str(), nullptr);
        return value >= least && value <= most
                   ? ""
                   : fmt::format("{} is not from {} to {}", text, least, most);
    };
}

CLI::Option* add_text(CLI::App& app, const std::string& flags, std::string& value,
                      const std::string& type, const std::string& help) {
    return app.add_option(flags, value, value.empty() ? help : help + " [" + value + "]")
        ->type_name(type)
        ->check(refuse_empty);
}

/// An option that takes one value at a time, and may be repeated.
CLI::Option* add_list(CLI::App& app, const std::string& flags, std::vector<std::string>& values,
                      const std::string& type, const std::string& help) {
    return app.add_option(flags, values, help)->type_name(type)->allow_extra_args(false);
}

void add_output_folder(CLI::App& app, std::string& folder) {
    add_text(app, "-o,--output", folder, "DIR",
             "Write DIR/<input's stem>.<format> instead of standard output");
}

Shard parse_shard(const std::string& text) {
    Shard shard;
    const char* end = text.data() + text.size();
    const auto index = std::from_chars(text.data(), end, shard.index);
    const bool has_slash = index.ec == std::errc() && index.ptr != end && *index.ptr == '/';
    const auto count = std::from_chars(has_slash ? index.ptr + 1 : end, end, shard.count);
    if (count.ec != std::errc() || count.ptr != end || shard.count == 0 ||
        shard.index > shard.count) {
        fail<UsageError>("--shard {} is not I/N with I from 1 to N; give one such as 2/8", text);
    }
    return shard;
}

void add_track(CLI::App& app, std::string& track) {
    add_text(app, "--track", track, "TRACK", "An audio track's number from 1, or its language tag");
}

void add_batch(CLI::App& app, BatchOptions& options) {
    app.add_option("input", options.inputs, "Audio or video files, or folders; - is standard input")
        ->type_name("");
    add_output_folder(app, options.output_folder);
    add_text(app, "--files-from", options.files_from, "FILE",
             "Also take the inputs listed in FILE");
    app.add_option_function<std::string>(
           "--shard", [&options](const std::string& text) { options.shard = parse_shard(text); },
           "Do only the Ith of N shares of the inputs")
        ->type_name("I/N");
    app.add_flag("--redo", options.redo, "Ignore what earlier runs did in DIR");
    add_track(app, options.track);
}

void add_count(CLI::App& app, const std::string& flag, std::size_t& value, int least, int most,
               const std::string& help) {
    app.add_option(flag, value, value == 0 ? help : fmt::format("{} [{}]", help, value))
        ->type_name("N")
        ->check(CLI::Range(least, most).description(""));
}

/// An option whose value is one of two words, of which the first is the default.
void add_choice(CLI::App& app, const std::string& flag, const std::string& usual,
                const std::string& other, const std::string& help,
                const std::function<void(bool is_other)>& set) {
    app.add_option_function<std::string>(
           flag, [=](const std::string& word) { set(word == other); }, help + " [" + usual + "]")
        ->type_name(usual + "|" + other)
        ->check(CLI::IsMember({usual, other}).description(""));
}

template <class Value>
CLI::Option* add_length(CLI::App& app, const std::string& flag, Value& value,
                        const LengthRule& rule, const std::string& help) {
    // The parser's own `add_option_function` copies a callback in a way that analysers take for a
    // leak.
    CLI::callback_t parse = [=, &value](const CLI::results_t& texts) {
        value = parse_length(flag, texts.back(), rule);
        return true;
    };
    return app.add_option(flag, std::move(parse), help)
        ->type_name(rule.is_in_milliseconds ? "MS" : "SECONDS");
}

void add_json_choice(CLI::App& app, bool& as_json) {
    add_choice(app, "-f,--format", "txt", "json", "For people, or for programs",
               [&as_json](bool json) { as_json = json; });
}

void add_audio_format(CLI::App& app, const std::function<void(Container)>& set) {
    add_choice(app, "--audio-format", "wav", "flac", "Of that audio",
               [=](bool flac) { set(flac ? Container::flac : Container::wav); });
}

template <class Chosen>
void add_style(CLI::App& app, Chosen& style, const std::string& usual) {
    app.add_option_function<std::string>(
           "--style", [&style](const std::string& name) { style = style_named(name); },
           fmt::format("Figures for numbers; or as spoken; or also without fillers [{}]", usual))
        ->type_name("written|verbatim|clean");
}

void add_hints(CLI::App& app, std::vector<std::string>& hints) {
    add_list(app, "--hints,--replace", hints, "TERMS|FILE",
             "Names and terms between commas, or a file of them; \"from -> to\" replaces");
}

void add_format_list(CLI::App& app, std::vector<std::string>& chosen,
                     const std::vector<std::string>& names) {
    add_list(app, "-f,--format", chosen, "FORMAT",
             fmt::format("Any of {} [{}]", join(names, ","),
                         chosen.empty() ? "the input's own" : chosen.front()))
        ->delimiter(',');
}

void add_formats(CLI::App& app, FormatOptions& options) {
    std::vector<std::string> names;
    for (const auto& format : transcript_formats()) names.emplace_back(format.name);
    add_format_list(app, options.names, names);
    add_count(app, "--cue-columns", options.cues.columns, 16, 200, "The widest line of a subtitle");
    add_count(app, "--cue-lines", options.cues.lines, 1, 4, "The most lines of a subtitle");
    app.add_option_function<double>(
           "--cue-seconds",
           [&options](double seconds) {
               options.cues.duration = milliseconds(std::llround(seconds * 1000));
           },
           "The longest that a subtitle stays up [7]")
        ->type_name("SECONDS")
        ->check(in_range(1, 60));
    const auto add_pace = [&](const char* flag, const char* type, double least, double most,
                              const char* help, void (*set)(ReadingPace&, double)) {
        app.add_option_function<double>(
               flag,
               [&options, set](double value) {
                   options.sets_pace = true;
                   set(*options.cues.reading, value);
               },
               help)
            ->type_name(type)
            ->check(refuse_empty)
            ->check(in_range(least, most));
    };
    add_pace("--cue-min-seconds", "SECONDS", 0, 10, "The shortest [1]",
             [](ReadingPace& pace, double value) {
                 pace.shortest = milliseconds(std::llround(value * 1000));
             });
    add_pace("--cue-gap", "SECONDS", 0, 0.5, "The least time between two [0.08]",
             [](ReadingPace& pace, double value) {
                 pace.gap = milliseconds(std::llround(value * 1000));
             });
    add_pace("--cue-speed", "N", 5, 60, "The most characters to read in a second [17]",
             [](ReadingPace& pace, double value) { pace.speed = value; });
    app.add_flag_callback(
        "--no-sound", [&options] { options.has_page_sound = false; },
        "Leave the recording out of an html page");
}

void add_model(CLI::App& app, std::string& model) {
    const std::string usual =
        model.empty() ? fmt::format(" [{}, if it can]", default_recognisers(Use::files).front())
                      : "";
    add_text(app, "-m,--model", model, "MODEL",
             "A name from `earful models`, a Hub id or a folder" + usual);
}

void add_raw_format(CLI::App& app, std::optional<RawFormat>& raw) {
    const auto format = [&raw]() -> RawFormat& { return raw ? *raw : raw.emplace(); };
    CLI::Option* flag =
        app.add_flag_callback("--raw", format, "The input is samples with no header");
    app.add_option_function<std::string>(
           "--encoding", [=](const std::string& name) { format().encoding = name; },
           "Of raw input: s16le, s16be, s24le, s32le, f32le, u8, mulaw or alaw [s16le]")
        ->needs(flag)
        ->type_name("NAME")
        ->check(CLI::IsMember({"s16le", "s16be", "s24le", "s32le", "f32le", "u8", "mulaw", "alaw"})
                    .description(""));
    app.add_option_function<int>(
           "--rate", [=](int rate) { format().rate = rate; }, "Of raw input [16000]")
        ->needs(flag)
        ->type_name("HZ")
        ->check(CLI::Range(Resampler::lowest_rate, Resampler::highest_rate).description(""));
    app.add_option_function<int>(
           "--channels", [=](int count) { format().channels = count; }, "Of raw input [1]")
        ->needs(flag)
        ->type_name("N")
        ->check(CLI::Range(1, most_channels).description(""));
}

void add_gate(CLI::App& app, std::string& gate) {
    std::vector<std::string> names;
    for (const auto& entry : catalogue()) {
        if (entry.role == Role::gate) names.push_back(entry.name);
    }
    add_text(
        app, "--vad", gate, "GATE",
        fmt::format("{}, {}, {} or a folder", join(names, ", "), builtin_detector, no_detector));
}

void add_compute(CLI::App& app, ComputeOptions& options) {
    add_count(app, "--threads", options.threads, 1, most_threads, "Threads to use [all cores]");
    add_choice(
        app, "--precision", "int8", "f32", "int8 is faster; f32 runs on OpenBLAS",
        [&options](bool f32) { options.precision = f32 ? Precision::f32 : Precision::int8; });
}

void add_channels(CLI::App& app, Channels& channels) {
    add_choice(app, "--channels", "mix", "split", "Split gives each channel its own speaker",
               [&channels](bool split) { channels = split ? Channels::split : Channels::mixed; });
}

void add_plot(CLI::App& app, std::string& plot_path, const std::string& help) {
    add_text(app, "--plot", plot_path, "FILE.svg", help)->check([](const std::string& path) {
        const std::string extension =
            ascii_lowercase(std::filesystem::path(path).extension().string());
        return extension.empty() || extension == ".svg"
                   ? ""
                   : "a plot is SVG, so its name must end in .svg";
    });
}

void add_speakers(CLI::App& app, std::optional<SpeakerOptions>& speakers, const std::string& help) {
    const auto options = [&speakers]() -> SpeakerOptions& {
        return speakers ? *speakers : speakers.emplace();
    };
    app.add_option_function<std::string>(
           "--speakers", [=](const std::string& text) { parse_speaker_count(text, options()); },
           help)
        ->type_name("auto|N|MIN-MAX");
    app.add_option_function<std::string>(
           "--voices", [=](const std::string& folder) { options().voices = folder; },
           "Name the speakers whose voices are in DIR, as NAME.wav")
        ->type_name("DIR")
        ->check(refuse_empty);
}

constexpr const char* labelling_help = "Say who speaks. Alone, it finds how many people do";

void add_language(CLI::App& app, std::string& language) {
    add_text(app, "-l,--language", language, "LANG",
             "A code, a name, or a set such as de,French [auto]");
}

void add_no_listening(CLI::App& app, bool& listens) {
    app.add_flag_callback(
        "--no-listening", [&listens] { listens = false; },
        "Take the transcript on trust, and do not check it against the recording");
}

void add_part(CLI::App& app, TranscribeCommand& command) {
    app.add_option_function<std::string>(
           "--start",
           [&command](const std::string& text) { command.start = parse_position("--start", text); },
           "Begin here, as in 90 or 1:30; times stay the recording's")
        ->type_name("TIME");
    app.add_option_function<std::string>(
           "--end",
           [&command](const std::string& text) { command.end = parse_position("--end", text); },
           "Stop here")
        ->type_name("TIME");
}

void describe(CLI::App& app, TranscribeCommand& command) {
    TranscriberOptions& options = command.transcriber;
    add_batch(app, command.batch);
    add_part(app, command);
    add_formats(app, command.formats);
    add_no_listening(app, command.formats.listens);
    add_model(app, options.model);
    add_language(app, options.language);
    app.add_flag("--translate", options.translate, "Write English, whatever is spoken");
    add_hints(app, options.hints);
    add_style(app, options.style, "written");
    add_count(app, "--beam", options.beams, 1, most_beams, "The width of a beam search");
    add_choice(
        app, "--timing", "word", "segment", "What gets times. If typed, word may fetch an aligner",
        [&options](bool segment) { options.timing = segment ? Timing::segment : Timing::word; });
    add_text(
        app, "--aligner", options.aligner, "MODEL",
        fmt::format("Times the words of a model that cannot [{}]", default_for(Duty::aligner)));
    add_speakers(app, options.speakers, labelling_help);
    add_channels(app, command.channels);
    add_gate(app, options.gate);
    add_count(app, "--batch-size", options.batch_size, 1, largest_batch,
              "Windows to decode together; fewer take less memory [up to 8]");
    add_compute(app, command.compute);
    app.add_flag("--profile", command.profile, "At the end, show where the time went");
}

void describe(CLI::App& app, AlignCommand& command) {
    TranscribeCommand& listening = command.listening;
    listening.formats.names = {"json"};
    listening.batch.inputs.resize(1);
    add_text(app, "input", listening.batch.inputs.front(), "", "An audio or video file")
        ->required();
    add_text(app, "text", command.text, "", "What is said in it: text, docx, subtitles or JSON")
        ->required();
    add_output_folder(app, listening.batch.output_folder);
    add_track(app, listening.batch.track);
    add_part(app, listening);
    add_formats(app, listening.formats);
    add_no_listening(app, listening.formats.listens);
    add_model(app, listening.transcriber.model);
    add_language(app, listening.transcriber.language);
    add_speakers(app, listening.transcriber.speakers, "Say who speaks, where the text does not");
    add_gate(app, listening.transcriber.gate);
    add_compute(app, listening.compute);
}

void describe(CLI::App& app, DatasetCommand& command) {
    TranscriberOptions& options = command.transcriber;
    options.style = Style::verbatim;
    add_batch(app, command.batch);
    app.get_option("input")->description("Recordings, folders of them, or transcripts");
    app.get_option("--output")->description("The data set's folder")->required();
    add_text(app, "--audio", command.recording, "FILE",
             "The recording of a transcript [its source]");
    add_no_listening(app, command.listens);
    add_length(app, "--min-seconds", command.limits.shortest, {.most = 60},
               "The shortest clip [1]");
    add_length(app, "--max-seconds", command.limits.longest, {.most = 120},
               "The longest clip [15]");
    add_audio_format(app, [&command](Container container) { command.container = container; });
    add_model(app, options.model);
    add_language(app, options.language);
    add_hints(app, options.hints);
    add_style(app, options.style, "verbatim");
    add_speakers(app, options.speakers, "Say who speaks, and give each clip one voice");
    add_gate(app, options.gate);
    add_compute(app, command.compute);
}

void describe(CLI::App& app, ExportCommand& command) {
    app.add_option("transcript", command.inputs,
                   "JSON, subtitles, or events from live; - is standard input")
        ->type_name("")
        ->required();
    add_output_folder(app, command.output_folder);
    add_formats(app, command.formats);
    add_style(app, command.style, "as it is");
    add_list(app, "--replace", command.replacements, "PAIRS|FILE",
             "Each \"from -> to\", between commas or in a file");
    add_text(app, "--audio", command.recording, "FILE",
             "The recording for an html page [its source]");
    add_no_listening(app, command.formats.listens);
}

void describe(CLI::App& app, LiveCommand& command) {
    add_text(app, "input", command.input, "", "- to read standard input instead of a device");
    add_list(app, "--device", command.devices, "NAME",
             "A number or part of a name from `earful devices` [the default microphone]")
        ->check(refuse_empty);
    app.add_flag("--system", command.system, "Listen to what the computer plays");
    app.add_flag("--mic", command.microphone, "With --system, listen to the microphone too");
    add_text(app, "-f,--format", command.format, "txt|jsonl", "Text, or events")
        ->check(CLI::IsMember({"txt", "jsonl"}).description(""));
    add_text(app, "--save", command.save_prefix, "PREFIX",
             "Save audio and text as they arrive, to PREFIX.wav, .txt, .jsonl and .json");
    CLI::Option* once =
        app.add_flag("--once", command.once, "Dictate: end at the first long pause");
    app.add_option("--pause", command.pause_seconds, "How long that pause is [1.5]")
        ->type_name("SECONDS")
        ->check(in_range(0.6, 60))
        ->needs(once);
    add_model(app, command.model);
    add_text(app, "-l,--language", command.language, "LANG",
             "A code or a name, such as de or German [auto]");
    add_hints(app, command.hints);
    add_style(app, command.style, "written");
    add_speakers(app, command.speakers, labelling_help);
    add_gate(app, command.gate);
    add_raw_format(app, command.raw);
    add_compute(app, command.compute);
}

void describe(CLI::App& app, DictateCommand& command) {
    constexpr std::array<const char*, dictation::order_names.size()> helps{
        "Start listening",         "Stop listening, and type the text",
        "Start or stop",           "Stop listening, and type nothing",
        "Print the last text",     "Print loading, idle, listening or typing",
        "End the resident program"};
    for (std::size_t i = 0; i < helps.size(); ++i)
        app.add_subcommand(std::string(dictation::order_names.at(i)), helps.at(i))
            ->callback([&command, i] { command.order = static_cast<dictation::Order>(i); });
    app.require_subcommand(0, 1);
    add_text(app, "--key", command.key, "KEYS",
             "Hold these to talk, or give none [Ctrl+Alt+Space]");
    add_text(app, "--device", command.device, "NAME",
             "A number or part of a name from `earful devices` [the default microphone]");
    add_model(app, command.model);
    add_text(app, "-l,--language", command.language, "LANG",
             "A code or a name, such as de or German [auto]");
    add_hints(app, command.hints);
    add_style(app, command.style, "clean");
}

void describe(CLI::App& app, ServeCommand& command) {
    server::ServerOptions& options = command.server;
    const auto is_port = CLI::Range(0, 65535).description("");
    add_text(app, "--host", options.host, "ADDRESS", "Listen here; any but loopback needs a key");
    app.add_option("--port", options.port, "For HTTP; 0 takes any that is free [8000]")
        ->type_name("PORT")
        ->check(refuse_empty)
        ->check(is_port);
    app.add_option_function<int>(
           "--wyoming", [&options](int port) { options.wyoming_port = port; },
           "Also serve Home Assistant on this port, such as 10300")
        ->type_name("PORT")
        ->check(refuse_empty)
        ->check(is_port);
    add_list(app, "-m,--model", options.models, "MODEL",
             "Serve these in place of the default; the first is whisper-1")
        ->check(refuse_empty);
    add_text(app, "--api-key-file", command.key_file, "FILE", "Clients must send the key in FILE");
    add_list(app, "--allow-peer", options.keyless_peers, "ADDRESS",
             "It may use Wyoming and /asr, which carry no key; or a range")
        ->check(refuse_empty);
    add_list(app, "--allow-host", options.hosts, "NAME", "Clients may call the server by this name")
        ->check(refuse_empty);
    add_list(app, "--allow-origin", options.origins, "URL",
             "Pages of this site may call the server")
        ->check(refuse_empty);
    add_count(app, "--max-upload", options.largest_upload, 1, 65'536, "The largest request, in MB");
    add_count(app, "--max-requests", options.most_requests, 1, 96,
              "Any more at once are told to retry");
    add_compute(app, command.compute);
}

void describe(CLI::App& app, DevicesCommand& command) {
    add_json_choice(app, command.as_json);
}

void add_probability(CLI::App& app, const std::string& flag, std::optional<float>& value,
                     const std::string& help) {
    app.add_option_function<float>(
           flag, [&value](float typed) { value = typed; }, help)
        ->type_name("P")
        ->check(refuse_empty)
        ->check(in_range(0, 1));
}

void add_segment_options(CLI::App& app, SegmentOptions& options) {
    add_text(app, "--preset", options.preset, "NAME",
             join(preset_names(), ", ") + "; the options below change it");
    add_probability(app, "--threshold", options.threshold,
                    "The probability from which a frame is speech");
    add_probability(app, "--voice-check", options.least_certainty,
                    "Drop sounds that are never this surely a voice; 0 keeps all");
    add_length(app, "--min-speech", options.shortest_speech, {.most = 30},
               "Drop shorter speech; 0.25 or 250ms");
    add_length(app, "--min-silence", options.shortest_silence, {.most = 60},
               "Shorter pauses stay inside a segment");
    add_length(app, "--pad-before", options.pad_before, {.most = 10},
               "Start segments this much earlier");
    add_length(app, "--pad-after", options.pad_after, {.most = 10}, "End them this much later");
    add_length(app, "--max-segment", options.longest, {.most = 3600, .may_be_none = true},
               "The longest segment, padding included, or none");
    add_length(app, "--lookahead", options.lookahead, {.most = 1.6, .is_in_milliseconds = true},
               "Audio to wait for before judging: 0 to 1600 [1600; 300 on a device]");
    app.add_flag("--events", options.events, "Label speech, singing and music");
    app.add_flag("--level", options.levelled, "Raise very soft audio before judging it");
    add_gate(app, options.gate);
}

void describe(CLI::App& app, VadCommand& command) {
    add_batch(app, command.batch);
    CLI::Option* microphone = app.add_flag_callback(
        "--mic", [&command] { command.device = "default"; }, "Listen to the microphone");
    add_text(app, "--device", command.device, "NAME", "Listen to a device from `earful devices`")
        ->excludes(microphone);
    std::vector<std::string> names;
    for (const auto& format : segment_formats()) names.emplace_back(format.name);
    add_format_list(app, command.formats, names);
    add_segment_options(app, command.segments);
    app.add_flag("--clips", command.audio.clips, "Write each segment's audio, and a manifest");
    CLI::Option* trim =
        app.add_flag("--trim", command.audio.trim, "Write the audio without its silences");
    add_length(app, "--keep-silence", command.audio.kept_silence, {.most = 60},
               "With --trim, keep this much of a pause beyond the padding [0]")
        ->needs(trim);
    add_audio_format(app, [&command](Container container) {
        command.audio.container = container;
        command.names_container = true;
    });
    add_text(app, "--probabilities", command.probabilities_path, "FILE",
             "Also write the probability of speech, a line for each 10 ms");
    add_plot(app, command.plot_path, "Draw waveform, probability and segments");
    add_raw_format(app, command.raw);
    add_compute(app, command.compute);
}

void describe(CLI::App& app, SpeakersCommand& command) {
    add_batch(app, command.batch);
    std::vector<std::string> names;
    for (const auto& format : turn_formats()) names.emplace_back(format.name);
    add_format_list(app, command.formats, names);
    add_speakers(app, command.speakers, "How many people speak [auto]");
    add_channels(app, command.channels);
    add_plot(app, command.plot_path, "Draw the waveform and each speaker's turns");
    add_compute(app, command.compute);
}

void describe(CLI::App& app, EncodeCommand& command) {
    add_text(app, "input", command.input, "", "One clip, no longer than the model's window")
        ->required();
    add_text(app, "-o,--output", command.output, "FILE", "The safetensors file to write")
        ->required();
    add_model(app, command.model);
    add_compute(app, command.compute);
}

void add_text_input(CLI::App& app, TextInputOptions& options, bool takes_many) {
    CLI::Option* inputs =
        app.add_option("transcript", options.inputs,
                       "JSON, subtitles, plain text, or a recording; - is standard input")
            ->type_name("")
            ->required();
    if (!takes_many) inputs->expected(1)->allow_extra_args(false);
    add_text(app, "--speech-model", options.transcriber.model, "MODEL",
             "Transcribes a recording, as transcribe's -m does");
    add_track(app, options.track);
}

void add_entity_model(CLI::App& app, std::string& model, EntityRequest& request) {
    add_list(app, "--labels", request.labels, "A,B",
             "What to find: person, organisation, place or misc; with GLiNER, anything")
        ->delimiter(',');
    add_model(app, model);
    add_probability(app, "--threshold", request.threshold,
                    "The least score [none; with GLiNER, 0.5]");
}

void describe(CLI::App& app, AskCommand& command) {
    add_text_input(app, command.input, true);
    add_speakers(app, command.input.transcriber.speakers, labelling_help);
    add_text(app, "-q,--question", command.question.text, "TEXT",
             "In English, and one that a few of the transcript's words answer")
        ->required();
    add_count(app, "--answers", command.question.most_answers, 1, 10, "The most to give");
    app.add_option(
           "--threshold", command.question.threshold,
           fmt::format("The least evidence; -100 always answers [{}]", command.question.threshold))
        ->type_name("SCORE")
        ->check(refuse_empty)
        ->check(in_range(-100, 100));
    add_json_choice(app, command.as_json);
    add_model(app, command.model);
    add_compute(app, command.compute);
}

void describe(CLI::App& app, EntitiesCommand& command) {
    add_text_input(app, command.input, false);
    add_entity_model(app, command.model, command.request);
    app.get_option("--labels")->required();
    add_list(app, "--relations", command.request.relations, "A,B",
             "With GLiNER, also find these between the entities")
        ->delimiter(',');
    add_json_choice(app, command.as_json);
    add_compute(app, command.compute);
}

void describe(CLI::App& app, RedactCommand& command) {
    RedactionOutput& output = command.output;
    add_text_input(app, command.input, true);
    add_entity_model(app, command.model, command.request);
    add_list(app, "--terms", command.terms, "TERMS|FILE",
             "Also redact these, between commas or in a file");
    add_list(app, "--people", command.people, "NAMES|FILE", "Also give these people pseudonyms");
    app.add_flag("--keep-contacts", command.keeps_contacts,
                 "Leave what looks like a phone number or an e-mail address");
    app.add_option("-o,--output", output.folder, "Write the files to share here")
        ->type_name("DIR")
        ->check(refuse_empty)
        ->required();
    add_formats(app, command.formats);
    app.add_option("--audio", output.audio.recording,
                   "Also write this recording, silent where the text is redacted")
        ->type_name("FILE")
        ->check(refuse_empty);
    app.add_flag("--with-audio", command.takes_own_audio,
                 "The same for each transcript's own recording")
        ->excludes("--audio");
    app.add_flag("--beep", output.audio.beeps, "A tone in place of that silence");
    add_no_listening(app, output.audio.listens);
    add_length(app, "--margin", output.audio.margin, {.most = 10},
               "Silence this much more on either side [0.1 or 0.35]");
    add_audio_format(app, [&output](Container container) { output.audio.container = container; });
    app.add_flag_callback(
        "--no-video", [&output] { output.audio.keeps_picture = false; },
        "Write only the sound of a video");
    add_compute(app, command.compute);
}

void describe(CLI::App& app, ModelsCommand& command) {
    const auto add_action = [&](const char* name, ModelsCommand::Action action, const char* help) {
        CLI::App& sub = *app.add_subcommand(name, help);
        sub.add_option("name", command.names, "Short names or Hub ids")->type_name("")->required();
        sub.callback([&command, action] { command.action = action; });
    };
    add_action("pull", ModelsCommand::Action::pull,
               "Download models now, or bring them up to date");
    add_action("remove", ModelsCommand::Action::remove, "Delete models from the cache");
    add_json_choice(app, command.as_json);
    app.require_subcommand(0, 1);
}

template <class Options>
void add_command(CLI::App& app, const char* name, const char* help, Command& chosen) {
    const auto options = std::make_shared<Options>();
    CLI::App& sub = *app.add_subcommand(name, help);
    describe(sub, *options);
    sub.callback([options, &chosen] { chosen = *options; });
}

void describe_program(CLI::App& app, Command& chosen) {
    app.name("earful");
    app.description("Local speech-to-text. Audio and transcripts never leave this machine.");
    app.set_version_flag("--version", "earful " EARFUL_VERSION);
    app.require_subcommand(0, 1);
    add_command<TranscribeCommand>(app, "transcribe", "Turn recordings into text", chosen);
    add_command<ExportCommand>(app, "export", "Write a saved transcript in another format", chosen);
    add_command<AlignCommand>(app, "align",
                              "Time a script or a corrected text against its recording", chosen);
    add_command<DatasetCommand>(app, "dataset", "Cut recordings into clips with their text",
                                chosen);
    add_command<LiveCommand>(app, "live", "Turn speech into text as it is spoken", chosen);
    add_command<DictateCommand>(app, "dictate",
                                "Stay ready to type what you say, where the cursor is", chosen);
    add_command<ServeCommand>(app, "serve", "Transcribe for other programs, and in a browser",
                              chosen);
    add_command<DevicesCommand>(app, "devices", "List microphones and system audio", chosen);
    add_command<VadCommand>(app, "vad", "Find where the speech is", chosen);
    add_command<SpeakersCommand>(app, "speakers", "Find who speaks when", chosen);
    add_command<AskCommand>(app, "ask", "Find the answer to a question in transcripts", chosen);
    add_command<EntitiesCommand>(app, "entities", "List the people, places and other things named",
                                 chosen);
    add_command<RedactCommand>(
        app, "redact", "Take names and contacts out of transcripts and their audio", chosen);
    add_command<EncodeCommand>(app, "encode",
                               "Write a clip's features, encoder states and cross K/V", chosen);
    add_command<ModelsCommand>(app, "models", "List, download or remove models", chosen);
}

Syntax syntax_of(const CLI::App& app) {
    Syntax syntax{app.get_name(), app.get_description(), {}, {}};
    for (const CLI::Option* option : app.get_options()) {
        if (option == app.get_help_ptr()) continue;
        Syntax::Option& listed = syntax.options.emplace_back();
        for (const std::string& name : option->get_snames()) listed.flags.push_back('-' + name);
        for (const std::string& name : option->get_lnames()) listed.flags.push_back("--" + name);
        if (option->get_expected_max() > 0)
            listed.value = listed.flags.empty() ? option->get_name() : option->get_type_name();
        listed.help = option->get_description();
    }
    for (const CLI::App* command : app.get_subcommands({}))
        syntax.commands.push_back(syntax_of(*command));
    return syntax;
}

}  // namespace

Syntax program_syntax() {
    CLI::App app;
    Command unused;
    describe_program(app, unused);
    return syntax_of(app);
}

Command parse_arguments(int count, const char* const* arguments) {
    CLI::App app;
    Command chosen;
    describe_program(app, chosen);
    try {
        const auto all = with_speaker_counts({arguments, static_cast<std::size_t>(count)});
        app.parse(static_cast<int>(all.size()), all.data());
    } catch (const CLI::CallForHelp&) {
        return PrintCommand{app.help()};
    } catch (const CLI::CallForVersion& version) {
        return PrintCommand{std::string(version.what()) + '\n'};
    } catch (const CLI::ParseError& error) {
        const auto commands = app.get_subcommands();
        if (commands.empty() && count > 1) {
            fail<UsageError>(
                "\"{}\" is not a command; try `earful transcribe FILE`, or see `earful --help`",
                arguments[1]);
        }
        fail<UsageError>("{}; see `earful {}--help`", error.what(),
                         commands.empty() ? "" : commands.front()->get_name() + " ");
    }
    if (app.get_subcommands().empty())
        fail<UsageError>("no command was given; see `earful --help`");
    return chosen;
}

}  // namespace earful::cli
