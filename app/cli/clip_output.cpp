#include "app/cli/clip_output.h"

#include <fstream>

#include "support/pattern.h"
#include "support/text.h"

namespace earful::cli {
namespace {

std::string clip_extension(const JobRecord& job, std::size_t number, Container container) {
    return "clips/" + clip_name(job.name().filename().string(), number, container);
}

bool lacks_its_clip(const JobRecord& job, std::string_view line, Container container) {
    static const Pattern number(R"((?<=-)\d{5,9}(?=\.(?:wav|flac)))");
    const std::string row = valid_utf8(line);
    const std::vector<TextSpan> named = number.find_all(row);
    return !named.empty() && std::ranges::none_of(named, [&](TextSpan one) {
        return is_there(
            job.output(clip_extension(job, std::stoul(std::string(one.in(row))), container)));
    });
}

}  // namespace

ClipCutter clip_cutter_for(Delivery& delivery, SourceSpool& spool, Container container,
                           const Audience& audience, std::set<std::size_t>* dropped) {
    const auto open = [&delivery, container, audience](std::size_t number) {
        auto draft = delivery.job().draft(clip_extension(delivery.job(), number, container));
        draft->file().restrict_to(audience);
        return draft;
    };
    const auto publish = [&delivery, dropped, number = std::size_t{0}](DraftFile& draft) mutable {
        ++number;
        if (dropped == nullptr || !delivery.job().was_deleted(draft))
            return delivery.publish(draft);
        dropped->insert(number);
    };
    return {spool, container, open, publish};
}

void withdraw_stale_clips(const Delivery& delivery, std::size_t count, Container container) {
    for (const Container kind : {Container::wav, Container::flac}) {
        std::size_t number = kind == container ? count : 0;
        while (delivery.withdraw(clip_extension(delivery.job(), ++number, kind))) {
        }
    }
}

bool has_listed_clips(const JobRecord& job, std::string_view manifest, Container container) {
    // A user may have taken clips out, with their rows.
    std::ifstream file(job.output(manifest));
    for (std::string line; std::getline(file, line);) {
        if (lacks_its_clip(job, line, container)) return false;
    }
    return true;
}

std::size_t drop_rows_without_clips(const JobRecord& job, std::string_view manifest,
                                    Container container) {
    const std::filesystem::path path = job.output(manifest);
    std::string kept;
    std::size_t dropped = 0;
    std::ifstream file(path, std::ios::binary);
    for (std::string line; std::getline(file, line);) {
        if (lacks_its_clip(job, line, container)) {
            ++dropped;
        } else {
            kept += line + '\n';
        }
    }
    if (trim(kept).empty() || !file.eof()) return 0;
    file.close();
    write_file_atomically(path, kept, Audience::of(path));  // With no receipt: it is the user's.
    return dropped;
}

}  // namespace earful::cli
