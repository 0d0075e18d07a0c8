#include "models/whisper/vocabulary.h"

#include "support/error.h"

namespace earful::whisper {
namespace {

/// English-only models have one token fewer, though their tokenizers list the languages too.
constexpr std::size_t smallest_multilingual_vocabulary = 51865;

}  // namespace

Vocabulary::Vocabulary(ModelFiles& files, const Settings& model_settings, const Config& config)
    : pieces_(files) {
    const auto fail_mismatched = [&](std::string_view cause) {
        fail("the tokenizer of {} does not match its model: {}; take all its files from one source",
             files.origin(), cause);
    };
    const auto token = [&](const std::string& name) {
        const auto found = pieces_.added().find(name);
        if (found == pieces_.added().end()) fail_mismatched("it lacks " + name);
        if (found->second + 1 >= config.vocabulary_size) fail_mismatched(name + " is out of range");
        return found->second;
    };
    start_ = token("<|startoftranscript|>");
    translate_ = token("<|translate|>");
    transcribe_ = token("<|transcribe|>");
    control_.end = token("<|endoftext|>");
    control_.first_timestamp = token("<|notimestamps|>") + 1;
    // large-v3 has one language more than its elders; their tokenizers would shift every timestamp.
    if (control_.end >= start_ || start_ >= control_.first_timestamp ||
        control_.first_timestamp + config.encoder.positions + 1 != config.vocabulary_size) {
        fail_mismatched(fmt::format("its ids do not end at {}", config.vocabulary_size));
    }

    // Older checkpoints keep these settings in config.json.
    const auto generation_path = files.optional("generation_config.json");
    const Settings generation = generation_path ? Settings(*generation_path) : model_settings;
    control_.latest_first_timestamp = generation.index("max_initial_timestamp_index").value_or(50);
    for (const std::size_t id : generation.indices("suppress_tokens").value_or(Shape{})) {
        if (id < control_.end) control_.suppressed.push_back(static_cast<Token>(id));
    }
    for (Token id = control_.end + 1; id < control_.first_timestamp; ++id) {
        control_.suppressed.push_back(id);
    }

    if (generation.flag("is_multilingual")
            .value_or(config.vocabulary_size >= smallest_multilingual_vocabulary)) {
        for (const auto& [name, id] : pieces_.added()) {
            if (id <= start_ || id >= translate_ || name.size() <= 4) continue;
            languages_[name.substr(2, name.size() - 4)] = id;  // "<|en|>"
        }
    }
}

std::vector<Token> Vocabulary::prompt(const std::string& language, Task task) const {
    if (!multilingual() && language == "en" && task == Task::transcribe) return {start_};
    const auto found = languages_.find(language);
    if (found == languages_.end()) {
        fail<UsageError>("this model cannot {} \"{}\"; see `earful models`",
                         task == Task::translate ? "translate" : "transcribe", language);
    }
    return {start_, found->second, task == Task::translate ? translate_ : transcribe_};
}

}  // namespace earful::whisper
