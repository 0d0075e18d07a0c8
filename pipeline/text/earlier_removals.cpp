#include "pipeline/text/earlier_removals.h"

#include <map>
#include <set>
#include <unordered_map>

#include "pipeline/jobs/folder_records.h"
#include "pipeline/jobs/stored_record.h"
#include "pipeline/text/contacts.h"
#include "pipeline/text/monologue.h"
#include "pipeline/text/names.h"
#include "pipeline/text/phrases.h"
#include "pipeline/text/pseudonyms.h"
#include "pipeline/text/share_folder.h"
#include "support/error.h"
#include "support/fingerprint.h"
#include "support/platform/file.h"
#include "support/text.h"

namespace earful {
namespace fs = std::filesystem;
namespace {

constexpr const char* removals_name = "removed";

/// The label of each phrase, by its bare form or the fingerprint of that. A handle starts with "@".
using Labelled = std::map<std::string, std::string>;

fs::path removals_folder(const fs::path& folder) {
    return records_apart_from(folder, "redact") / removals_name;
}

fs::path removals_file(const fs::path& folder, const std::string& salt, const Document& document) {
    // Each text on standard input is another input.
    const std::string input =
        document.source() == "-" ? document.text() : real_path(document.source()).string();
    return removals_folder(folder) / (fingerprint_of(salt + input) + ".json");
}

/// The start and end of each word that was silenced, by the fingerprint of the recording's track.
using Places = std::map<std::string, std::set<std::pair<Samples, Samples>>>;

struct Removals {
    Labelled labels;
    std::string salt;  ///< Empty if it is that of the records in which they lie.
    Places places{};
};

Removals load_removals(const fs::path& path) {
    Removals removals;
    read_record(path, "what was redacted before is not known; redact into an empty folder",
                [&](const nlohmann::json& stored) {
                    const auto salt = stored.value("salt", std::vector<unsigned char>());
                    removals = {stored.at("removed").get<Labelled>(),
                                {salt.begin(), salt.end()},
                                stored.value("places", Places())};
                });
    return removals;
}

void save_removals(const fs::path& path, const Removals& removals) {
    nlohmann::ordered_json fields{{"removed", removals.labels}};
    if (!removals.salt.empty())
        fields["salt"] = std::vector<unsigned char>(removals.salt.begin(), removals.salt.end());
    if (!removals.places.empty()) fields["places"] = removals.places;
    write_record(path, fields);
}

/// Each has its salt. They are by their files' names.
std::map<fs::path, Removals> removals_in(const fs::path& records, const std::string& salt) {
    std::map<fs::path, Removals> all;
    std::error_code error;
    for (const auto& entry : fs::directory_iterator(records / removals_name, error)) {
        if (entry.path().extension() != ".json") continue;
        Removals& one = all[entry.path().filename()] = load_removals(entry.path());
        if (one.salt.empty()) one.salt = salt;
    }
    return all;
}

/// An input that is itself a result lacks what went from the folder that it lies in.
void inherit_removals(const fs::path& folder, std::span<const Document> documents) {
    std::map<fs::path, std::set<std::string>> stems;
    for (const Document& document : documents) {
        const fs::path source = real_path(document.source());
        stems[source.parent_path()].insert(source.stem().string());
    }
    for (const auto& [origin, own] : stems) {
        if (std::ranges::none_of(reviewed_jobs_in(origin), [&set = own](const std::string& job) {
                return set.contains(job);
            }))
            continue;
        std::vector<fs::path> all = provenance_of(origin, "redact").other_records;
        all.push_back(records_apart_from(origin, "redact"));
        std::erase(all, records_apart_from(folder, "redact"));
        for (const fs::path& records : all) {
            for (const auto& [name, removals] : removals_in(records, salt_in(records)))
                save_removals(removals_folder(folder) /
                                  (fingerprint_of(removals.salt + name.string()) + ".json"),
                              removals);
        }
    }
}

/// Fingerprints cannot be read back, so each piece of a text that could be a phrase is tried.
class Recall {
public:
    void learn(const fs::path& records, const std::string& salt) {
        for (const auto& [name, one] : removals_in(records, salt)) {
            labels_[one.salt].insert(one.labels.begin(), one.labels.end());
            for (const auto& [sound, times] : one.places)
                places_[sound].insert(times.begin(), times.end());
        }
    }

