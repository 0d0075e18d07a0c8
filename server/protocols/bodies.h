#pragma once

#include "pipeline/transcript/formats/transcript_formats.h"
#include "server/reading/encodings.h"
#include "server/service/service.h"
#include "server/wire/http.h"

// A transcript in the shapes that OpenAI's clients expect.
namespace earful::server {

struct Detail {
    bool has_words = false;
    bool has_words_in_segments = false;
    bool has_logprobs = false;
};

Json plain_body(const Outcome& outcome, const Detail& detail);
Json verbose_body(const Outcome& outcome, const Detail& detail);
Json diarized_body(const Outcome& outcome);
Json usage_of(Samples audio);
Json error_body(const Refusal& refusal);

inline std::string as_event(const Json& body) {
    return "data: " + json_text(body) + "\n\n";
}
inline Response json_response(const Json& body) {
    return {.body = json_text(body)};
}
std::string content_type_of(const TranscriptFormat& format);

/// In one of Earful's own formats. Throws UsageError if there is none of that name.
Response formatted(const Transcript& transcript, const std::string& format);

}  // namespace earful::server
