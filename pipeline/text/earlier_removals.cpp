#include "pipeline/text/earlier_removals.h"

#include <nlohmann/json.hpp>

#include <map>
#include <set>
#include <unordered_map>

#include "pipeline/jobs/job_record.h"
#include "pipeline/text/names.h"
#include "pipeline/text/phrases.h"
#include "pipeline/text/share_folder.h"
#include "support/error.h"
#include "support/fingerprint.h"
#include "support/platform/file.h"
#include "support/text.h"

namespace earful {
namespace fs = std::filesystem;
namespace {

constexpr int removals_version = 1;
constexpr std::uint64_t largest_removals_file = 256U << 20U;

/// The label of each phrase, by its bare form or the fingerprint of that.
using Labelled = std::map<std::string, std::string>;

std::string salt_for(const fs::path& folder) {
    return (real_path(folder) / "").string();
}

fs::path removals_folder(const fs::path& folder) {
    return records_apart_from(folder, "redact") / "removed";
}

fs::path removals_file(const fs::path& folder, const Document& document) {
    // Each text on standard input is another input.
    const std::string input =
        document.source() == "-" ? document.text() : real_path(document.source()).string();
    return removals_folder(folder) / (fingerprint_of(salt_for(folder) + input) + ".json");
}

Labelled load_removals(const fs::path& path) try {
    const auto stored = nlohmann::json::parse(read_file(path, largest_removals_file));
    if (stored.at("version") != removals_version)
        fail("{} is from a later release; use that one, or another folder", path.string());
    return stored.at("removed").get<Labelled>();
} catch (const nlohmann::json::exception&) {
    fail("{} is damaged, so what was redacted before is not known; redact into an empty folder",
         path.string());
}

/// Fingerprints cannot be read back, so each piece of a text that could be a phrase is tried.
class Recall {
public:
    explicit Recall(std::string salt) : salt_(std::move(salt)) {}

    void learn(const Labelled& removed) { labels_.insert(removed.begin(), removed.end()); }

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
        return found;
    }

private:
    void try_pieces_of(std::string_view word, Labelled& found) const {
        constexpr std::size_t longest_piece = 24;
        word = word.substr(0, longest_term);
        for (std::size_t start = 0; start < word.size(); ++start) {
            for (std::size_t size = 2; size <= std::min(longest_piece, word.size() - start); ++size)
                try_one(std::string(word.substr(start, size)), found);
        }
    }

    void try_one(const std::string& form, Labelled& found) const {
        if (const auto known = labels_.find(fingerprint_of(salt_ + form)); known != labels_.end())
            found.emplace(form, known->second);
    }

    std::string salt_;
    std::unordered_map<std::string, std::string> labels_;
};

Labelled removed_from(const Document& document, std::span<const Mark> marks,
                      const RedactionRequest& request) {
    Labelled phrases;
    const auto add = [&](const std::string& phrase, const std::string& label) {
        phrases.emplace(bare_form(phrase), label);
        if (!means_people(label)) return;
        for (const auto& list : {parts_of_name(phrase), runs_of_name(phrase)}) {
            for (const std::string& part : list) phrases.emplace(bare_form(part), label);
        }
    };
    for (const Mark& mark : marks) add(valid_utf8(mark.phrase_in(document)), mark.label);
    for (const std::string& name : request.people) add(valid_utf8(name), "PERSON");
    for (const std::string& term : request.terms) add(valid_utf8(term), "REDACTED");
    if (std::ranges::any_of(request.entities.labels, means_people)) {
        for (const std::string& speaker : people_speaking(document)) add(speaker, "PERSON");
    }
    std::erase_if(phrases, [](const auto& one) { return one.first.size() < 2; });
    return phrases;
}

void add_marks(const Labelled& recalled, const Document& document, std::vector<Mark>& marks) {
    Phrases phrases;
    for (const auto& [form, label] : recalled) phrases.add(form, label, Mark::Cause::mention);
    phrases.mark(document.text(), marks);
    phrases.mark_escaped(document.text(), marks);
    marks = merged(std::move(marks));
}

}  // namespace

void carry_over_removals(const fs::path& folder, std::span<const Document> documents,
                         std::span<std::vector<Mark>> marks, RedactionRequest& request) {
    std::error_code error;
    if (!holds_results(folder)) fs::remove_all(removals_folder(folder), error);
    // An input that is redacted again loses its earlier results, so it may get words back.
    std::set<fs::path> own;
    for (const Document& document : documents) own.insert(removals_file(folder, document));
    Recall recall(salt_for(folder));
    for (const auto& entry : fs::directory_iterator(removals_folder(folder), error)) {
        const fs::path& path = entry.path();
        if (path.extension() == ".json" && !own.contains(path)) recall.learn(load_removals(path));
    }
    for (std::size_t i = 0; i < documents.size(); ++i) {
        add_marks(recall.phrases_in(documents[i].text()), documents[i], marks[i]);
        const std::string name = fs::path(documents[i].source()).stem().string();
        for (const auto& [form, label] : recall.phrases_in(valid_utf8(name)))
            request.other_names.push_back(form);
    }
}

void remember_removals(const fs::path& folder, const Document& document,
                       std::span<const Mark> marks, const RedactionRequest& request) {
    const std::string salt = salt_for(folder);
    Labelled removed;
    for (const auto& [form, label] : removed_from(document, marks, request))
        removed.emplace(fingerprint_of(salt + form), label);
    create_folder(removals_folder(folder));
    write_file_atomically(
        removals_file(folder, document),
        nlohmann::json{{"version", removals_version}, {"removed", removed}}.dump() + '\n',
        Audience::owner_only());
}

}  // namespace earful
