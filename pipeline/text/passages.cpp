#include "pipeline/text/passages.h"

#include <libstemmer.h>

#include <cmath>
#include <map>
#include <memory>
#include <unordered_map>

#include "pipeline/transcript/wording.h"
#include "support/text.h"

namespace earful {
namespace {

// In words.
constexpr std::size_t whole_document = 280;
constexpr std::size_t passage_length = 100;
constexpr std::size_t passage_step = 50;
constexpr std::size_t sentence_slack = 15;
constexpr std::size_t reading_budget = 1000;

constexpr std::size_t widest_context = 200;  ///< In bytes.

// BM25's usual constants.
constexpr float saturation = 1.2F;
constexpr float length_weight = 0.75F;

/// The question's stems, numbered.
class Terms {
public:
    explicit Terms(std::string_view question) {
        for (const PlainWord& word : plain_words(question)) {
            if (!is_common_word(word.form)) numbers_.emplace(stem_of(word.form), numbers_.size());
        }
    }

    std::size_t size() const { return numbers_.size(); }
    std::optional<std::size_t> number_of(const std::string& form) {
        const auto found = numbers_.find(stem_of(form));
        return found != numbers_.end() ? std::optional(found->second) : std::nullopt;
    }

private:
    std::string stem_of(const std::string& form) {
        const auto* stem =
            sb_stemmer_stem(stemmer_.get(), reinterpret_cast<const sb_symbol*>(form.data()),
                            static_cast<int>(form.size()));
        if (stem == nullptr) throw std::bad_alloc();
        return reinterpret_cast<const char*>(stem);
    }

    std::unique_ptr<sb_stemmer, void (*)(sb_stemmer*)> stemmer_{sb_stemmer_new("english", nullptr),
                                                                sb_stemmer_delete};
    std::unordered_map<std::string, std::size_t> numbers_;
};

struct Candidate {
    Passage passage;
    std::size_t words = 0;
    std::map<std::size_t, float> counts{};  ///< Of the terms that it has.
    float score = 0;
};

void add_candidates(std::size_t document, std::string_view text, Terms& terms,
                    std::vector<Candidate>& candidates) {
    const std::vector<PlainWord> words = plain_words(text);
    std::vector<std::optional<std::size_t>> numbers;
    numbers.reserve(words.size());
    for (const PlainWord& word : words) numbers.push_back(terms.number_of(word.form));
    const auto place_of = [&](std::size_t word) -> std::size_t {
        if (word == 0) return 0;
        return word < words.size() ? words[word].span.from : text.size();
    };
    const auto sentence_near = [&](std::size_t wanted) {
        for (std::size_t word = wanted; word < std::min(words.size(), wanted + sentence_slack);
             ++word) {
            if (ends_sentence(trim(TextSpan{place_of(word - 1), place_of(word)}.in(text))))
                return word;
        }
        return wanted + sentence_slack < words.size() ? wanted : words.size();
    };
    for (std::size_t first = 0, end = 0; end < words.size();
         first = sentence_near(first + passage_step)) {
        end = words.size() <= whole_document ? words.size() : sentence_near(first + passage_length);
        Candidate& candidate = candidates.emplace_back(
            Candidate{{document, {place_of(first), place_of(end)}}, end - first});
        for (std::size_t word = first; word < end; ++word) {
            if (numbers[word]) ++candidate.counts[*numbers[word]];
        }
    }
}

void score(std::vector<Candidate>& candidates, std::size_t terms) {
    std::vector<float> weights(terms);
    for (const Candidate& candidate : candidates) {
        for (const auto& [term, count] : candidate.counts) ++weights[term];
    }
    float whole = 0;
    for (float& weight : weights) {
        weight =
            std::log(1 + (static_cast<float>(candidates.size()) - weight + 0.5F) / (weight + 0.5F));
        whole += weight;
    }
    for (Candidate& candidate : candidates) {
        const float length = 1 - length_weight +
                             length_weight * static_cast<float>(candidate.words) / passage_length;
        for (const auto& [term, count] : candidate.counts) {
            candidate.score +=
                weights[term] * count * (saturation + 1) / (count + saturation * length);
            candidate.passage.coverage += weights[term] / whole;
        }
    }
}

}  // namespace

std::vector<Passage> best_passages(std::span<const Document> documents, std::string_view question) {
    Terms terms(question);
    std::vector<Candidate> candidates;
    for (std::size_t index = 0; index < documents.size(); ++index)
        add_candidates(index, documents[index].text(), terms, candidates);
    score(candidates, terms.size());
    std::ranges::stable_sort(candidates, std::greater(), &Candidate::score);
    std::vector<Passage> best;
    for (std::size_t words = 0; best.size() < candidates.size() && words < reading_budget;) {
        words += candidates[best.size()].words;
        best.push_back(candidates[best.size()].passage);
    }
    return best;
}

TextSpan sentences_around(std::string_view text, TextSpan span) {
    const auto is_break = [&](std::size_t place) {
        return text[place] == ' ' || text[place] == '\n';
    };
    const auto ends_there = [&](std::size_t place) {
        const std::size_t from = place - std::min<std::size_t>(place, 16);
        return ends_sentence(valid_utf8(TextSpan{from, place}.in(text)));
    };
    TextSpan around = span;
    for (std::size_t back = 1; back <= std::min(span.from, widest_context); ++back) {
        const std::size_t place = span.from - back;
        if (place == 0) around.from = 0;
        if (!is_break(place)) continue;
        around.from = place + 1;
        if (ends_there(place)) break;
    }
    for (std::size_t place = span.to; place <= std::min(text.size(), span.to + widest_context);
         ++place) {
        if (place < text.size() && !is_break(place)) continue;
        around.to = place;
        if (ends_there(place)) break;
    }
    return around;
}

}  // namespace earful
