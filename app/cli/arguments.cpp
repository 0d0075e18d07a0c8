// The only file that includes CLI11, which is slow to compile.
#include <CLI/CLI.hpp>

#include "app/cli/commands.h"
#include "pipeline/formats/transcript_formats.h"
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

CLI::Option* add_text(CLI::App& app, const std::string& flags, std::string& value,
                      const std::string& type, const std::string& help) {
    return app.add_option(flags, value, value.empty() ? help : help + " [" + value + "]")
        ->type_name(type)
        ->check(refuse_empty);
}

void add_inputs(CLI::App& app, std::vector<std::string>& inputs, std::string& output_folder) {
    app.add_option("input", inputs, "Audio or video files; - is standard input")
        ->type_name("")
        ->required();
    add_text(app, "-o,--output", output_folder, "DIR",
             "Write DIR/<input's stem>.<format> instead of standard output");
}

void add_model(CLI::App& app, std::string& model) {
    add_text(app, "-m,--model", model, "MODEL",
             "A name from `earful models`, a Hub id or a folder");
}

void add_language(CLI::App& app, std::string& language) {
    add_text(app, "-l,--language", language, "LANG", "A code such as en or de [auto]");
}

void add_raw_format(CLI::App& app, std::optional<RawFormat>& raw) {
    const auto format = [&raw]() -> RawFormat& { return raw ? *raw : raw.emplace(); };
    app.add_flag_callback("--raw", format, "Standard input is samples with no header");
    app.add_option_function<std::string>(
           "--encoding", [=](const std::string& name) { format().encoding = name; },
           "Of raw input: s16le, s16be, s24le, s32le, f32le, u8, mulaw or alaw [s16le]")
        ->type_name("NAME")
        ->check(CLI::IsMember({"s16le", "s16be", "s24le", "s32le", "f32le", "u8", "mulaw", "alaw"})
                    .description(""));
    app.add_option_function<int>(
           "--rate", [=](int rate) { format().rate = rate; }, "Of raw input [16000]")
        ->type_name("HZ")
        ->check(CLI::Range(Resampler::lowest_rate, Resampler::highest_rate).description(""));
    app.add_option_function<int>(
           "--channels", [=](int count) { format().channels = count; }, "Of raw input [1]")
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
    app.add_option("--threads", options.threads, "Threads to use [all cores]")
        ->type_name("N")
        ->check(CLI::Range(1, most_threads).description(""));
    app.add_option_function<std::string>(
           "--precision",
           [&options](const std::string& name) {
               options.precision = name == "f32" ? Precision::f32 : Precision::int8;
           },
           "int8 is faster; f32 runs on OpenBLAS [int8]")
        ->type_name("int8|f32")
        ->check(CLI::IsMember({"int8", "f32"}).description(""));
}

void describe(CLI::App& app, TranscribeCommand& command) {
    add_inputs(app, command.inputs, command.output_folder);
    std::vector<std::string> names;
    for (const auto& format : transcript_formats()) names.emplace_back(format.name);
    app.add_option("-f,--format", command.formats, "Any of " + join(names, ",") + " [txt]")
        ->type_name("FORMAT")
        ->delimiter(',')
        ->allow_extra_args(false);
    add_model(app, command.transcriber.model);
    add_language(app, command.transcriber.language);
    add_gate(app, command.transcriber.gate);
    add_compute(app, command.compute);
}

void describe(CLI::App& app, LiveCommand& command) {
    add_text(app, "input", command.input, "", "- to read standard input instead of a device");
    app.add_option("--device", command.devices,
                   "A number or part of a name from `earful devices` [the default microphone]")
        ->type_name("NAME")
        ->check(refuse_empty)
        ->allow_extra_args(false);
    app.add_flag("--system", command.system, "Listen to what the computer plays");
    app.add_flag("--mic", command.microphone, "With --system, listen to the microphone too");
    add_text(app, "-f,--format", command.format, "FORMAT", "txt, or jsonl for events")
        ->check(CLI::IsMember({"txt", "jsonl"}).description(""));
    add_text(app, "--save", command.save_prefix, "PREFIX",
             "Save audio and text as they arrive, to PREFIX.wav, .txt, .jsonl and .json");
    CLI::Option* once =
        app.add_flag("--once", command.once, "Dictate: end at the first long pause");
    app.add_option("--pause", command.pause_seconds, "How long that pause is [1.5]")
        ->type_name("SECONDS")
        ->check(CLI::Range(0.6, 60.0).description(""))
        ->needs(once);
    add_model(app, command.model);
    add_language(app, command.language);
    add_gate(app, command.gate);
    add_raw_format(app, command.raw);
    add_compute(app, command.compute);
}

void describe(CLI::App& /*app*/, DevicesCommand& /*command*/) {}

void describe(CLI::App& app, VadCommand& command) {
    add_inputs(app, command.inputs, command.output_folder);
    add_text(app, "-f,--format", command.format, "FORMAT", "The output's format")
        ->check(CLI::IsMember({"json"}).description(""));
    add_text(app, "--probabilities", command.probabilities_path, "FILE",
             "Also write the probability of speech, a line for each 10 ms");
    add_gate(app, command.gate);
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

void describe(CLI::App& app, ModelsCommand& command) {
    const auto add_action = [&](const char* name, ModelsCommand::Action action, const char* help) {
        CLI::App& sub = *app.add_subcommand(name, help);
        sub.add_option("name", command.names, "Short names or Hub ids")->type_name("")->required();
        sub.callback([&command, action] { command.action = action; });
    };
    add_action("pull", ModelsCommand::Action::pull, "Download models now");
    add_action("remove", ModelsCommand::Action::remove, "Delete models from the cache");
    app.require_subcommand(0, 1);
}

template <class Options>
void add_command(CLI::App& app, const char* name, const char* help, Command& chosen) {
    const auto options = std::make_shared<Options>();
    CLI::App& sub = *app.add_subcommand(name, help);
    describe(sub, *options);
    sub.callback([options, &chosen] { chosen = *options; });
}

}  // namespace

Command parse_arguments(int count, const char* const* arguments) {
    CLI::App app("Local speech-to-text. Audio and transcripts never leave this machine.", "earful");
    app.set_version_flag("--version", "earful " EARFUL_VERSION);
    app.require_subcommand(0, 1);
    Command chosen;
    add_command<TranscribeCommand>(app, "transcribe", "Turn recordings into text", chosen);
    add_command<LiveCommand>(app, "live", "Turn speech into text as it is spoken", chosen);
    add_command<DevicesCommand>(app, "devices", "List microphones and system audio", chosen);
    add_command<VadCommand>(app, "vad", "Find where the speech is", chosen);
    add_command<EncodeCommand>(app, "encode",
                               "Write a clip's features, encoder states and cross K/V", chosen);
    add_command<ModelsCommand>(app, "models", "List, download or remove models", chosen);
    try {
        app.parse(count, arguments);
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
