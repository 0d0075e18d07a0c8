#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "pipeline/text/hidden_words.h"

// The part of CSS that strikes words out or hides them.
namespace earful {

/// Names are in lower case.
struct HtmlElement {
    std::string name;
    std::map<std::string, std::string> attributes{};

    /// Empty if it has none of that name.
    std::string_view attribute(const std::string& key) const {
        const auto found = attributes.find(key);
        return found == attributes.end() ? std::string_view() : found->second;
    }
};

class StyleRules {
public:
    void add(std::string_view sheet);

    /// Of the last element of `path`, which starts with its outermost ancestor. Its own kind and
    /// attributes count too.
    Struck judge(std::span<const HtmlElement> path) const;

private:
    /// What a selector asks of one element.
    struct Step {
        std::string name;  ///< Empty for any.
        std::vector<std::string> classes;
        std::map<std::string, std::optional<std::string>> attributes;
        bool is_child = false;  ///< Of the step before.

        void require(std::string_view attribute, bool& is_sure);
        bool fits(const HtmlElement& element) const;
    };

    struct Selector {
        std::vector<Step> steps{1};
        bool is_sure = true;
        bool is_for_text = true;  ///< Not for a decoration, or for the time of a click.

        void read(std::string_view token);
        Struck judge(std::span<const HtmlElement> path) const;
    };

    void add_selectors(std::string_view list, bool is_sure);

    std::vector<Selector> selectors_;
    bool has_too_many_ = false;
};

}  // namespace earful
