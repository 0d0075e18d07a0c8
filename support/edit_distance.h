#pragma once

#include <algorithm>
#include <numeric>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace earful {

/// Levenshtein's distance, in bytes, from a text that grows to a fixed one.
class EditDistance {
public:
    explicit EditDistance(std::string target)
        : target_(std::move(target)), edits_(target_.size() + 1) {
        std::iota(edits_.begin(), edits_.end(), 0);
    }

    void append(std::string_view text) {
        for (const char letter : text) {
            std::size_t diagonal = edits_[0]++;
            for (std::size_t j = 1; j < edits_.size(); ++j) {
                const std::size_t changed = diagonal + (letter == target_[j - 1] ? 0 : 1);
                diagonal =
                    std::exchange(edits_[j], std::min({changed, edits_[j] + 1, edits_[j - 1] + 1}));
            }
        }
    }
    std::size_t edits() const { return edits_.back(); }

private:
    std::string target_;
    std::vector<std::size_t> edits_;  ///< To each start of the target.
};

}  // namespace earful
