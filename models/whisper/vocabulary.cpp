#include "models/whisper/vocabulary.h"

#include "models/tokenizers/byte_pair_encoder.h"
#include "support/error.h"

namespace earful::whisper {
namespace {

/// English-only models have one token fewer, though their tokenizers list the languages too.
constexpr std::size_t smallest_multilingual_vocabulary = 51865;

/// A checkpoint that names none that it has gets every head of its upper layers.
std::vector<AlignmentHead> read_alignment_heads(const Settings& generation,
                                                const StackConfig& decoder) {
    std::vector<AlignmentHead> heads;
    if (const auto listed = generation.index_pairs("alignment_heads")) {
        for (const auto& [layer, head] : *listed) {
            if (layer < decoder.layers && head < decoder.attention.heads)
                heads.push_back({layer, head});
        }
    }
    if (!heads.empty()) return heads;
    for (std::size_t layer = decoder.layers / 2; layer < decoder.layers; ++layer) {
        for (std::size_t head = 0; head < decoder.attention.heads; ++head)
            heads.push_back({layer, head});
    }
    return heads;
}

}  // namespace

Vocabulary::Vocabulary(ModelFiles& files, const Settings& model_settings, const Config& config)
    : pieces_(files),
      longest_context_(config.decoder.positions / 4),
      longest_hints_(config.decoder.positions / 2 - 1) {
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
    previous_ = token("<|startofprev|>");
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

    alignment_heads_ = read_alignment_heads(generation, config.decoder);

    if (generation.flag("is_multilingual")
            .value_or(config.vocabulary_size >= smallest_multilingual_vocabulary)) {
        for (const auto& [name, id] : pieces_.added()) {
            if (id <= start_ || id >= translate_ || name.size() <= 4) continue;
            languages_[name.substr(2, name.size() - 4)] = id;  // "<|en|>"
        }
    }
}

std::vector<Token> Vocabulary::encode_hints(std::string_view text) const {
    auto tokens = encode_byte_pairs(" " + std::string(text), pieces_);
    if (tokens.size() > longest_hints_) {
        fail<UsageError>(
            "the hints are {} tokens long, and this model takes {}; keep only the terms that it "
            "gets wrong",
            tokens.size(), longest_hints_);
    }
    return tokens;
}

std::vector<Token> Vocabulary::prompt(const DecodeRequest& request) const {
    std::vector<Token> tokens;
    if (!request.hints.empty() || !request.context.empty()) {
        const auto kept =
            std::span(request.context).last(std::min(request.context.size(), longest_context_));
        tokens.push_back(previous_);
        tokens.insert(tokens.end(), request.hints.begin(), request.hints.end());
        tokens.insert(tokens.end(), kept.begin(), kept.end());
    }
    tokens.push_back(start_);
    const bool translating = request.task == Task::translate;
    if (const auto found = languages_.find(request.language); found != languages_.end()) {
        tokens.push_back(found->second);
        tokens.push_back(translating ? translate_ : transcribe_);
    } else if (multilingual() || request.language != "en" || translating) {
        fail<UsageError>("this model cannot {} \"{}\"; see `earful models`",
                         translating ? "translate" : "transcribe", request.language);
    }
    if (request.one_phrase) tokens.push_back(control_.first_timestamp - 1);  // <|notimestamps|>
    return tokens;
}

}  // namespace earful::whisper
