#include "pipeline/text/known_talks.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>

#include "pipeline/jobs/folder_records.h"
#include "pipeline/jobs/stored_record.h"
#include "pipeline/transcript/formats/captions.h"
#include "pipeline/transcript/wording.h"
#include "support/error.h"
#include "support/fingerprint.h"
#include "support/pattern.h"
#include "support/text.h"

namespace earful {
namespace {

constexpr const char* talk_records = "talks";
/// With these, a talk is nearly always found after a thousand later ones.
constexpr std::uint64_t places_for_talks = 16'384;
constexpr std::size_t runs_kept = 6;
/// Different talks may share one run, as in a greeting.
constexpr std::ptrdiff_t runs_needed = 2;
constexpr std::size_t words_in_run = 6;

/// The `count` runs with the least fingerprints, which an edited copy mostly shares. They leave out
/// the words that are most often changed: those with capitals, numbers and fillers.
std::vector<std::string> telling_runs_in(std::string_view text, std::span<const PlainWord> words,
                                         std::size_t count) {
    static const Pattern lasting(R"(\A[\p{Ll}\p{Lo}])");
    std::unordered_map<std::string_view, bool> is_lasting;  // By spelling.
    std::map<std::string, std::string> least;
    std::vector<std::string> run;
    for (const auto& [span, form] : words) {
        const auto [known, is_new] = is_lasting.try_emplace(span.in(text), false);
        if (is_new)
            known->second =
                lasting.is_in(known->first) && !is_filler(form) && !is_number_word(form);
        if (!known->second) continue;
        if (run.size() == words_in_run) run.erase(run.begin());
        run.push_back(form);
        if (run.size() < words_in_run) continue;
        const std::string joined = join(run, " ");
        std::string print = fingerprint_of(joined + " run");  // FNV mixes its last bytes poorly.
        if (least.size() == count && print > least.rbegin()->first) continue;
        least.emplace(std::move(print), joined);
        if (least.size() > count) least.erase(std::prev(least.end()));
    }
    std::vector<std::string> runs;
    runs.reserve(least.size());
    for (auto& [fingerprint, one] : least) runs.push_back(std::move(one));
    return runs;
}

/// What one place holds of the talk that has a run.
class Memory {
public:
    Memory(std::string run, const std::filesystem::path& records)
        : run_(std::move(run)),
          path_(records / fmt::format("{}.json", std::stoull(fingerprint_of(run_), nullptr, 16) %
                                                     places_for_talks)) {
        try {
            read_record(path_, "", [&](const nlohmann::json& stored) {
                if (stored.at("run") != fingerprint_of(run_)) return;
                stored.at("words").get_to(words_);
                stored.at("names").get_to(mentions_);
            });
        } catch (const Error&) {
            mentions_.clear();
        }
    }

    bool is_empty() const { return mentions_.empty(); }
    bool has(const std::string& form) const { return mentions_.contains(key_of(form)); }

    /// Nought unless a text of that many `words` is of about the whole talk.
    std::size_t mentions_of(const std::string& form, std::size_t words) const {
        const auto found = mentions_.find(key_of(form));
        return found != mentions_.end() && 4 * words >= 3 * words_ ? found->second : 0;
    }

    void add(const std::map<std::string, std::size_t>& mentions, std::size_t words) {
        const std::size_t known = mentions_.size();
        if (known == 0) words_ = words;
        for (const auto& [form, count] : mentions) mentions_.emplace(key_of(form), count);
        if (mentions_.size() > known)
            write_passing_record(
                path_, {{"run", fingerprint_of(run_)}, {"words", words_}, {"names", mentions_}});
    }

private:
    std::string key_of(const std::string& form) const { return fingerprint_of(form + ' ' + run_); }

    std::string run_;
    std::filesystem::path path_;
    std::size_t words_ = 0;
    std::map<std::string, std::size_t> mentions_;
};

/// It is kept among the names, and is no word's form.
std::string as_speaker(const std::string& form) {
    return "speaker " + form;
}

/// The same for the ordinary word that is spelt like a name.
std::string as_twin(const std::string& form) {
    return "word " + form;
}

/// The forms of the words in its speakers' names, or in the labels of a plain text.
std::set<std::string> speakers_words_in(const Transcript& transcript) {
    std::string names = names_of_speakers_in(transcript);
    if (names.empty() && transcript.segments.size() == 1) {
        for (const std::string& label : speakers_labelled_in(valid_utf8(transcript.text())))
            names += ' ' + label;
    }
    std::set<std::string> forms;
    for (PlainWord& word : plain_words(names)) forms.insert(std::move(word.form));
    return forms;
}

class Talk {
public:
    explicit Talk(const Transcript& transcript)
        : text_(without_redaction_labels(text_and_speakers(transcript))),
          words_(plain_words(text_)) {}

