#pragma once

#include <cstddef>
#include <string>
#include <variant>
#include <vector>

#include "app/cli/console.h"
#include "models/compute.h"
#include "pipeline/transcriber.h"
#include "support/cancellation.h"

// Each command's options, and the function that runs it and returns the exit status.
namespace earful::cli {

enum ExitStatus : int { done = 0, failed = 1, wrong_usage = 2, interrupted = 130 };

struct Context {
    Console& console;
    const Cancellation& cancellation;
};

struct ComputeOptions {
    Precision precision = Precision::int8;
    std::size_t threads = 0;  ///< Zero for all cores.
};

struct TranscribeCommand {
    std::vector<std::string> inputs;
    std::vector<std::string> formats{"txt"};
    std::string output_folder;
    TranscriberOptions transcriber;
    ComputeOptions compute;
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
    std::string model = default_model(Role::recogniser);
    std::string gate = default_live_gate();
    std::string language;
    ComputeOptions compute;
};

struct DevicesCommand {};

struct VadCommand {
    std::vector<std::string> inputs;
    std::string format = "json";
    std::string output_folder;
    std::string probabilities_path;
    std::string gate = default_model(Role::gate);
    ComputeOptions compute;
};

struct EncodeCommand {
    std::string input;
    std::string output;
    std::string model = default_model(Role::recogniser);
    ComputeOptions compute;
};

struct ModelsCommand {
    enum class Action : std::uint8_t { list, pull, remove };

    Action action = Action::list;
    std::vector<std::string> names;
};

/// Help or the version.
struct PrintCommand {
    std::string text;
};

using Command = std::variant<PrintCommand, TranscribeCommand, LiveCommand, DevicesCommand,
                             VadCommand, EncodeCommand, ModelsCommand>;

/// Throws UsageError.
Command parse_arguments(int count, const char* const* arguments);

ExitStatus run(const TranscribeCommand& command, const Context& context);
ExitStatus run(const LiveCommand& command, const Context& context);
ExitStatus run(const DevicesCommand& command, const Context& context);
ExitStatus run(const VadCommand& command, const Context& context);
ExitStatus run(const EncodeCommand& command, const Context& context);
ExitStatus run(const ModelsCommand& command, const Context& context);

inline ExitStatus run(const PrintCommand& command, const Context& context) {
    context.console.result(command.text);
    return done;
}

}  // namespace earful::cli
