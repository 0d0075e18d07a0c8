#include <fmt/format.h>

#include "pipeline/style/form_rules.h"
#include "pipeline/style/spoken_numbers.h"
#include "support/text.h"

namespace earful::style {
namespace {

constexpr std::string_view plain_months =
    "january february april june july september october november december";
/// These are ordinary words too.
constexpr std::string_view doubtful_months = "march may august";

bool is_month(const Lexemes& text, Index index) {
    return is_among(text[index], plain_months) || is_among(text[index], doubtful_months);
}

bool is_surely_month(const Lexemes& text, Index index) {
    return is_among(text[index], plain_months) ||
           (is_month(text, index) && text.has_capital(index) && !text.starts_sentence(index));
}

/// Whether the word before `first` is one that a year comes after.
bool announces_year(const Lexemes& text, Index first) {
    if (text[first - 1] == ",") return is_numeral(text[first - 2]) || is_month(text, first - 2);
    return is_month(text, first - 1) ||
           is_among(text[first - 1],
                    "in since until till year fiscal calendar early late mid spring summer autumn "
                    "fall winter during circa");
}

/// "Nineteen ninety nine" may be a price, and "fourteen thirty" a time or a score.
bool may_be_no_year(const Lexemes& text, Index first, const Figures& year, bool is_announced) {
    const int century = std::stoi(year.text.substr(0, 2));
    const int rest = std::stoi(year.text.substr(2, 2));
    const std::string_view before = text[first - 1];
    if (is_among(text[year.end], "each apiece per") || text[first - 2] == "hindsight" ||
        (text[year.end] == "a" && is_among(text[year.end + 1], "month week piece")))
        return true;
    if (rest % 15 == 0 && rest < 60 &&
        (before == "at" || (century < 19 && is_among(before, "until till by before after"))))
        return true;
    const bool is_telling =
        century == 20 ? rest < 50 : century == 19 && (rest % 5 != 0 || rest < 10) && rest < 99;
    return !is_telling && !is_announced && text[first - 2] != "year" &&
           !is_among(before, "of from to and or by before after between around through the a");
}

/// Any year that could not be a time or a pair of guesses, if `is_announced` is false.
std::optional<Figures> read_year(const Lexemes& text, Index first, bool is_announced) {
    auto year = read_paired_year(text, first);
    if (year) {
        const int century = std::stoi(year->text.substr(0, 2));
        const int rest = std::stoi(year->text.substr(2, 2));
        // As in "ten thirty", and in "fifteen twenty" for between those.
        const bool is_doubtful = century <= 12 || (century < 20 && rest == century + 1) ||
                                 is_among(year->text, "1520 1820 2030");
        const bool is_clock = century <= 12 && rest < 60;
        if (year->text.ends_with('s')) return year;
        if (is_clock ? text[first - 1] != "year" : is_doubtful && !is_announced)
            return std::nullopt;
        if (may_be_no_year(text, first, *year, is_announced)) return std::nullopt;
    } else if (const auto number = read_quantity(text, first);
               number && !is_figures(text[first]) && text[first] != "a" && !number->is_ordinal &&
               number->figures.size() == 5 && number->scale <= 1000) {
        // "2000" suits a year and a count alike, so it takes its comma only where it plainly
        // counts.
        const bool is_count = text[number->end].ends_with('s') ||
                              is_among(text[first - 1], "about over than nearly almost some");
        const bool is_recent = number->value >= (is_count ? 2001 : 2000) && number->value < 2040;
        const bool is_possible = is_announced && number->value > 1000 && number->value < 2100;
        if (!is_recent && !is_possible) return std::nullopt;
        year = {std::to_string(static_cast<int>(number->value)), number->end};
    }
    return year && !is_measure(text, year->end) && ends_number(text, year->end) ? year
                                                                                : std::nullopt;
}

/// "March twenty second", with any year that follows at once.
std::optional<Form> month_and_day(const Lexemes& text, Index month) {
    const bool has_article = text[month + 1] == "the";
    const Index first = month + (has_article ? 2 : 1);
    auto day = read_below_hundred(text, first);
    if (!day || day->value == 0 || day->value > 31) return std::nullopt;
    const auto year = read_year(text, day->end, true);
    if (!year && !day->is_ordinal && !ends_number(text, day->end)) return std::nullopt;
    const bool is_plain = year || (day->is_ordinal && day->value >= 10 && !has_article);
    // "In June two people left", and "in June the first guests came".
    const bool is_other_use = text[month - 1] == "in" || is_measure(text, day->end) ||
                              is_among(text[day->end], "quarter half") ||
                              (text[day->end] == "of" && is_month(text, day->end + 1));
    if (!is_plain && (!is_surely_month(text, month) || is_other_use)) return std::nullopt;
    if (has_article && !day->is_ordinal) return std::nullopt;
    Form form{day->end,
              {{month, month + 1, capitalised(text.as_written(month))},
               {first, day->end,
                has_article ? ordinal_figures(day->value) : std::to_string(day->value)}}};
    if (!year) return form;
    form.changes.back().text += ',';
    form.changes.push_back({day->end, year->end, year->text});
    form.end = year->end;
    return form;
}

/// "the third of May", or "three May twenty twenty".
std::optional<Form> day_and_month(const Lexemes& text, Index first) {
    const auto day = read_below_hundred(text, first);
    if (!day || day->value == 0 || day->value > 31) return std::nullopt;
    const Index month = day->end + (day->is_ordinal && text[day->end] == "of" ? 1 : 0);
    if (!is_month(text, month)) return std::nullopt;
    const bool has_year = read_year(text, month + 1, true).has_value();
    const bool has_of = month > day->end;
    if (!has_year && !has_of) return std::nullopt;
    return Form{month + 1,
                {{first, day->end,
                  day->is_ordinal ? ordinal_figures(day->value) : std::to_string(day->value)},
                 {month, month + 1, capitalised(text.as_written(month))}}};
}

/// "At three fifty" may well be a price or an oven's heat, and "by ten fifteen" a guess.
bool is_round_time(const Lexemes& text, Index first, Index end) {
    const auto is_half_hour = [&](Index hour) {
        return is_numeral(text[hour]) && text[hour + 1] == "thirty" && ends_number(text, hour + 2);
    };
    if (is_half_hour(first) &&
        ((text[first - 1] == "from" && text[end] == "to" && is_half_hour(end + 1)) ||
         (text[first - 4] == "from" && text[first - 1] == "to" && is_half_hour(first - 3))))
        return true;
    const bool may_be_guess = text[first + 1] == "fifteen" &&
                              is_among(text[first], "ten eleven twelve") && text[first - 1] != "at";
    return read_two_digits(text, first + 1)->value % 15 == 0 && !may_be_guess &&
           is_among(text[first - 1], "at until till by before after") &&
           !is_among(text[first - 2],
                     "sold sell sells selling bought buy priced trading trades traded valued weigh "
                     "weighed "
                     "rate up down rose fell increased decreased oven bake");
}

bool names_time_of_day(const Lexemes& text, Index at) {
    constexpr std::string_view parts = "morning afternoon evening night";
    constexpr std::string_view days = "monday tuesday wednesday thursday friday saturday sunday";
    if (text[at] == "in") return text[at + 1] == "the" && is_among(text[at + 2], parts);
    if (is_among(text[at], "this that at tomorrow yesterday") && is_among(text[at + 1], parts))
        return true;
    if (is_among(text[at], "eastern central pacific"))
        return is_among(text[at + 1], "time standard daylight . , ?");
    return is_among(text[at], "tonight gmt utc sharp") ||
           (text[at] == "on" && is_among(text[at + 1], days));
}

}  // namespace

std::optional<Form> date_form(const Lexemes& text, Index first) {
    return is_month(text, first) ? month_and_day(text, first) : day_and_month(text, first);
}

std::optional<Form> time_form(const Lexemes& text, Index first) {
    const auto hour = read_below_hundred(text, first);
    if (!hour || hour->is_ordinal || hour->value == 0 || hour->value > 12) return std::nullopt;
    const auto minutes = read_two_digits(text, hour->end);
    if (minutes && minutes->value > 59) return std::nullopt;
    const Index end = minutes ? minutes->end : hour->end;
    Form form{end,
              {{first, end,
                minutes ? fmt::format("{}:{:02}", hour->value, minutes->value)
                        : std::to_string(hour->value)}}};
    if (is_among(text[end], "a p") && text[end + 1] == "m") {
        form.end += 2;
        form.changes.push_back(
            {end, end + 2, fmt::format("{}.m{}", text[end], text[end + 2] == "." ? "" : ".")});
        return form;
    }
    const bool is_verb =
        text.as_written(end) == "am" && text[first - 1] == "for" && text[first] == "one";
    if (is_among(text[end], "am pm a.m p.m o'clock o’clock") && !is_verb) return form;
    if (!minutes || !ends_number(text, end) || is_measure(text, end)) return std::nullopt;
    return is_round_time(text, first, end) || names_time_of_day(text, end) ? std::optional(form)
                                                                           : std::nullopt;
}

std::optional<Form> year_form(const Lexemes& text, Index first) {
    const auto year =
        read_year(text, first,
                  announces_year(text, first) ||
                      (text[first] == "twenty" && is_among(text[first - 1], "by of")));
    // "In two thousand three people died".
    if (const auto count =
            !year && text[first - 1] == "in" ? read_quantity(text, first) : std::nullopt;
        count && count->value > 2000 && count->value < 2040 && text[count->end] == "people")
        return Form{count->end};
    if (!year || is_among(text[year->end], "vision hindsight")) return std::nullopt;
    return Form{year->end, {{first, year->end, year->text}}};
}

}  // namespace earful::style
