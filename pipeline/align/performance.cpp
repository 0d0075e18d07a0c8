#include "pipeline/align/performance.h"

#include <algorithm>
#include <map>
#include <optional>

#include "pipeline/transcript/wording.h"
#include "support/pattern.h"
#include "support/text.h"

namespace earful {
namespace {

using ScriptWords = std::span<const ScriptWord>;
/// For each written word, the heard one that is the same, if there is one.
using Confirmations = std::vector<std::optional<std::size_t>>;

Confirmations confirmations(std::span<const Spelling> written, std::span<const Spelling> heard) {
    Confirmations all(written.size());
    for (const Pairing& pairing : pair_words(written, heard)) {
        if (written[pairing.from.before].form == heard[pairing.from.after].form)
            all[pairing.from.before] = pairing.from.after;
    }
    return all;
}

std::vector<std::size_t> confirmed_among(const Confirmations& all, std::size_t first,
                                         std::size_t end) {
    std::vector<std::size_t> found;
    for (; first < end; ++first) {
        if (all[first]) found.push_back(*all[first]);
    }
    return found;
}

/// "equa- tion" is one word if that word was heard.
std::vector<ScriptWord> with_whole_words(ScriptWords script, ScriptWords heard) {
    std::map<std::string, bool> has_hyphen;
    for (const ScriptWord& word : heard)
        has_hyphen[bare_form(word.text)] = word.text.find('-') != std::string::npos;
    std::vector<ScriptWord> words;
    for (const ScriptWord& word : script) {
        const auto whole =
            !words.empty() && words.back().text.ends_with('-') && !word.starts_paragraph
                ? has_hyphen.find(bare_form(words.back().text + word.text))
                : has_hyphen.end();
        if (whole == has_hyphen.end()) {
            words.push_back(word);
            continue;
        }
        if (!whole->second) words.back().text.pop_back();
        words.back().text += trim(word.text);
    }
    return words;
}

/// How many words the brackets that start `words` hold. Redactions and figures stand for speech.
std::size_t bracketed_at(ScriptWords words) {
    constexpr std::size_t longest_direction = 40;
    static const Pattern whole(
        R"(^\s*(?:\[[^\[\]]++\]|\([^()\d]++\)|\*\p{Lu}[^*]+\.\*)[^\p{L}\p{N}]*$)");
    if (words.front().text.find_first_of("[(*") == std::string::npos) return 0;
    std::string text;
    for (std::size_t count = 1; count <= std::min(words.size(), longest_direction); ++count) {
        text += words[count - 1].text;
        if (whole.is_in(text)) return redaction_labels_in(text).empty() ? count : 0;
    }
    return 0;
}

/// Whether the words from `first` to `end` are all that the script has for some speech, as "[name]"
/// is once an editor has put it in a name's place.
bool stands_for_speech(std::size_t first, std::size_t end, const Confirmations& confirmed,
                       std::span<const Spelling> heard) {
    const std::optional<std::size_t> last = first > 0 ? confirmed[first - 1] : std::nullopt;
    const std::optional<std::size_t> to = end < confirmed.size() ? confirmed[end] : heard.size();
    if ((first > 0 && !last) || !to) return false;
    // Even a little word counts, since the recogniser may take a name for one.
    return !std::ranges::all_of(heard.first(*to).subspan(last ? *last + 1 : 0), is_filler,
                                &Spelling::form);
}

void take_directions(std::span<const Spelling> heard, Performance& performance) {
    static const Pattern may_be_mask(R"(\[|\((?i:name|redacted|removed|anonym))");
    const std::vector<ScriptWord> script = std::exchange(performance.words, {});
    const Confirmations confirmed = confirmations(spellings_of(script), heard);
    bool passes_paragraph = false;
    for (std::size_t at = 0, reached = 0; at < script.size();) {
        const std::size_t count = bracketed_at(ScriptWords(script).subspan(at));
        if (count == 0 || 2 * confirmed_among(confirmed, at, at + count).size() >= count ||
            (may_be_mask.is_in(script[at].text) &&
             stands_for_speech(at, at + count, confirmed, heard))) {
            performance.words.push_back(script[at]);
            performance.words.back().starts_paragraph |= std::exchange(passes_paragraph, false);
            if (const auto same = confirmed[at++]) reached = *same + 1;
            continue;
        }
        passes_paragraph = passes_paragraph || script[at].starts_paragraph;
        std::string text;
        for (const std::size_t end = at + count; at < end; ++at) text += script[at].text;
        const std::size_t closed = text.find_last_of("])*") + 1;
        if (!performance.words.empty() && !ends_sentence(performance.words.back().text) &&
            !ends_clause(performance.words.back().text))
            performance.words.back().text += text.substr(closed);
        performance.directions.push_back({reached, std::string(trim(text.substr(0, closed)))});
    }
}

/// Finds sentences in the speech that no text has claimed, by their pairs of words.
class Unclaimed {
public:
    Unclaimed(std::span<const Spelling> heard, const Confirmations& confirmed) {
        std::vector<bool> is_claimed(heard.size());
        for (const std::size_t at : confirmed_among(confirmed, 0, confirmed.size()))
            is_claimed[at] = true;
        for (std::size_t at = 0; at + 1 < heard.size(); ++at) {
            if (!is_claimed[at] || !is_claimed[at + 1])
                places_[{heard[at].form, heard[at + 1].form}].push_back(at);
        }
    }

