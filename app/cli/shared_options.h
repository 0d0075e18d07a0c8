#pragma once

#include <charconv>

#include "app/cli/commands.h"
#include "app/cli/option_kinds.h"
#include "app/cli/speaker_count.h"
#include "app/cli/term_lists.h"
#include "models/voice/detectors.h"
#include "pipeline/transcript/formats/transcript_formats.h"
#include "support/error.h"
#include "support/platform/file.h"
#include "support/text.h"

// The options that several commands have. Only for arguments.cpp, since CLI11 is slow to compile.
namespace earful::cli {

inline constexpr int most_threads = 256;
inline constexpr int most_channels = 64;

inline void add_output_folder(CLI::App& app, std::string& folder) {
    add_text(app, "-o,--output", folder, "DIR",
             "Write DIR/<input's stem>.<format> instead of standard output");
}

inline Shard parse_shard(const std::string& text) {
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

inline void add_track(CLI::App& app, std::string& track) {
    add_text(app, "--track", track, "TRACK", "An audio track's number from 1, or its language tag");
}

inline void add_batch(CLI::App& app, BatchOptions& options) {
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

inline void add_json_choice(CLI::App& app, bool& as_json) {
    add_choice(app, "-f,--format", "txt", "json", "For people, or for programs",
               [&as_json](bool json) { as_json = json; });
}

inline void add_audio_format(CLI::App& app, const std::function<void(Container)>& set) {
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

inline constexpr const char* replacing_help = "Each \"from -> to\", between commas or in a file";

inline void add_hints(CLI::App& app, std::vector<std::string>& hints) {
    add_list(app, "--hints", hints, "TERMS|FILE",
             "Names and terms between commas, or a file of them");
    // CLI11 calls this after it has set the hints.
    const auto add = [&hints](const std::vector<std::string>& typed) {
        for (const std::string& value : typed) {
            if (!is_there(value) || is_file(value)) replacements_in({value});  // Not a pipe.
            hints.push_back(value);
        }
    };
    app.add_option_function<std::vector<std::string>>("--replace", add, replacing_help)
        ->type_name("PAIRS|FILE")
        ->allow_extra_args(false);
}

inline void add_format_list(CLI::App& app, std::vector<std::string>& chosen,
                            const std::vector<std::string>& names) {
    add_list(app, "-f,--format", chosen, "FORMAT",
             fmt::format("Any of {} [{}]", join(names, ","),
                         chosen.empty() ? "the input's own" : chosen.front()))
        ->delimiter(',');
}

inline void add_formats(CLI::App& app, FormatOptions& options) {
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

inline void add_model(CLI::App& app, std::string& model) {
    const std::string usual =
        model.empty() ? fmt::format(" [{}, if it can]", default_recognisers(Use::files).front())
                      : "";
    add_text(app, "-m,--model", model, "MODEL",
             "A name from `earful models`, a Hub id or a folder" + usual);
}

inline void add_raw_format(CLI::App& app, std::optional<RawFormat>& raw) {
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

inline void add_gate(CLI::App& app, std::string& gate) {
    std::vector<std::string> names;
    for (const auto& entry : catalogue()) {
        if (entry.role == Role::gate) names.push_back(entry.name);
    }
    add_text(
        app, "--vad", gate, "GATE",
        fmt::format("{}, {}, {} or a folder", join(names, ", "), builtin_detector, no_detector));
}

inline void add_compute(CLI::App& app, ComputeOptions& options) {
    add_count(app, "--threads", options.threads, 1, most_threads, "Threads to use [all cores]");
    add_choice(
        app, "--precision", "int8", "f32", "int8 is faster; f32 runs on OpenBLAS",
        [&options](bool f32) { options.precision = f32 ? Precision::f32 : Precision::int8; });
}

inline void add_channels(CLI::App& app, Channels& channels) {
    add_choice(app, "--channels", "mix", "split", "Split gives each channel its own speaker",
               [&channels](bool split) { channels = split ? Channels::split : Channels::mixed; });
}

inline void add_plot(CLI::App& app, std::string& plot_path, const std::string& help) {
    add_text(app, "--plot", plot_path, "FILE.svg", help)->check([](const std::string& path) {
        const std::string extension =
            ascii_lowercase(std::filesystem::path(path).extension().string());
        return extension.empty() || extension == ".svg"
                   ? ""
                   : "a plot is SVG, so its name must end in .svg";
    });
}

inline void add_speakers(CLI::App& app, std::optional<SpeakerOptions>& speakers,
                         const std::string& help) {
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

inline void add_language(CLI::App& app, std::string& language) {
    add_text(app, "-l,--language", language, "LANG",
             "A code, a name, or a set such as de,French [auto]");
}

inline void add_no_listening(CLI::App& app, bool& listens) {
    app.add_flag_callback(
        "--no-listening", [&listens] { listens = false; },
        "Take the transcript on trust, and do not check it against the recording");
}

inline void add_part(CLI::App& app, TranscribeCommand& command) {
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

}  // namespace earful::cli