    std::vector<Interval> places_in(const std::string& sound) const {
        std::vector<Interval> times;
        if (const auto known = places_.find(sound); known != places_.end()) {
            for (const auto& [start, end] : known->second) times.push_back({start, end});
        }
        return joined_intervals(std::move(times));
    }

    Labelled phrases_in(std::string_view text) const {
        constexpr std::size_t most_words = 8;
        Labelled found;
        if (labels_.empty()) return found;
        const std::vector<PlainWord> words = letters_and_figures(text);
        std::set<std::string_view> seen;
        for (std::size_t first = 0; first < words.size(); ++first) {
            if (seen.insert(words[first].form).second) try_pieces_of(words[first].form, found);
            std::string run;
            for (std::size_t i = first; i < std::min(words.size(), first + most_words); ++i) {
                if (run.size() + words[i].form.size() > longest_term) break;
                try_one(run += words[i].form, found);
            }
        }
        for (const TextSpan span : phone_numbers_in(text)) {
            Labelled same;
            try_one(digits_of(span.in(text)), same);
            if (!same.empty()) found.emplace(bare_form(span.in(text)), same.begin()->second);
        }
        return found;
    }

private:
    void try_pieces_of(std::string_view word, Labelled& found) const {
        constexpr std::size_t longest_piece = 24;
        word = word.substr(0, longest_term);
        try_one('@' + std::string(word), found);
        for (const std::string& plain : undeclined_forms_of(valid_utf8(word)))
            try_one(plain, found);
        for (std::size_t start = 0; start < word.size(); ++start) {
            for (std::size_t size = 2; size <= std::min(longest_piece, word.size() - start); ++size)
                try_one(std::string(word.substr(start, size)), found);
        }
    }

    void try_one(const std::string& form, Labelled& found) const {
        for (const auto& [salt, labels] : labels_) {
            if (const auto known = labels.find(fingerprint_of(salt + form)); known != labels.end())
                found.emplace(form, known->second);
        }
    }

