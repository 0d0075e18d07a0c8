#include "pipeline/style/written_forms.h"

#include <algorithm>

#include "pipeline/style/form_rules.h"
#include "pipeline/style/spoken_numbers.h"
#include "pipeline/transcript/wording.h"

namespace earful::style {
namespace {

constexpr std::string_view hesitations = "uh um er erm";

std::optional<Form> title_form(const Lexemes& text, Index first) {
    const std::string_view title = text[first];
    if (!is_among(title, "mister missus doctor")) return std::nullopt;
    // "The doctor Monday" and "Doctor Who" name nobody.
    const std::string name(text[first + 1].substr(0, text[first + 1].find('\'')));
    if (!text.has_capital(first + 1) || is_common_word(name) || name.ends_with("day") ||
        (title != "mister" && is_among(text[first - 1], "the a my your his our their family")))
        return std::nullopt;
    const char* written = title == "doctor" ? "Dr." : "Mrs.";
    return Form{first + 1, {{first, first + 1, title == "mister" ? "Mr." : written}}};
}

std::optional<Form> fixed_form(const Lexemes& text, Index first) {
    if (text[first] == "twenty" && text[first + 1] == "four" && text[first + 2] == "seven" &&
        ends_number(text, first + 3))
        return Form{first + 3, {{first, first + 3, "24/7"}}};
    if (text[first] == "covid" && text[first + 1] == "nineteen")
        return Form{first + 2, {{first, first + 2, "COVID-19"}}};
    if (text[first] != "q" || !is_among(text[first + 1], "one two three four")) return std::nullopt;
    return Form{first + 2,
                {{first, first + 2, 'Q' + read_digits(text, first + 1).text.substr(0, 1)}}};
}

/// A phone number or a code, but not someone who counts or stutters.
std::optional<Form> digits_form(const Lexemes& text, Index first) {
    const auto [digits, end] = read_digits(text, first);
    if (digits.size() < 3 || !ends_number(text, end) || is_measure(text, end)) return std::nullopt;
    const auto has_group_at = [&](Index comma, Index start) {
        return text[comma] == "," && read_digits(text, start).text.size() >= 2;
    };
    const bool is_count =
        std::string_view("0123456789 9876543210").find(digits) != std::string_view::npos;
    const bool is_stutter =
        digits.size() == 3 && digits.find_first_not_of(digits[0]) == std::string::npos;
    const bool is_group = (is_count || is_stutter) &&
                          (has_group_at(first - 1, first - 3) || has_group_at(end, end + 1));
    if ((is_count || is_stutter) && !is_group) return Form{end};
    // An "oh" at the start of three may be a cry.
    if (digits.size() == 3 && text[first] == "oh") return std::nullopt;
    return Form{end, {{first, end, digits}}};
}

/// Past numbers that no rule could read.
Index end_of_numerals(const Lexemes& text, Index first) {
    Index end = first + 1;
    if (!is_numeral(text[first])) return end;
    for (;; ++end) {
        const bool is_link = is_among(text[end], "oh o point double triple") ||
                             is_among(text[end], hesitations) ||
                             (text[end] == "and" && scale_of(text[end - 1]) > 0);
        if (is_link ? !is_numeral(text[end + 1]) && text[end + 1] != "oh" : ends_number(text, end))
            return end;
    }
}

Form form_at(const Lexemes& text, Index first) {
    // A capital within a sentence makes a name, as in "Ocean's Eleven".
    const bool is_name =
        is_numeral(text[first]) && text.has_capital(first) && !text.starts_sentence(first);
    for (const auto rule :
         {title_form, fixed_form, date_form, time_form, year_form, digits_form, amount_form}) {
        if (is_name && rule == amount_form) break;
        if (auto form = rule(text, first)) return *std::move(form);
    }
    return {end_of_numerals(text, first)};
}

}  // namespace

bool ends_number(const Lexemes& text, Index end) {
    if (is_among(text[end], "first second third fourth") && is_among(text[end + 1], "quarter half"))
        return true;
    if (is_among(text[end], "oh o") || is_among(text[end], hesitations))
        return !is_numeral(text[end + 1]);
    // "Two thousand, three hundred" may be one number or two.
    if (const std::int64_t scale = scale_of(text[end - 1]); scale > 100 && text[end] == ",") {
        const auto rest = read_below_hundred(text, end + 1);
        const std::int64_t next = rest ? scale_of(text[rest->end]) : 0;
        const auto whole = next > 0 ? read_quantity(text, end + 1) : std::nullopt;
        return !whole || whole->scale >= scale || whole->value >= static_cast<double>(scale);
    }
    return !is_numeral(text[end]);
}

bool is_measure(const Lexemes& text, Index index) {
    return is_among(text[index],
                    "seconds minutes hours days weeks months years times people percent dollars "
                    "dollar euros euro pounds cents bucks degrees miles feet yards meters metres "
                    "kilometers kilometres kilos grams milligrams basis") ||
           (text[index] == "per" && text[index + 1] == "cent");
}

Rewritten with_written_forms(const Excerpt& excerpt) {
    WordEditor editor(excerpt.words);
    const Lexemes text(excerpt.words, editor);
    for (Index at = 0; at < text.size();) {
        const std::size_t word = editor.word_at(text.span(at, at + 1).from);
        if (word < excerpt.first) {
            ++at;
            continue;
        }
        Form form = form_at(text, at);
        if (!excerpt.is_whole && text.was_read_past_end())
            return editor.result(excerpt.first, word);
        for (Change& change : form.changes) {
            const TextSpan span = text.span(change.first, change.end);
            if (span.in(editor.text()) != change.text) editor.replace(span, std::move(change.text));
        }
        at = form.end;
    }
    return editor.result(excerpt.first, excerpt.words.size());
}

}  // namespace earful::style
