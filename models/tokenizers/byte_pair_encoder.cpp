#include "models/tokenizers/byte_pair_encoder.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <limits>
#include <memory>

namespace earful {
namespace {

using Ranks = std::unordered_map<std::string, Token>;

/// The stretches that no token crosses.
std::vector<std::string_view> split_before_merging(std::string_view text,
                                                   std::string_view pattern) {
    int error = 0;
    PCRE2_SIZE at = 0;
    const std::unique_ptr<pcre2_code, void (*)(pcre2_code*)> code(
        pcre2_compile(reinterpret_cast<PCRE2_SPTR>(pattern.data()), pattern.size(),
                      PCRE2_UTF | PCRE2_UCP | PCRE2_ANCHORED, &error, &at, nullptr),
        pcre2_code_free);
    const std::unique_ptr<pcre2_match_data, void (*)(pcre2_match_data*)> match(
        pcre2_match_data_create(1, nullptr), pcre2_match_data_free);
    std::vector<std::string_view> stretches;
    while (pcre2_match(code.get(), reinterpret_cast<PCRE2_SPTR>(text.data()), text.size(), 0,
                       PCRE2_NO_UTF_CHECK, match.get(), nullptr) > 0) {
        stretches.push_back(text.substr(0, pcre2_get_ovector_pointer(match.get())[1]));
        text.remove_prefix(stretches.back().size());
    }
    return stretches;
}

void merge(std::string_view stretch, const Ranks& ranks, std::vector<Token>& tokens) {
    std::vector<std::string> parts;
    for (const char byte : stretch) parts.emplace_back(1, byte);
    for (;;) {
        Token lowest = std::numeric_limits<Token>::max();
        auto best = parts.end();
        for (auto part = parts.begin(); part + 1 != parts.end(); ++part) {
            const auto joined = ranks.find(part[0] + part[1]);
            if (joined == ranks.end() || joined->second >= lowest) continue;
            lowest = joined->second;
            best = part;
        }
        if (best == parts.end()) break;
        best[0] += best[1];
        parts.erase(best + 1);
    }
    for (const std::string& part : parts) {
        if (const auto found = ranks.find(part); found != ranks.end())
            tokens.push_back(found->second);
    }
}

}  // namespace

BytePairEncoder::BytePairEncoder(const TokenTable& table, std::string_view pattern)
    : pattern_(pattern) {
    ranks_.reserve(table.size());
    for (Token token = 0; token < table.size(); ++token)
        ranks_.emplace(table.bytes({&token, 1}), token);
}

std::vector<Token> BytePairEncoder::encode(std::string_view text) const {
    std::vector<Token> tokens;
    for (const std::string_view stretch : split_before_merging(text, pattern_))
        merge(stretch, ranks_, tokens);
    return tokens;
}

}  // namespace earful
