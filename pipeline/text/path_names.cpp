#include "pipeline/text/path_names.h"

#include <set>

#include "pipeline/jobs/folder_records.h"
#include "pipeline/jobs/job_record.h"
#include "pipeline/jobs/stored_record.h"
#include "pipeline/text/known_talks.h"
#include "pipeline/text/stray_names.h"
#include "pipeline/transcript/edited_names.h"
#include "pipeline/transcript/unspaced_names.h"
#include "pipeline/transcript/wording.h"
#include "support/text.h"

namespace earful {
namespace {

constexpr const char* named_records = "named";

/// Starts and lengths, in bytes of a path's `letters`.
using NamePlaces = std::set<std::pair<std::size_t, std::size_t>>;

/// A stem or a source.
struct NamedPath {
    std::string text;
    std::string key;

    std::string letters() const { return bare_form(valid_utf8(text)); }
};

NamedPath source_path_of(const Transcript& transcript) {
    // A relative path may stand for many recordings.
    return {transcript.source,
            fmt::format("{} {:.1f}", transcript.source, to_seconds(transcript.duration))};
}

std::filesystem::path record_of(const NamedPath& path, const std::filesystem::path& records) {
    return JobRecord::note_of(path.key, ".named.json", records);
}

NamePlaces places_noted_in(const std::filesystem::path& record) {
    NamePlaces places;
    read_record(record, "the names in a file's name are not known; delete it",
                [&](const nlohmann::json& stored) { stored.at("places").get_to(places); });
    return places;
}

void note_names_in(const NamedPath& path, const std::vector<std::string>& names) {
    const std::string letters = path.letters();
    NamePlaces places;
    for (const std::string& name : names) {
        const std::string form = bare_form(name);
        if (const auto start = letters.find(form);
            start != std::string::npos && is_named_for(path.text, {name}))
            places.emplace(start, form.size());
    }
    const auto records = places.empty() ? std::nullopt : records_for_all(named_records);
    if (!records) return;
    places.merge(places_noted_in(record_of(path, *records)));
    write_record(record_of(path, *records), {{"places", places}});
}

std::set<std::string> names_noted_in_paths_of(const Transcript& transcript,
                                              const std::string& stem) {
    std::set<std::string> names;
    const auto records =
        has_records_for_all(named_records) ? records_for_all(named_records) : std::nullopt;
    if (!records) return names;
    // A stem may be that of many recordings, so it counts only where the source cannot speak for
    // it.
    std::vector paths{source_path_of(transcript)};
    if (transcript.source.find(stem) == std::string::npos) paths.push_back({stem, stem});
    for (const NamedPath& path : paths) {
        const std::string letters = path.letters();
        for (const auto& [start, length] : places_noted_in(record_of(path, *records))) {
            if (start < letters.size()) names.insert(letters.substr(start, length));
        }
    }
    return names;
}

}  // namespace

void note_names_in_paths(const Transcript& transcript, const std::string& stem) {
    std::vector<std::string> names = names_taken_out(text_and_speakers(transcript), "");
    add_names(transcript.edited_out, names);
    note_names_in({stem, stem}, names);
    note_names_in(source_path_of(transcript), names);
    remember_names_of(transcript);
}

void recall_names_in_paths(Transcript& transcript, const std::string& stem) {
    std::set<std::string> names = names_noted_in_paths_of(transcript, stem);
    const std::string paths = stem + ' ' + transcript.source;
    KnownNames known = known_names_in(paths, transcript);
    add_names(std::move(known.twins), transcript.left_as_twins);
    for (std::string& name : known.all) {
        if (is_named_for(paths, {name})) names.insert(std::move(name));
    }
    if (names.empty()) return;
    const std::string text = text_and_speakers(transcript);
    for (const PlainWord& word : plain_words(text)) names.erase(word.form);
    for_each_unspaced_name(text, [&](TextSpan span) { names.erase(bare_form(span.in(text))); });
    std::ranges::copy(names, std::back_inserter(transcript.edited_out));
}

}  // namespace earful
