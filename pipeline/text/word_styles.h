#pragma once

#include <pugixml.hpp>

#include <map>
#include <optional>
#include <string>

#include "pipeline/text/hidden_words.h"

// The part of Word's formatting that strikes words out or hides them.
namespace earful {

/// What one level of formatting sets: the defaults, a style, a table, a paragraph or a run.
struct WordFormat {
    /// Word's "auto" and "none" are settings too, which undo those of an outer level.
    struct Colour {
        bool is_set = false;
        std::optional<Rgb> rgb{};
    };

    Colour ink;
    Colour highlight;
    Colour shading;  ///< The run's own.
    Colour ground;   ///< The shading of its paragraph, cell, table or page.
    std::optional<bool> is_struck;
    std::optional<bool> is_struck_twice;
    std::optional<bool> is_hidden;
    std::optional<bool> is_tiny;
    std::optional<bool> is_in_pictures;  ///< Its font draws them for letters.

    /// Of an element whose children hold its properties, such as a `w:r` or a `w:style`.
    static WordFormat of(pugi::xml_node owner);
    /// This one, with all that `inner` sets.
    WordFormat under(const WordFormat& inner) const;
    Struck verdict() const;
};

class WordStyles {
public:
    /// `styles` is a `w:styles` element, or null.
    explicit WordStyles(pugi::xml_node styles);

    const WordFormat& defaults() const { return defaults_; }

    /// The format within a table, cell, paragraph or run that lies in `outer`.
    WordFormat within(pugi::xml_node element, const WordFormat& outer) const;

private:
    const WordFormat& named(const std::string& id) const;

    WordFormat defaults_;
    std::string usual_paragraph_;
    std::map<std::string, WordFormat> formats_;  ///< By id, each with all that it is based on.
};

}  // namespace earful
