#include "pipeline/files/hints.h"

#include <algorithm>
#include <set>
#include <utility>

#include "support/edit_distance.h"
#include "support/error.h"
#include "support/text.h"

namespace earful {
namespace {

std::vector<std::string> terms_of(std::string list) {
    for (const std::string_view separator : {"，", "、", ";", "\t", "\r", "\n"}) {
        for (auto at = list.find(separator); at != std::string::npos;
             at = list.find(separator, at)) {
            list.replace(at, separator.size(), std::string(separator.size(), ','));
        }
    }
    std::vector<std::string> terms;
    for (const std::string& field : split(list, ',')) {
        std::string_view term = trim(field);
        if (term.size() > 1 && term.starts_with('"') && term.ends_with('"'))
            term = term.substr(1, term.size() - 2);
        if (!spoken_form(term).empty()) terms.push_back(normalised(term));
    }
    return terms;
}

}  // namespace

Hints::Hints(const std::vector<std::string>& lists, const SpeechModelSource& model) {
    std::vector<std::string> terms;
    std::set<std::string> seen;
    for (const std::string& list : lists) {
        if (valid_utf8(list) != list || list.find('\0') != std::string::npos) {
            fail<UsageError>("the hints are not UTF-8 text; save them as UTF-8");
        }
        for (std::string& term : terms_of(list)) {
            if (!seen.insert(term).second) continue;
            spoken_.push_back(spoken_form(term));
            terms.push_back(std::move(term));
        }
    }
    if (!terms.empty()) tokens_ = model.encode_hints(join(terms, ", ") + ".");
}

bool Hints::may_be_echoed_in(std::span<const Word> words) const {
    if (spoken_.empty() || words.empty()) return false;
    const std::string said = spoken_form(text_of(words));
    for (std::size_t i = 2; i < spoken_.size(); ++i) {
        if (said.find(spoken_[i - 2] + spoken_[i - 1] + spoken_[i]) != std::string::npos)
            return true;
    }
    const std::string all = join(spoken_, " ");
    return std::ranges::all_of(words, [&](const Word& word) {
        return all.find(spoken_form(word.text)) != std::string::npos;
    });
}

bool sound_alike(std::span<const Word> a, std::span<const Word> b) {
    const std::string from = spoken_form(text_of(a));
    const std::string to = spoken_form(text_of(b));
    EditDistance distance(to);
    distance.append(from);
    return 10 * distance.edits() <= 6 * std::max(from.size(), to.size());
}

}  // namespace earful
