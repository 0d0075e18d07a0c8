// With its two headers of options, the only unit that includes CLI11, which is slow to compile.
#include <CLI/CLI.hpp>

#include "app/cli/commands.h"
#include "app/cli/option_kinds.h"
#include "app/cli/shared_options.h"
#include "app/cli/speaker_count.h"
#include "app/cli/syntax.h"
#include "pipeline/segments/segment_formats.h"
#include "pipeline/speakers/turn_formats.h"
#include "support/error.h"
#include "support/text.h"

namespace earful::cli {
namespace {

constexpr const char* labelling_help = "Say who speaks. Alone, it finds how many people do";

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
    add_channels(app, listening.channels);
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
    add_list(app, "--replace", command.replacements, "PAIRS|FILE", replacing_help);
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
