#include "models/tokenizers/byte_pair_encoder.h"

#include <limits>

namespace earful {
namespace {

using Ranks = std::unordered_map<std::string, Token>;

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
    for (const TextSpan stretch : pattern_.find_all(text)) merge(stretch.in(text), ranks_, tokens);
    return tokens;
}

}  // namespace earful
