#include "pipeline/text/undone_replacements.h"

#include <algorithm>
#include <map>
#include <set>

#include "pipeline/jobs/stored_record.h"
#include "pipeline/transcript/wording.h"
#include "support/fingerprint.h"
#include "support/text.h"

namespace earful {

void keep_replaced_results(const JobRecord& job, std::span<const std::string> formats,
                           const std::vector<Replacement>& replacements, std::string_view text,
                           Observer& observer) {
    const std::filesystem::path note = job.note(".corrected.json");
    if (replacements.empty() && !is_file(note)) return;
    using Sought = std::set<std::string>;  // Fingerprints of what replacements look for.
    std::map<std::string, Sought> stored;
    read_record(note, "the earlier replacements are not known; delete it",
                [&](const nlohmann::json& record) { record.at("formats").get_to(stored); });

    std::set<std::string> words;
    for (PlainWord& word : plain_words(text)) words.insert(std::move(word.form));
    const auto is_written = [&](const PlainWord& word) { return words.contains(word.form); };
    Sought given;
    Sought used;
    for (const auto& [from, to] : replacements) {
        const std::string& sought =
            *given.insert(fingerprint_of(bare_form(valid_utf8(from)))).first;
        if (std::ranges::all_of(plain_words(valid_utf8(to)), is_written)) used.insert(sought);
    }
    std::vector<std::string> undone;
    for (const std::string& format : formats) {
        const std::filesystem::path path = job.output(format);
        if (!std::ranges::includes(given, stored[format]) && is_file(path) && job.wrote(path)) {
            job.disown(path);
            undone.push_back(path.string());
        }
        stored[format] = used;
    }
    write_record(note, {{"formats", stored}});
    if (!undone.empty())
        observer.warning(
            fmt::format("{} had a replacement that is not given now; give it again to keep it",
                        join(undone, " and ")));
}

}  // namespace earful
