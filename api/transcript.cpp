#include "conversions.h"
#include "pipeline/text/edits_since.h"
#include "pipeline/text/path_names.h"
#include "pipeline/text/stray_names.h"
#include "pipeline/text/unused_corrections.h"
#include "pipeline/transcript/formats/transcript_reader.h"
#include "support/error.h"
#include "support/text.h"
#include "support/text_file.h"

namespace earful::v1 {

namespace {

class Doubts final : public WarningList {
public:
    void notice(std::string_view message) override { notices.emplace_back(message); }

    std::vector<std::string> notices;
};

Transcript with_doubts(earful::Transcript inner, Doubts& doubts) {
    warn_of_mentions_left(inner, doubts);
    if (const auto unspoken = std::exchange(inner.unspoken, {}); unspoken && !unspoken->empty())
        doubts.notice(
            R"(the passages under "unspoken" are not read, and nothing written from this has them)");
    // Its words now follow the edits, so this is the last that is known of the old names.
    drop_stray_names(inner, doubts);
    Transcript transcript = api::to_public(inner);
    transcript.warnings = std::move(doubts.all);
    transcript.notices = std::move(doubts.notices);
    return transcript;
}

}  // namespace

Transcript Transcript::read(const std::string& path) {
    constexpr std::size_t most_listed = 1000;
    return api::guarded([&] {
        Doubts doubts;
        if (subtitle_format_of(path) != nullptr)
            fail("{} holds subtitles, and only JSON is read; export them as JSON first", path);
        earful::Transcript inner = parse_transcript(read_text_file(path, largest_transcript_file),
                                                    path == "-" ? "standard input" : path, doubts);
        CorrectionsBeside(most_listed).warn_of_any({inner, path}, doubts);
        recall_names_in_paths(inner, std::filesystem::path(path).stem().string());
        find_names_changed_in(path, inner);
        return with_doubts(std::move(inner), doubts);
    });
}

Transcript Transcript::parse(const std::string& text) {
    return api::guarded([&] {
        Doubts doubts;
        return with_doubts(parse_transcript(text, "the transcript", doubts), doubts);
    });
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
