#pragma once

#include "pipeline/text/audio_redaction.h"
#include "pipeline/text/marks.h"
#include "pipeline/text/questions.h"

// What was found in text, for people or as one line of JSON.
namespace earful {

std::string answers_as_text(std::span<const Document> documents,
                            std::span<const FoundAnswer> answers);
std::string answers_as_json(std::span<const Document> documents,
                            std::span<const FoundAnswer> answers);

std::string entities_as_text(const Document& document, const EntityRequest& request,
                             const Entities& found);
std::string entities_as_json(const Document& document, const EntityRequest& request,
                             const Entities& found);

/// It shows the words that were redacted.
std::string marks_as_text(const Document& document, std::span<const Mark> marks);
std::string silences_as_text(std::span<const FurtherSilence> silences);

}  // namespace earful
