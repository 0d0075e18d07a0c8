#include "models/speech/qwen3_asr/vocabulary.h"

#include <array>

#include "support/error.h"

namespace earful::qwen3_asr {
namespace {

struct Language {
    std::string_view code;
    std::string_view name;
};

constexpr std::array<Language, 30> known_languages{{
    {"ar", "Arabic"},     {"cs", "Czech"},      {"da", "Danish"},   {"de", "German"},
    {"el", "Greek"},      {"en", "English"},    {"es", "Spanish"},  {"fa", "Persian"},
    {"fi", "Finnish"},    {"fil", "Filipino"},  {"fr", "French"},   {"hi", "Hindi"},
    {"hu", "Hungarian"},  {"id", "Indonesian"}, {"it", "Italian"},  {"ja", "Japanese"},
    {"ko", "Korean"},     {"mk", "Macedonian"}, {"ms", "Malay"},    {"nl", "Dutch"},
    {"pl", "Polish"},     {"pt", "Portuguese"}, {"ro", "Romanian"}, {"ru", "Russian"},
    {"sv", "Swedish"},    {"th", "Thai"},       {"tr", "Turkish"},  {"vi", "Vietnamese"},
    {"yue", "Cantonese"}, {"zh", "Chinese"},
}};

}  // namespace

Tokenizer::Tokenizer(ModelFiles& files, std::size_t size)
    : table(files, TokenTable::Spelling::byte_level, size),
      encoder(table, BytePairEncoder::qwen2_pattern),
      audio_start(table.control("<|audio_start|>")),
      audio(table.control("<|audio_pad|>")),
      audio_end(table.control("<|audio_end|>")) {}

void Tokenizer::append_audio(Prompt& prompt, std::size_t states) const {
    prompt.tokens.push_back(audio_start);
    prompt.first_audio = prompt.tokens.size();
    prompt.tokens.insert(prompt.tokens.end(), states, audio);
    prompt.tokens.push_back(audio_end);
}

Vocabulary::Vocabulary(ModelFiles& files, std::size_t size)
    : tokenizer_(files, size),
      turn_start_(tokenizer_.table.control("<|im_start|>")),
      turn_end_(tokenizer_.table.control("<|im_end|>")),
      text_start_(tokenizer_.table.control("<asr_text>")) {
    const TokenTable& table = tokenizer_.table;
    const auto first_token = [&](std::string_view name) {
        const auto tokens = encode(fmt::format(" {}", name));
        if (tokens.empty()) table.fail_mismatched(fmt::format("it cannot spell {}", name));
        return tokens.front();
    };
    for (const auto& [code, name] : known_languages)
        languages_[std::string(code)] = first_token(name);
    no_speech_ = first_token("None");

    rules_ = {size, {turn_end_, table.control("<|endoftext|>")}, {}};
    for (auto id = static_cast<Token>(table.size()); id < size; ++id) {
        if (!rules_.is_end(id)) rules_.suppressed.push_back(id);
    }
}

Prompt Vocabulary::opening(std::span<const Token> hints, std::size_t states) const {
    Prompt prompt;
    const auto start_turn = [&](std::string_view role) {
        if (!prompt.tokens.empty()) {
            prompt.tokens.push_back(turn_end_);
            prompt.append(encode("\n"));
        }
        prompt.tokens.push_back(turn_start_);
        prompt.append(encode(role));
    };
    start_turn("system\n");
    prompt.append(hints);
    start_turn("user\n");
    tokenizer_.append_audio(prompt, states);
    start_turn("assistant\nlanguage");
    return prompt;
}

std::vector<Token> Vocabulary::naming(const std::string& language) const {
    const auto* found = std::ranges::find(known_languages, language, &Language::code);
    if (found == known_languages.end())
        fail<UsageError>({Remedy::browse(Option::model)}, "this model does not know \"{}\"",
                         language);
    std::vector<Token> tokens = encode(fmt::format(" {}", found->name));
    tokens.push_back(text_start_);
    return tokens;
}

}  // namespace earful::qwen3_asr
