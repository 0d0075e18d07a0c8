#include "pipeline/files/hints.h"

#include <algorithm>
#include <utility>

#include "models/decoding/term_tree.h"
#include "support/edit_distance.h"
#include "support/text.h"

namespace earful {

Hints::Hints(const std::vector<std::string>& terms, const SpeechModelSource& model) {
    if (terms.empty()) return;
    tokens_ = model.encode_hints(join(terms, ", ") + ".");
    if (tokens_.empty()) {
        tree_ = std::make_shared<TermTree>(terms);
        return;
    }
    for (const std::string& term : terms) spoken_.push_back(spoken_form(term));
}

void Hints::give_to(DecodeRequest& request, bool with_prompt) const {
    if (with_prompt) request.hints = tokens_;
    request.terms = tree_;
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
