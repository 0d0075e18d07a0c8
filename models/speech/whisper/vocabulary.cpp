#include "models/speech/whisper/vocabulary.h"

#include "models/family.h"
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

/// The runs of words and of times that may come next. Times never fall.
TokenRules::Runs allowed_after(const ControlTokens& control, std::span<const Token> generated,
                               std::span<float> logits) {
    const auto words = logits.first(control.end + 1);
    const auto times = logits.subspan(control.first_timestamp);
    if (generated.empty()) {
        return {{}, times.first(std::min(times.size() - 1, control.latest_first_timestamp) + 1)};
    }
    const auto is_time = [&](Token token) { return control.is_timestamp(token); };
    const auto latest = std::find_if(generated.rbegin(), generated.rend(), is_time);
    if (latest == generated.rend()) return {words, times};

    const std::size_t now = *latest - control.first_timestamp;
    if (latest != generated.rbegin()) return {words, times.subspan(now + 1)};  // Within a phrase.
    const bool phrase_opened = generated.size() == 1 || is_time(*std::next(latest));
    if (phrase_opened) return {words, {}};
    return {words.last(1), times.subspan(now)};
}

}  // namespace

Vocabulary::Vocabulary(ModelFiles& files, const Settings& model_settings, const Config& config)
    : pieces_(files, TokenTable::Spelling::byte_level, config.vocabulary_size),
      longest_context_(config.decoder.positions / 4),
      longest_hints_(config.decoder.positions / 2 - 1) {
    const auto token = [&](const std::string& name) { return pieces_.control(name); };
    start_ = token("<|startoftranscript|>");
    previous_ = token("<|startofprev|>");
    translate_ = token("<|translate|>");
    transcribe_ = token("<|transcribe|>");
    control_.end = token("<|endoftext|>");
    control_.first_timestamp = token("<|notimestamps|>") + 1;
    // large-v3 has one language more than its elders; their tokenizers would shift every timestamp.
    if (control_.end >= start_ || start_ >= control_.first_timestamp ||
        control_.first_timestamp + config.encoder.positions + 1 != config.vocabulary_size) {
        pieces_.fail_mismatched(fmt::format("its ids do not end at {}", config.vocabulary_size));
    }

    // Older checkpoints keep these settings in config.json.
    const auto generation_path = files.optional("generation_config.json");
    const Settings generation = generation_path ? Settings(*generation_path) : model_settings;
    control_.latest_first_timestamp = generation.index("max_initial_timestamp_index").value_or(50);
    for (const std::size_t id : generation.indices("suppress_tokens").value_or(Shape{})) {
        if (id < control_.end) plain_.suppressed.push_back(static_cast<Token>(id));
    }
    plain_.text_tokens = control_.end + 1;
    plain_.ends = {control_.end};
    timed_ = plain_;
    timed_.grammar = std::bind_front(allowed_after, control_);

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
    return within_hint_limit(
        BytePairEncoder(pieces_, BytePairEncoder::gpt2_pattern).encode(' ' + std::string(text)),
        longest_hints_);
}

std::vector<Token> Vocabulary::prompt(const DecodeRequest& request) const {
    std::vector<Token> tokens;
    const std::vector<Token>& earlier = request.circumstances.earlier;
    if (!request.hints.empty() || !earlier.empty()) {
        const auto kept = std::span(earlier).last(std::min(earlier.size(), longest_context_));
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
        fail<UsageError>({Remedy::browse(Option::model)}, "this model cannot {} \"{}\"",
                         translating ? "translate" : "transcribe", request.language);
    }
    if (request.detail != Detail::phrases)
        tokens.push_back(control_.first_timestamp - 1);  // <|notimestamps|>
    return tokens;
}

}  // namespace earful::whisper
