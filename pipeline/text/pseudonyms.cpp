#include "pipeline/text/pseudonyms.h"

#include <algorithm>
#include <thread>

#include "pipeline/jobs/folder_records.h"
#include "pipeline/jobs/stored_record.h"
#include "pipeline/text/names.h"
#include "pipeline/text/share_folder.h"
#include "pipeline/transcript/wording.h"
#include "support/error.h"
#include "support/fingerprint.h"
#include "support/pattern.h"
#include "support/text.h"

namespace earful {
namespace {

constexpr const char* people_name = "people.json";
constexpr const char* people_lost = "people's numbers are not known; redact into an empty folder";

std::filesystem::path people_file(const std::filesystem::path& folder) {
    return records_apart_from(folder, "redact") / people_name;
}

std::filesystem::path prepared_people_file(const std::filesystem::path& folder) {
    create_folder(people_file(folder).parent_path());
    return people_file(folder);
}

std::span<const Transcript::Segment> segments_of(const Document& document) {
    if (document.transcript() == nullptr) return {};
    return document.transcript()->segments;
}

/// Where named speakers get their people's numbers, no person may have another speaker's.
std::size_t highest_speaker_beside_names(const Document& document) {
    std::size_t highest = 0;
    if (document.named_speakers().empty()) return highest;
    for (const Transcript::Segment& segment : segments_of(document)) {
        if (const std::string& name = segment.speaker; is_numbered_speaker(name))
            highest = std::max<std::size_t>(highest, std::stoul(name.substr(name.find(' '))));
    }
    return highest;
}

/// An input may have been redacted before.
std::size_t highest_number_in(std::span<const Document> documents) {
    static const Pattern number(R"((?<=\[PERSON )\d{1,6}(?=\]))");
    std::size_t highest = 0;
    for (const Document& document : documents) {
        highest = std::max(highest, highest_speaker_beside_names(document));
        for (const TextSpan span : number.find_all(document.text()))
            highest =
                std::max<std::size_t>(highest, std::stoul(std::string(span.in(document.text()))));
    }
    return highest;
}

}  // namespace

std::string salt_in(const std::filesystem::path& records) {
    // As bytes, since a path need not be UTF-8.
    std::vector<unsigned char> bytes;
    read_record(records / people_name, people_lost,
                [&](const nlohmann::json& stored) { bytes = stored.value("salt", bytes); });
    return {bytes.begin(), bytes.end()};
}

std::string salt_of_names(const std::filesystem::path& folder) {
    const std::string kept = salt_in(people_file(folder).parent_path());
    return kept.empty() ? (real_path(folder) / "").string() : kept;
}

Pseudonyms::Pseudonyms(const std::filesystem::path& folder, Observer& observer,
                       const Cancellation& cancellation)
    : path_(prepared_people_file(folder)), lock_(path_.string() + ".lock", File::Mode::update) {
    for (bool has_waited = false; !lock_.try_lock(); has_waited = true) {
        if (!has_waited)
            observer.notice("waiting for another program, which is redacting into " +
                            folder.string());
        std::this_thread::sleep_for(std::chrono::milliseconds(200));
        cancellation.throw_if_requested();
    }
    // The folder has been emptied, or holds only what was written somewhere else.
    if (const Provenance found = provenance_of(folder, "redact");
        !found.has_own && (!found.other_records.empty() || reviewed_jobs_in(folder).empty())) {
        retire_records(folder, "redact");
        follow_moved_results(folder, "redact", folder);
    }
    salt_ = salt_of_names(folder);
    load();
}

void Pseudonyms::load() {
    read_record(path_, people_lost, [&](const nlohmann::json& stored) {
        for (const auto& one : stored.at("people"))
            people_.push_back({one.at("parts"), one.at("number"), one.value("joined", Parts())});
    });
}

void Pseudonyms::save() const {
    nlohmann::ordered_json people = nlohmann::ordered_json::array();
    for (const Person& one : people_) {
        if (one.number > 0)
            people.push_back(
                {{"number", one.number}, {"parts", one.parts}, {"joined", one.joined}});
    }
    write_record(path_, {{"salt", std::vector<unsigned char>(salt_.begin(), salt_.end())},
                         {"people", people}});
}

Pseudonyms::Parts Pseudonyms::parts_in(std::string_view name) const {
    static const Pattern no_part(R"([\p{Cf}\p{No}])");  // Soft hyphens, and footnotes' marks.
    const std::string valid = no_part.replaced(valid_utf8(name), [](auto) { return ""; });
    const std::vector<std::string> telling = parts_of_name(valid);
    Parts parts;
    for (const PlainWord& word : plain_words(valid)) {
        if (std::ranges::count(telling, word.form) > 0)
            parts.insert(fingerprint_of(salt_ + word.form));
    }
    // A speaker such as "Host" has no name, but is the same in each talk.
    if (parts.empty()) parts.insert(fingerprint_of(salt_ + bare_form(valid)));
    return parts;
}

Pseudonyms::Parts Pseudonyms::joined_forms_of(std::string_view name) const {
    const std::string valid = valid_utf8(name);
    Parts forms;
    for (const std::string& run : runs_of_name(valid))
        forms.insert(fingerprint_of(salt_ + bare_form(run)));
    for (const std::string& handle : handles_for(valid))
        forms.insert(fingerprint_of(salt_ + handle));
    return forms;
}

std::vector<std::size_t> Pseudonyms::meet(const Parts& name, std::size_t document) {
    std::vector<std::size_t> meant;
    for (std::size_t i = 0; i < people_.size(); ++i) {
        if (std::ranges::includes(people_[i].parts, name) ||
            std::ranges::includes(people_[i].joined, name))
            meant.push_back(i);
    }
    const auto is_stranger = [&](std::size_t i) {
        return !people_[i].documents.contains(document);
    };
    if (!std::ranges::all_of(meant, is_stranger)) std::erase_if(meant, is_stranger);
    const auto is_other = [&](std::size_t i) { return people_[i].parts != name; };
    if (!std::ranges::all_of(meant, is_other)) std::erase_if(meant, is_other);
    if (meant.empty()) {
        // An earlier run may have known only a part of this name.
        const auto known = std::ranges::find_if(
            people_, [&](const Person& one) { return std::ranges::includes(name, one.parts); });
        meant.push_back(static_cast<std::size_t>(known - people_.begin()));
        (known == people_.end() ? people_.emplace_back() : *known).parts = name;
    }
    if (meant.size() == 1) people_[meant.front()].documents.insert(document);
    return meant;
}

std::vector<SpeakerNumbers> Pseudonyms::assign(std::span<const Document> documents,
                                               std::span<std::vector<Mark>> marks,
                                               std::span<const std::string> listed) {
    struct Naming {
        std::string name;
        std::size_t document = 0;
        std::size_t* number = nullptr;
        Parts parts{};
        std::vector<std::size_t> meant{};
    };
    std::vector<SpeakerNumbers> speakers(documents.size());
    std::vector<Naming> namings;
    for (std::size_t i = 0; i < documents.size(); ++i) {
        for (const Transcript::Segment& segment : segments_of(documents[i])) {
            if (is_named_speaker(segment.speaker) && !speakers[i].contains(segment.speaker))
                namings.push_back({segment.speaker, i, &speakers[i][segment.speaker]});
        }
        for (Mark& mark : marks[i]) {
            if (means_people(mark.label))
                namings.push_back({std::string(mark.phrase_in(documents[i])), i, &mark.person});
        }
    }
    for (const std::string& name : listed) namings.push_back({name, documents.size()});
    // Whole names say who there is, and numbers follow the order of appearing.
    std::vector<Naming*> longest_first;
    longest_first.reserve(namings.size());
    for (Naming& naming : namings) {
        naming.parts = parts_in(naming.name);
        longest_first.push_back(&naming);
    }
    std::ranges::stable_sort(longest_first, std::greater(),
                             [](const Naming* one) { return one->parts.size(); });
    for (Naming* naming : longest_first) {
        naming->meant = meet(naming->parts, naming->document);
        if (naming->meant.size() == 1)
            people_[naming->meant.front()].joined.merge(joined_forms_of(naming->name));
    }
    std::size_t last = highest_number_in(documents);
    for (const Person& person : people_) last = std::max(last, person.number);
    for (const Naming& naming : namings) {
        if (naming.meant.size() != 1 || naming.number == nullptr) continue;
        Person& person = people_[naming.meant.front()];
        if (person.number == 0) person.number = ++last;
        *naming.number = person.number;
    }
    save();
    return speakers;
}

}  // namespace earful
