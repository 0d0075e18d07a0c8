#include "app/cli/clip_output.h"

#include <fstream>

#include "support/pattern.h"
#include "support/text.h"

namespace earful::cli {
namespace {

std::string clip_extension(const JobRecord& job, std::size_t number, Container container) {
    return "clips/" + clip_name(job.name().filename().string(), number, container);
}

std::vector<std::size_t> clip_numbers_in(std::string_view line) {
    static const Pattern number(R"((?<=-)\d{5,9}(?=\.(?:wav|flac)))");
    const std::string row = valid_utf8(line);
    std::vector<std::size_t> numbers;
    for (const TextSpan one : number.find_all(row))
        numbers.push_back(std::stoul(std::string(one.in(row))));
    return numbers;
}

/// The user may have converted a clip to the other format.
bool lacks_its_clip(const JobRecord& job, std::string_view line) {
    const std::vector<std::size_t> named = clip_numbers_in(line);
    return !named.empty() && std::ranges::none_of(named, [&](std::size_t number) {
        return is_there(job.output(clip_extension(job, number, Container::wav))) ||
               is_there(job.output(clip_extension(job, number, Container::flac)));
    });
}

/// The extensions of the clips in the job's folder that are so chosen.
std::vector<std::string> clips_where(const JobRecord& job,
                                     const std::function<bool(std::size_t, Container)>& is_chosen) {
    std::vector<std::string> chosen;
    std::error_code error;
    for (const auto& entry : std::filesystem::directory_iterator(job.output("clips"), error)) {
        for (const std::size_t number : clip_numbers_in(entry.path().filename().string())) {
            for (const Container kind : {Container::wav, Container::flac}) {
                std::string extension = clip_extension(job, number, kind);
                if (job.output(extension) == entry.path() && is_chosen(number, kind))
                    chosen.push_back(std::move(extension));
            }
        }
    }
    return chosen;
}

}  // namespace

ClipCutter clip_cutter_for(Delivery& delivery, SourceSpool& spool, Container container,
                           const Audience& audience, std::set<std::size_t> dropped,
                           std::set<std::size_t> edited) {
    const auto open = [&delivery, container, audience](std::size_t number) {
        auto draft = delivery.job().draft(clip_extension(delivery.job(), number, container));
        draft->file().restrict_to(audience);
        return draft;
    };
    const auto publish = [&delivery, container, dropped = std::move(dropped),
                          edited = std::move(edited),
                          number = std::size_t{0}](DraftFile& draft) mutable {
        if (edited.contains(++number)) return;
        if (!dropped.contains(number)) return delivery.publish(draft);
        delivery.withdraw(clip_extension(delivery.job(), number, container));
    };
    return {spool, container, open, publish};
}

void withdraw_stale_clips(const Delivery& delivery, std::size_t count, Container container) {
    const auto is_stale = [&](std::size_t number, Container kind) {
        return kind != container || number > count;
    };
    for (const std::string& extension : clips_where(delivery.job(), is_stale))
        delivery.withdraw(extension);
}

bool is_blank(const std::filesystem::path& manifest) {
    std::ifstream file(manifest);
    return file && (file >> std::ws).eof();
}

std::vector<std::string> unlisted_clips(const JobRecord& job, std::string_view manifest) {
    std::set<std::size_t> listed;
    std::ifstream file(job.output(manifest));
    for (std::string line; std::getline(file, line);) {
        for (const std::size_t number : clip_numbers_in(line)) listed.insert(number);
    }
    // A manifest that names none may be in another encoding.
    if (listed.empty() && !is_blank(job.output(manifest))) return {};
    return clips_where(job,
                       [&](std::size_t number, Container) { return !listed.contains(number); });
}

bool has_listed_clips(const JobRecord& job, std::string_view manifest) {
    // A user may have taken clips out, with their rows.
    std::ifstream file(job.output(manifest));
    for (std::string line; std::getline(file, line);) {
        if (lacks_its_clip(job, line)) return false;
    }
    return true;
}

std::size_t drop_rows_without_clips(const JobRecord& job, std::string_view manifest) {
    const std::filesystem::path path = job.output(manifest);
    std::string kept;
    std::size_t dropped = 0;
    std::ifstream file(path, std::ios::binary);
    for (std::string line; std::getline(file, line);) {
        if (lacks_its_clip(job, line)) {
            ++dropped;
        } else {
            kept += line + '\n';
        }
    }
    if (trim(kept).empty() || !file.eof()) return 0;
    file.close();
    if (job.wrote(path)) {
        job.publish(manifest, kept);
    } else {
        write_file_atomically(path, kept,
                              Audience::of(path));  // With no receipt: it is the user's.
    }
    return dropped;
}

}  // namespace earful::cli