    /// The middle of the stretch that has at least half of the sentence's pairs.
    std::optional<std::size_t> find(std::span<const Spelling> sentence) const {
        constexpr std::size_t commonest_pair = 20;
        std::vector<std::size_t> hits;
        for (std::size_t at = 0; at + 1 < sentence.size(); ++at) {
            const auto found = places_.find({sentence[at].form, sentence[at + 1].form});
            if (found != places_.end() && found->second.size() <= commonest_pair)
                hits.insert(hits.end(), found->second.begin(), found->second.end());
        }
        std::ranges::sort(hits);
        hits.erase(std::ranges::unique(hits).begin(), hits.end());
        std::optional<std::size_t> middle;
        std::size_t most = std::max<std::size_t>(2, sentence.size() / 2) - 1;
        for (std::size_t first = 0, last = 0; last < hits.size(); ++last) {
            while (hits[last] - hits[first] > sentence.size() * 3 / 2) ++first;
            if (last - first < most) continue;
            most = last - first + 1;
            middle = hits[(first + last) / 2];
        }
        return middle;
    }

private:
    std::map<std::pair<std::string, std::string>, std::vector<std::size_t>> places_;
};

void undo_moves(std::span<const Spelling> heard, Performance& performance) {
    const std::vector<ScriptWord> script = std::exchange(performance.words, {});
    const std::vector<Spelling> written = spellings_of(script);
    const Confirmations confirmed = confirmations(written, heard);
    const Unclaimed unclaimed(heard, confirmed);
    std::multimap<std::size_t, ScriptWords> by_place;
    for (std::size_t first = 0, end = 0, reached = 0; first < script.size(); first = end) {
        for (++end; end < script.size() && !written[end].starts_sentence;) ++end;
        const auto own = confirmed_among(confirmed, first, end);
        const bool is_in_place = 2 * own.size() >= end - first;
        if (is_in_place) reached = own[own.size() / 2];
        const auto elsewhere = is_in_place
                                   ? std::nullopt
                                   : unclaimed.find(std::span(written).first(end).subspan(first));
        by_place.emplace(elsewhere.value_or(reached),
                         ScriptWords(script).first(end).subspan(first));
    }
    for (const ScriptWord* latest = script.data(); const auto& [place, sentence] : by_place) {
        performance.moves += sentence.data() < latest ? 1 : 0;
        latest = sentence.data();
        performance.words.insert(performance.words.end(), sentence.begin(), sentence.end());
    }
}

}  // namespace

std::vector<Spelling> spellings_of(std::span<const ScriptWord> words) {
    std::vector<Spelling> forms;
    forms.reserve(words.size());
    for (std::size_t i = 0; i < words.size(); ++i)
        forms.push_back({bare_form(words[i].text),
                         i == 0 || words[i].starts_paragraph || ends_sentence(words[i - 1].text)});
    return forms;
}

Performance as_performed(std::span<const ScriptWord> script, std::span<const ScriptWord> heard) {
    const std::vector<Spelling> forms = spellings_of(heard);
    Performance performance{with_whole_words(script, heard), {}};
    undo_moves(forms, performance);
    take_directions(forms, performance);
    return performance;
}

}  // namespace earful
