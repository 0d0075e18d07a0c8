#pragma once

#include <cstddef>
#include <string>
#include <variant>
#include <vector>

#include "app/cli/console.h"
#include "audio/sound_writer.h"
#include "models/kernels/compute.h"
#include "pipeline/dataset/examples.h"
#include "pipeline/dictation/orders.h"
#include "pipeline/engine/engine.h"
#include "pipeline/jobs/input_list.h"
#include "pipeline/segments/options.h"
#include "pipeline/text/questions.h"
#include "pipeline/text/redacted_copy.h"
#include "pipeline/transcript/formats/cues.h"
#include "server/service/options.h"
#include "support/cancellation.h"

// Each command's options, and the function that runs it and returns the exit status.
namespace earful::cli {

enum ExitStatus : std::uint8_t { done = 0, failed = 1, wrong_usage = 2, interrupted = 130 };

struct Invocation {
    Console& console;
    const Cancellation& cancellation;
};

struct ComputeOptions {
    Precision precision = Precision::int8;
    std::size_t threads = 0;  ///< Zero for all cores.
};

/// Which recordings to work on, and where their results go.
struct BatchOptions {
    std::vector<std::string> inputs;
    std::string files_from;
    Shard shard;
    std::string track;
    std::string output_folder;
    bool redo = false;
    std::string pipe_name;          ///< For the results of "-", in place of "stdin".
    std::filesystem::path records;  ///< As in JobSettings.
    Audience audience;              ///< The same.
};

struct FormatOptions {
    std::vector<std::string> names{"txt"};
    CueLimits cues;
    bool sets_pace = false;  ///< Whether any of the cues' reading pace was typed.
    bool has_page_sound = true;
    bool listens = true;  ///< To check that sound against a text that may have been changed.
};

struct TranscribeCommand {
    BatchOptions batch;
    FormatOptions formats;
    Channels channels = Channels::mixed;
    TranscriberOptions transcriber;  ///< A hint may still be the name of a file.
    ComputeOptions compute;
    bool profile = false;
    Samples start = 0;
    std::optional<Samples> end;
};

struct AlignCommand {
    TranscribeCommand listening;
    std::string text;
};

struct DatasetCommand {
    BatchOptions batch;
    std::string recording;           ///< For a single transcript.
    TranscriberOptions transcriber;  ///< For inputs that are recordings.
    ExampleLimits limits;
    Container container = Container::wav;
    bool listens = true;  ///< To check a transcript against its recording.
    ComputeOptions compute;
};

struct ExportCommand {
    std::vector<std::string> inputs;
    std::string output_folder;
    FormatOptions formats;
    Style style = Style::verbatim;
    std::vector<std::string> replacements;  ///< Lists, or the names of files.
    std::string recording;                  ///< For a page.
};

struct LiveCommand {
    std::string input;  ///< "-" or empty.
    std::vector<std::string> devices;
    bool microphone = false;
    bool system = false;
    std::optional<RawFormat> raw;
    std::string format = "txt";
    std::string save_prefix;
    bool once = false;
    double pause_seconds = 1.5;
    std::string model;
    std::string gate = default_for(Duty::live_gate);
    std::string language;
    std::optional<SpeakerOptions> speakers;
    std::vector<std::string> hints;  ///< Lists, or the names of files.
    Style style = Style::written;
    ComputeOptions compute;
};

struct DictateCommand {
    std::optional<dictation::Order> order;  ///< Nothing to start the resident program.
    // Each of these that is given outranks the window's setting.
    std::string model;
    std::string language;
    std::string device;
    std::string key;
    std::vector<std::string> hints;  ///< Lists, or the names of files.
    std::optional<Style> style;
};

struct ServeCommand {
    server::ServerOptions server;
    std::string key_file;
    ComputeOptions compute;
};

struct DevicesCommand {
    bool as_json = false;
};

struct AudioOutOptions {
    bool clips = false;
    bool trim = false;
    Samples kept_silence = 0;
    Container container = Container::wav;
};

struct VadCommand {
    BatchOptions batch;
    std::string device;  ///< Empty unless one is to be listened to.
    std::optional<RawFormat> raw;
    SegmentOptions segments;
    std::vector<std::string> formats{"table"};
    AudioOutOptions audio;
    bool names_container = false;
    std::string probabilities_path;
    std::string plot_path;
    ComputeOptions compute;
};

struct SpeakersCommand {
    BatchOptions batch;
    std::vector<std::string> formats{"txt"};
    std::optional<SpeakerOptions> speakers;
    Channels channels = Channels::mixed;
    std::string plot_path;
    ComputeOptions compute;
};

struct EncodeCommand {
    std::string input;
    std::string output;
    std::string model = default_recognisers(Use::files).front();
    ComputeOptions compute;
};

/// Transcripts, or recordings to transcribe first.
struct TextInputOptions {
    std::vector<std::string> inputs;
    TranscriberOptions transcriber;
    std::string track;
};

struct AskCommand {
    TextInputOptions input;
    Question question;
    std::string model = default_for(Duty::reader);
    bool as_json = false;
    ComputeOptions compute;
};

struct EntitiesCommand {
    TextInputOptions input;
    EntityRequest request;
    std::string model = default_for(Duty::entities);
    bool as_json = false;
    ComputeOptions compute;
};

struct RedactCommand {
    TextInputOptions input;
    EntityRequest request;
    std::vector<std::string> terms;   ///< Lists, or the names of files.
    std::vector<std::string> people;  ///< The same.
    bool takes_own_audio = false;
    std::string model = default_for(Duty::entities);
    bool keeps_contacts = false;
    FormatOptions formats{{}, {}};  ///< None for the input's own.
    RedactionOutput output;
    ComputeOptions compute;
};

struct ModelsCommand {
    enum class Action : std::uint8_t { list, pull, remove };

    Action action = Action::list;
    std::vector<std::string> names;
    bool as_json = false;
};

/// Help or the version.
struct PrintCommand {
    std::string text;
};

using Command = std::variant<PrintCommand, TranscribeCommand, AlignCommand, ExportCommand,
                             DatasetCommand, LiveCommand, DictateCommand, DevicesCommand,
                             VadCommand, SpeakersCommand, EncodeCommand, AskCommand,
                             EntitiesCommand, RedactCommand, ServeCommand, ModelsCommand>;

/// Throws UsageError.
Command parse_arguments(int count, const char* const* arguments);

ExitStatus run(const TranscribeCommand& command, const Invocation& context);
ExitStatus run(const ExportCommand& command, const Invocation& context);
ExitStatus run(const AlignCommand& command, const Invocation& context);
ExitStatus run(const DatasetCommand& command, const Invocation& context);
ExitStatus run(const LiveCommand& command, const Invocation& context);
ExitStatus run(const DictateCommand& command, const Invocation& context);
ExitStatus run(const ServeCommand& command, const Invocation& context);
ExitStatus run(const DevicesCommand& command, const Invocation& context);
ExitStatus run(const VadCommand& command, const Invocation& context);
ExitStatus run(const SpeakersCommand& command, const Invocation& context);
ExitStatus run(const EncodeCommand& command, const Invocation& context);
ExitStatus run(const AskCommand& command, const Invocation& context);
ExitStatus run(const EntitiesCommand& command, const Invocation& context);
ExitStatus run(const RedactCommand& command, const Invocation& context);
ExitStatus run(const ModelsCommand& command, const Invocation& context);

inline ExitStatus run(const PrintCommand& command, const Invocation& context) {
    context.console.result(command.text);
    return done;
}

}  // namespace earful::cli
