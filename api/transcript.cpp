#include "conversions.h"
#include "pipeline/transcript/formats/transcript_formats.h"
#include "pipeline/transcript/formats/transcript_reader.h"
#include "support/text.h"

namespace earful::v1 {

Transcript Transcript::read(const std::string& path) {
    return api::guarded([&] { return api::to_public(read_transcript(path)); });
}

Transcript Transcript::parse(const std::string& text) {
    return api::guarded([&] {
        return api::to_public(parse_transcript(text, "the transcript", Observer::nobody()));
    });
}

std::string Transcript::text() const {
    std::string joined;
    for (const Segment& segment : segments) joined += segment.text;
    return std::string(trim(joined));
}

std::string Transcript::format(const std::string& name) const {
    return api::guarded(
        [&] { return find_transcript_format(name).write(api::from_public(*this), {}); });
}

}  // namespace earful::v1
