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

    /// Where a part of `text` lies, without the spaces at the pieces' starts.
    std::vector<TextSpan> in_document(TextSpan span) const;
};

/// Those that somebody else speaks in the middle of.
std::vector<Monologue> interrupted_speech(const Document& document);

}  // namespace earful