    std::map<std::string, std::unordered_map<std::string, std::string>> labels_;  ///< By salt.
    Places places_;
};

/// They are shared with all their subfolders.
void learn_from_folders_above(const fs::path& folder, Recall& recall) {
    for (fs::path above = real_path(folder); above.has_relative_path();) {
        above = above.parent_path();
        if (reviewed_jobs_in(above).empty()) continue;
        std::vector<fs::path> all = provenance_of(above, "redact").other_records;
        if (has_records_apart(above, "redact")) all.push_back(records_apart_from(above, "redact"));
        for (const fs::path& records : all) recall.learn(records, salt_in(records));
    }
}

Recall recall_for(const fs::path& folder, const Provenance& provenance) {
    Recall recall;
    recall.learn(records_apart_from(folder, "redact"), salt_of_names(folder));
    for (const fs::path& records : provenance.other_records)
        recall.learn(records, salt_in(records));
    learn_from_folders_above(folder, recall);
    return recall;
}

Labelled removed_from(const Document& document, std::span<const Mark> marks,
                      const RedactionRequest& request) {
    Labelled phrases;
    const auto add = [&](const std::string& phrase, const std::string& label) {
        std::vector<std::string> parts{phrase};
        if (means_people(label)) {
            std::ranges::move(parts_of_name(phrase), std::back_inserter(parts));
            std::ranges::move(runs_of_name(phrase), std::back_inserter(parts));
            for (const std::string& handle : handles_for(phrase))
                phrases.emplace('@' + handle, label);
        }
        for (const TextSpan span : phone_numbers_in(phrase))
            parts.push_back(digits_of(span.in(phrase)));
        for (const std::string& part : parts) {
            for (const std::string& form : spellings_of(part)) phrases.emplace(form, label);
        }
    };
    for (const Mark& mark : marks) add(valid_utf8(mark.phrase_in(document)), mark.label);
    for (const std::string& name : request.people) add(valid_utf8(name), "PERSON");
    for (const std::string& term : request.terms) add(valid_utf8(term), "REDACTED");
    if (request.seeks_people()) {
        for (const std::string& speaker : people_speaking(document)) add(speaker, "PERSON");
    }
    std::erase_if(phrases, [](const auto& one) { return one.first.size() < 2; });
    return phrases;
}

/// Returns whether any is new.
bool add_marks(const Recall& recall, const Document& document, std::vector<Mark>& marks) {
    Labelled recalled = recall.phrases_in(document.text());
    for (const Monologue& monologue : interrupted_speech(document))
        recalled.merge(recall.phrases_in(monologue.text));
    Phrases phrases;
    for (const auto& [form, label] : recalled) {
        if (form.starts_with('@')) {
            phrases.add_handle(form.substr(1), label, "");
        } else {
            phrases.add(form, label, Mark::Cause::mention);
        }
    }
    const std::size_t before = marks.size();
    marks = marks_by(std::move(phrases), document, std::move(marks), false);
    return marks.size() > before;
}

void warn_of_unknown_results(const fs::path& folder, const Provenance& provenance,
                             Observer& observer) {
    const bool has_removals =
        is_folder(removals_folder(folder)) || !provenance.other_records.empty();
    const auto is_known = [&](const std::string& job) {
        return has_removals && provenance.jobs.contains(job);
    };
    if (provenance.has_own && !provenance.other_records.empty())
        observer.warning(
            folder.string() +
            " holds results from another folder, in which a number may stand for another person");
    if (std::ranges::all_of(reviewed_jobs_in(folder), is_known)) return;
    observer.warning(
        fmt::format("what went from some results in {} is not known, as when another computer "
                    "wrote them; give all their inputs again, or those names may stay in the "
                    "new results, and people's numbers may repeat",
                    folder.string()));
}

}  // namespace

bool carry_over_removals(const fs::path& folder, std::span<const Document> documents,
                         std::span<std::vector<Mark>> marks, RedactionRequest& request,
                         Observer& observer) {
    const Provenance provenance = provenance_of(folder, "redact");
    warn_of_unknown_results(folder, provenance, observer);
    inherit_removals(folder, documents);
    const Recall recall = recall_for(folder, provenance);
    bool has_added = false;
    for (std::size_t i = 0; i < documents.size(); ++i) {
        if (add_marks(recall, documents[i], marks[i])) has_added = true;
        const std::string name = fs::path(documents[i].source()).stem().string();
        for (const auto& [form, label] : recall.phrases_in(valid_utf8(name)))
            request.other_names.push_back(form);
    }
    return has_added;
}

std::string fingerprint_of_sound(const Document& document, const fs::path& recording) {
    if (recording.empty()) return "";
    return fingerprint_of(fmt::format("{} {}", fingerprint_of_contents(recording),
                                      std::max<std::size_t>(1, document.transcript()->track)));
}

std::vector<Interval> places_silenced_before(const fs::path& folder, const std::string& sound) {
    return recall_for(folder, provenance_of(folder, "redact")).places_in(sound);
}

void remember_removals(const fs::path& folder, const Document& document,
                       std::span<const Mark> marks, const RedactionRequest& request,
                       const std::string& sound) {
    const std::string salt = salt_of_names(folder);
    const fs::path path = removals_file(folder, salt, document);
    Removals removals = is_file(path) ? load_removals(path) : Removals();
    for (const auto& [form, label] : removed_from(document, marks, request))
        removals.labels.emplace(fingerprint_of(salt + form), label);
    // A cue's time would silence its other words for good.
    if (!sound.empty() && document.transcript()->timed_words) {
        for (const Mark& mark : marks) {
            if (const auto time = document.time_of(mark.span))
                removals.places[sound].emplace(time->start, time->end);
        }
    }
    save_removals(path, removals);
}

}  // namespace earful
