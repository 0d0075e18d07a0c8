#pragma once

#include <string>
#include <vector>

#include "pipeline/text/document.h"

// One speaker's words without the interruptions, so that a term which spans one is found.
namespace earful {

/// What one speaker says, without the others' interjections, which can fall inside a name or a
/// number.
struct Monologue {
    struct Piece {
        std::size_t from = 0;  ///< In `text`.
        TextSpan source;       ///< In the document.
    };

    std::string text;
    std::vector<Piece> pieces;

    void append(const Document& document, TextSpan span);
    /// Where the words of a part of `text` lie.
    std::vector<TextSpan> in_document(TextSpan span) const;
};

/// Those that somebody else speaks in the middle of, and the text without its time stamps, notes
/// and fillers.
std::vector<Monologue> interrupted_speech(const Document& document);

}  // namespace earful
