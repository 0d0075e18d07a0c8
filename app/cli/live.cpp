

#include "app/cli/batch.h"
#include "app/cli/commands.h"
#include "app/cli/live_output.h"
#include "app/cli/stop_signals.h"
#include "app/cli/term_lists.h"
#include "audio/capture/device_producer.h"
#include "audio/live/pipe_producer.h"
#include "pipeline/style/replacement_check.h"
#include "pipeline/text/changed_names.h"
#include "pipeline/text/replaced_names.h"
#include "pipeline/text/share_folder.h"
#include "pipeline/text/stray_names.h"
#include "pipeline/transcript/formats/transcript_reader.h"
#include "support/error.h"
#include "support/platform/file.h"
#include "support/text.h"

namespace earful::cli {
namespace {

constexpr auto screen_interval = std::chrono::milliseconds(80);

std::vector<std::unique_ptr<Producer>> open_sources(const LiveCommand& command) {
    const bool piped = command.input == "-" || command.devices == std::vector<std::string>{"-"};
    if (!command.input.empty() && !piped) {
        fail<UsageError>("live takes no file; use `earful transcribe {}`, or - for standard input",
                         command.input);
    }
    if (!piped) {
        if (command.raw) fail<UsageError>("--raw and its options describe standard input; add -");
        return open_devices(choose_devices({command.devices, command.microphone, command.system}));
    }
    if (command.system || command.microphone || command.devices.size() + command.input.size() > 1) {
        fail<UsageError>("standard input cannot be combined with a device; give one or the other");
    }
    std::vector<std::unique_ptr<Producer>> producers;
    producers.push_back(open_standard_input(command.raw, stops().drain));
    return producers;
}

LiveOptions session_options(const LiveCommand& command, Console& console) {
    const std::filesystem::path prefix = command.save_prefix;
    if (!prefix.empty() &&
        (!prefix.has_filename() || prefix.filename() == "." || prefix.filename() == "..")) {
        fail<UsageError>("--save takes the start of a file name; try --save {}",
                         (prefix / "talk").string());
    }
    if (!prefix.empty()) warn_of_redacted_folder(real_path(prefix).parent_path(), console);
    LiveOptions options{command.model, command.gate, command.language, command.save_prefix};
    options.speakers = command.speakers;
    options.hints = term_lists(command.hints);
    options.audience = audience_of_names(command.hints, command.speakers);
    options.style = command.style;
    options.checks_replacements = true;
    options.stop = &stops().drain;
    options.abandon = &stops().abort;
    if (command.once) options.final_pause = std::llround(command.pause_seconds * sample_rate);
    return options;
}

/// Later commands then keep a replaced name out of their texts, and any changed name out of titles,
/// though the session is named for it.
void follow_replacements(const std::string& prefix, const std::vector<std::string>& hints,
                         Console& console) {
    const std::vector<Replacement> replacements = parse_term_lists(hints).replacements;
    const std::string stem = std::filesystem::path(prefix).filename().string();
    bool is_named = false;
    for (const char* ending : {".json", ".jsonl"}) {
        if (!is_file(prefix + ending)) continue;
        Transcript saved = read_transcript(prefix + ending);
        saved.edited_out = names_replaced_in(saved, replacements);
        note_replaced_names(stem, saved.edited_out);
        ChangedNames(nullptr, {}, replacements, Observer::nobody()).follow(saved, stem);
        is_named = is_named || is_named_for_one_gone(prefix, saved);
    }
    if (replacements.empty()) return;
    console.notice("replacements change only the text, and not the sound that was saved");
    if (is_named)
        console.warning(
            prefix +
            " holds a name that you replaced, and so does its JSON's \"source\"; share an export");
}

}  // namespace

ExitStatus run(const LiveCommand& command, const Invocation& context) try {
    stop_on_signals();
    silence_libraries();
    LiveOptions options = session_options(command, context.console);
    const std::vector<std::string> hints = options.hints;
    Engine engine(command.compute.precision, command.compute.threads);
    const auto session = engine.open_stream(std::move(options), open_sources(command));
    LiveOutput output(command, context.console);
    bool has_text = false;
    try {
        while (const auto events = session->next(screen_interval)) {
            for (const LiveEvent& event : *events) {
                has_text = has_text || std::holds_alternative<CommitEvent>(event);
                output.add(event);
            }
            output.show(session->status());
            if (has_lost_its_reader(standard_output)) {
                session->abandon();
                return done;
            }
        }
    } catch (const Error&) {
        output.finish();  // Dictated words outlive a failure to save them.
        throw;
    }
    output.finish();
    if (!has_text) {
        context.console.notice("no speech was heard");
        return done;
    }
    if (const std::string saved = session->status().saved_prefix; !saved.empty()) {
        follow_replacements(saved, hints, context.console);
        context.console.notice(
            fmt::format("for more accurate text, give {}.jsonl to `earful transcribe`{}", saved,
                        command.hints.empty() ? "" : ", with the same --hints and --replace"));
    }
    return done;
} catch (const Cancelled&) {
    return done;
}

}  // namespace earful::cli
