#include "app/cli/clip_output.h"

#include <fstream>

namespace earful::cli {
namespace {

std::string clip_extension(const JobRecord& job, std::size_t number, Container container) {
    return "clips/" + clip_name(job.name().filename(), number, container);
}

}  // namespace

ClipCutter clip_cutter_for(Delivery& delivery, SourceSpool& spool, Container container,
                           const Audience& audience) {
    const auto open = [&delivery, container, audience](std::size_t number) {
        auto draft = delivery.job().draft(clip_extension(delivery.job(), number, container));
        draft->file().restrict_to(audience);
        return draft;
    };
    return {spool, container, open, [&delivery](DraftFile& draft) { delivery.publish(draft); }};
}

void withdraw_stale_clips(const Delivery& delivery, std::size_t count, Container container) {
    for (const Container kind : {Container::wav, Container::flac}) {
        std::size_t number = kind == container ? count : 0;
        while (delivery.withdraw(clip_extension(delivery.job(), ++number, kind))) {
        }
    }
}

bool has_listed_clips(const JobRecord& job, std::string_view manifest, Container container) {
    const bool is_table = manifest.ends_with(".csv");
    std::ifstream file(job.output(manifest));
    std::string row;
    if (is_table) std::getline(file, row);  // The heading.
    // A table's row ends at a line's end that is outside quotes.
    std::ptrdiff_t quotes = 0;
    for (std::size_t number = 0; std::getline(file, row);) {
        if (is_table) quotes += std::ranges::count(row, '"');
        if (quotes % 2 == 0 && !is_there(job.output(clip_extension(job, ++number, container))))
            return false;
    }
    return true;
}

}  // namespace earful::cli
