#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace earful {

/// Names and terms as a tree of their letters, so that a search can follow one in whatever tokens
/// the model cuts it into. Case does not count. Immutable.
class TermTree {
public:
    /// The terms that start with some text.
    struct Node {
        std::size_t first = 0;
        std::size_t last = 0;
        std::size_t depth = 0;  ///< The length of that text in bytes, with the space before it.

        bool is_dead() const { return first == last; }
    };

    /// Each is valid UTF-8, on one line.
    explicit TermTree(const std::vector<std::string>& terms);

    /// Valid UTF-8 `text` as `after` takes it.
    static std::string folded(std::string_view text);

    Node root() const { return {0, entries_.size(), 0}; }
    /// A term's first piece starts with a space.
    Node after(Node node, std::string_view piece) const;
    /// The term that the node's text is the whole of, as it was given. Null if there is none.
    const std::string* term_at(Node node) const;

private:
    struct Entry {
        std::string key;
        std::string term;
    };

    std::vector<Entry> entries_;  ///< By their keys.
};

}  // namespace earful
