#include "models/decoding/term_tree.h"

#include <algorithm>

#include "support/text.h"

namespace earful {

TermTree::TermTree(const std::vector<std::string>& terms) {
    for (const std::string& term : terms) entries_.push_back({' ' + folded(term), term});
    std::ranges::stable_sort(entries_, {}, &Entry::key);
}

std::string TermTree::folded(std::string_view text) {
    std::string form;
    for (const std::string_view character : characters_of(text)) {
        if (is_letter_or_digit(character)) {
            form += spoken_form(character);
        } else {
            form += character == "’" ? "'" : character;
        }
    }
    return form;
}

TermTree::Node TermTree::after(Node node, std::string_view piece) const {
    if (piece.empty()) return {};
    const auto [first, last] = std::ranges::equal_range(
        entries_.data() + node.first, entries_.data() + node.last, piece, {},
        [&](const Entry& one) {
            return std::string_view(one.key).substr(node.depth, piece.size());
        });
    return {static_cast<std::size_t>(first - entries_.data()),
            static_cast<std::size_t>(last - entries_.data()), node.depth + piece.size()};
}

const std::string* TermTree::term_at(Node node) const {
    if (node.is_dead() || entries_[node.first].key.size() != node.depth) return nullptr;
    return &entries_[node.first].term;
}

}  // namespace earful
