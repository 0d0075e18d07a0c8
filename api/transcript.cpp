#include "conversions.h"
#include "pipeline/text/stray_names.h"
#include "pipeline/transcript/formats/transcript_reader.h"
#include "support/text.h"
#include "support/text_file.h"

namespace earful::v1 {

namespace {

Transcript parsed(std::string_view text, const std::string& file) {
    WarningList warnings;
    earful::Transcript inner = parse_transcript(text, file, warnings);
    warn_of_mentions_left(inner, warnings);
    // Its words now follow the edits, so this is the last that is known of the old names.
    drop_stray_names(inner, warnings);
    Transcript transcript = api::to_public(inner);
    transcript.warnings = std::move(warnings.all);
    return transcript;
}

}  // namespace

Transcript Transcript::read(const std::string& path) {
    return api::guarded([&] {
        return parsed(read_text_file(path, largest_transcript_file),
                      path == "-" ? "standard input" : path);
    });
}

Transcript Transcript::parse(const std::string& text) {
    return api::guarded([&] { return parsed(text, "the transcript"); });
}

std::string Transcript::text() const {
    std::string joined;
    for (const Segment& segment : segments) joined += segment.text;
    return std::string(trim(joined));
}

std::string Transcript::format(const std::string& name) const {
    return api::guarded([&] {
        return without_stray_names(api::from_public(*this), find_transcript_format(name), {},
                                   Observer::nobody());
    });
}

}  // namespace earful::v1