    std::size_t size() const { return words_.size(); }

    /// By form, how often each word is spelt as a name may be, or else how often it is not.
    std::map<std::string, std::size_t> mentions(bool as_names = true) const {
        std::unordered_map<std::string_view, std::size_t> spellings;
        for (const PlainWord& word : words_) ++spellings[word.span.in(text_)];
        std::map<std::string, std::size_t> counts;
        for (const auto& [spelling, count] : spellings) {
            if (may_be_name(spelling) == as_names) counts[bare_form(spelling)] += count;
        }
        return counts;
    }

    /// The forms of `sure_names_in` it.
    std::set<std::string> sure_names() const {
        std::set<std::string> forms;
        for (const std::string_view name : sure_names_in(text_)) forms.insert(bare_form(name));
        return forms;
    }

    std::vector<Memory> memories(std::size_t count) const {
        std::vector<Memory> found;
        const auto records = records_for_all(talk_records);
        if (!records) return found;
        for (std::string& run : telling_runs_in(text_, words_, count))
            found.emplace_back(std::move(run), *records);
        return found;
    }

    /// An edit makes new runs, which may come before those that were kept.
    std::vector<Memory> earlier_memories() const {
        std::vector<Memory> found = memories(3 * runs_kept);
        std::erase_if(found, [](const Memory& one) { return one.is_empty(); });
        return found;
    }

private:
    std::string text_;
    std::vector<PlainWord> words_;
};

}  // namespace

void remember_names_of(const Transcript& transcript) try {
    const Talk talk(transcript);
    std::map<std::string, std::size_t> mentions = talk.mentions();
    std::size_t capitals = 0;
    for (const auto& [form, count] : mentions) capitals += count;
    // Captions may have them on every word.
    if (capitals == 0 || 5 * capitals > 2 * talk.size()) return;
    const std::set<std::string> sure = talk.sure_names();
    mentions.erase("speaker");
    for (auto& [form, count] : mentions) count = sure.contains(form) ? count : 0;
    for (const auto& [form, count] : talk.mentions(false)) {
        if (sure.contains(form)) mentions.emplace(as_twin(form), count);
    }
    for (const std::string& form : speakers_words_in(transcript)) {
        if (mentions.contains(form)) mentions.emplace(as_speaker(form), 0);
    }
    for (Memory& memory : talk.memories(runs_kept)) memory.add(mentions, talk.size());
} catch (const Error&) {
    return;
}

KnownNames known_names_in(const std::string& paths, const Transcript& transcript) {
    constexpr std::size_t longest_name = 40;  // In bytes.
    KnownNames known;
    if (!has_records_for_all(talk_records)) return known;
    const Talk talk(transcript);
    const std::vector<Memory> memories = talk.earlier_memories();
    if (std::ssize(memories) < runs_needed) return known;
    const std::string letters = bare_form(valid_utf8(paths));
    for (std::size_t start = 0; start < letters.size(); ++start) {
        for (std::size_t size = std::min(longest_name, letters.size() - start); size > 1; --size) {
            const std::string form = letters.substr(start, size);
            const auto has_it = [&](const Memory& one) { return one.has(form); };
            if (std::ranges::count_if(memories, has_it) >= runs_needed) known.all.push_back(form);
        }
    }
    if (known.all.empty()) return known;
    const auto names = talk.mentions();
    const auto words = talk.mentions(false);
    // If there are more of the ordinary word, the name has only lost its capital.
    std::ranges::copy_if(known.all, std::back_inserter(known.twins), [&](const std::string& form) {
        return !names.contains(form) && words.contains(form) &&
               std::ranges::any_of(memories, [&](const Memory& one) {
                   return one.mentions_of(as_twin(form), talk.size()) >= words.at(form);
               });
    });
    return known;
}

KnownChanges known_changes_in(const Transcript& transcript) {
    KnownChanges changes;
    if (!has_records_for_all(talk_records)) return changes;
    const Talk talk(transcript);
    const std::vector<Memory> memories = talk.earlier_memories();
    if (std::ssize(memories) < runs_needed) return changes;
    const std::set<std::string> speakers = speakers_words_in(transcript);
    for (const auto& [form, count] : talk.mentions()) {
        const auto had_more = [&](const Memory& one) {
            return one.mentions_of(form, talk.size()) > count;
        };
        const auto spoke = [&](const Memory& one) { return one.has(as_speaker(form)); };
        if (std::ranges::count_if(memories, had_more) >= runs_needed)
            changes.rarer.push_back(capitalised(form));
        if (!speakers.empty() && !speakers.contains(form) &&
            std::ranges::count_if(memories, spoke) >= runs_needed)
            changes.former_speakers.push_back(capitalised(form));
    }
    return changes;
}

}  // namespace earful
