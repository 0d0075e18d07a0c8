#include "pipeline/text/earlier_results.h"

#include "pipeline/text/talk_copies.h"
#include "pipeline/transcript/formats/transcript_formats.h"
#include "support/text.h"

namespace earful {

const std::vector<EarlierResults::Result>& EarlierResults::all() {
    if (results_) return *results_;
    std::vector<Result> found;
    for (const TranscriptFormat& format : transcript_formats()) {
        const std::filesystem::path path = job_.output(format.name);
        if (const auto content = is_file(path) ? content_of(path) : std::nullopt)
            found.push_back({path, format.name, valid_utf8(said_with_speakers_in(*content))});
    }
    return results_.emplace(std::move(found));
}

}  // namespace earful
