#include "pipeline/style/spoken_numbers.h"

#include <fmt/format.h>

#include <map>

#include "support/text.h"

namespace earful::style {
namespace {

constexpr std::int64_t million = 1'000'000;

enum class Kind : std::uint8_t { cardinal, ordinal, decade };

struct Numeral {
    std::int64_t value = 0;
    Kind kind = Kind::cardinal;
};

std::optional<Numeral> numeral(std::string_view form) {
    static const auto known = [] {
        std::map<std::string, Numeral, std::less<>> all;
        const auto add = [&](std::string_view names, int value, int step, Kind kind) {
            for (std::string& name : split(names, ' '))
                all[std::move(name)] = {std::exchange(value, value + step), kind};
        };
        add("zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
            "fifteen sixteen seventeen eighteen nineteen",
            0, 1, Kind::cardinal);
        add("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10, Kind::cardinal);
        add("first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth "
            "thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth",
            1, 1, Kind::ordinal);
        add("twentieth thirtieth fortieth fiftieth sixtieth seventieth eightieth ninetieth", 20, 10,
            Kind::ordinal);
        add("twenties thirties forties fifties sixties seventies eighties nineties", 20, 10,
            Kind::decade);
        return all;
    }();
    const auto found = known.find(form);
    return found == known.end() ? std::nullopt : std::optional(found->second);
}

std::optional<char> digit_named(std::string_view form) {
    if (is_among(form, "oh o nought")) return '0';
    const auto one = numeral(form);
    if (!one || one->kind != Kind::cardinal || one->value > 9) return std::nullopt;
    return static_cast<char>('0' + one->value);
}

/// Under a thousand, or as "fifteen hundred" is.
std::optional<WholeNumber> read_group(const Lexemes& text, Index first, bool may_be_article) {
    const bool is_article = may_be_article && text[first] == "a" && scale_of(text[first + 1]) > 0;
    auto head = is_article ? WholeNumber{1, first + 1} : read_below_hundred(text, first);
    if (!head || head->is_ordinal || head->value == 0 || text[head->end] != "hundred") return head;
    const WholeNumber hundreds{head->value * 100, head->end + 1, false, 100};
    auto tail = read_below_hundred(text, hundreds.end + (text[hundreds.end] == "and" ? 1 : 0));
    // "Two hundred and three hundred" is two numbers.
    if (!tail || tail->value == 0 || text[tail->end] == "hundred") return hundreds;
    tail->value += hundreds.value;
    return tail;
}

std::optional<WholeNumber> read_whole(const Lexemes& text, Index first) {
    std::optional<WholeNumber> total;
    for (Index next = first;;) {
        const auto group = read_group(text, next, !total);
        if (!group) return total;
        const std::int64_t scale = group->is_ordinal ? 0 : scale_of(text[group->end]);
        const std::int64_t value = group->value * std::max<std::int64_t>(scale, 1);
        if (total && (value >= total->scale || value == 0 || group->is_ordinal)) return total;
        const bool follows_and = total && next > total->end;
        if (follows_and && scale == 0 && (total->scale >= million || text[group->end] == "point"))
            return total;
        const std::int64_t sum = value + (total ? total->value : 0);
        if (scale <= 100) return WholeNumber{sum, group->end, group->is_ordinal, group->scale};
        total = {sum, group->end + 1, false, scale};
        next = total->end + (text[total->end] == "and" ? 1 : 0);
    }
}

std::string with_commas(std::int64_t value) {
    return value < 1000 ? std::to_string(value)
                        : fmt::format("{},{:03}", with_commas(value / 1000), value % 1000);
}

/// The digits after "point".
Figures read_fraction(const Lexemes& text, Index first) {
    const auto pair = read_below_hundred(text, first);
    if (pair && !pair->is_ordinal && pair->value >= 10)
        return {std::to_string(pair->value), pair->end};
    return read_digits(text, first);
}

void add_fraction(const std::string& digits, Index end, Quantity& quantity) {
    quantity.figures += '.' + digits;
    quantity.value += 0.5;  // Only the order of values matters.
    quantity.figures_end = quantity.end = end;
}

/// "Three seventy four million". Without such a unit it may be a price or a time, and "five ten
/// million" is a guess.
std::optional<WholeNumber> read_clipped_hundreds(const Lexemes& text, Index first) {
    const auto head = digit_named(text[first]);
    const auto rest = head && head != '0' ? read_two_digits(text, first + 1) : std::nullopt;
    if (!rest || is_among(std::to_string(rest->value), "10 11 12 15 20")) return std::nullopt;
    const std::string_view next = text[rest->end];
    const bool is_counted =
        (rest->value >= 60 || rest->value % 5 != 0) && next.size() > 4 && next.ends_with('s') &&
        !next.ends_with("'s") &&
        !is_among(next, "minutes seconds cents bucks pounds sounds seems works");
    if (!is_counted && scale_of(next) < million &&
        !is_among(next, "basis dollars euros feet miles degrees megawatts"))
        return std::nullopt;
    return WholeNumber{std::int64_t{100} * (*head - '0') + rest->value, rest->end};
}

/// What stands before "point" in "oh point five", and in "by point five percent".
std::optional<WholeNumber> read_nought(const Lexemes& text, Index first) {
    if (is_among(text[first], "oh nought") && text[first + 1] == "point")
        return WholeNumber{0, first + 1};
    if (text[first] != "point" ||
        !is_among(text[first - 1],
                  "by of to at from up down was is about around only than roughly approximately"))
        return std::nullopt;
    const Figures digits = read_digits(text, first + 1);
    const bool has_unit = scale_of(text[digits.end]) >= million ||
                          is_among(text[digits.end], "percent percentage points seconds");
    return !digits.text.empty() && has_unit ? std::optional(WholeNumber{0, first}) : std::nullopt;
}

std::optional<Quantity> read_figures(const Lexemes& text, Index first) {
    if (is_figures(text[first])) {
        std::string plain(text[first]);
        std::erase(plain, ',');
        return Quantity{std::string(text[first]), std::strtod(plain.c_str(), nullptr), first + 1,
                        first + 1};
    }
    auto whole = read_nought(text, first);
    if (!whole) whole = read_clipped_hundreds(text, first);
    if (!whole) whole = read_whole(text, first);
    if (!whole) return std::nullopt;
    const bool keeps_scale = whole->scale >= million && whole->value / whole->scale < 1000;
    const std::int64_t shown = keeps_scale ? whole->value / whole->scale : whole->value;
    const Index end = whole->end - (keeps_scale ? 1 : 0);
    Quantity quantity{with_commas(shown), static_cast<double>(shown), end, end};
    quantity.scale = keeps_scale ? 1 : whole->scale;
    quantity.is_ordinal = whole->is_ordinal;
    quantity.is_casual = text[first] == "a" && whole->end == first + 2;
    if (whole->is_ordinal || keeps_scale) return quantity;
    if (text[end] == "point") {
        const Figures fraction = read_fraction(text, end + 1);
        quantity.is_decimal = !fraction.text.empty();
        if (quantity.is_decimal) add_fraction(fraction.text, fraction.end, quantity);
    } else if (whole->scale == 1 && text[end] == "and" && text[end + 1] == "a" &&
               text[end + 2] == "half") {
        add_fraction("5", end + 3, quantity);
        quantity.is_casual = true;
    }
    if (quantity.end > end) quantity.scale = 1;
    return quantity;
}

}  // namespace

bool is_figures(std::string_view form) {
    return !form.empty() && form.front() >= '0' && form.front() <= '9' &&
           form.find_first_not_of("0123456789,.") == std::string_view::npos;
}

std::int64_t scale_of(std::string_view form) {
    if (form == "hundred") return 100;
    std::int64_t scale = 1;
    for (const std::string_view name : {"thousand", "million", "billion", "trillion"}) {
        scale *= 1000;
        if (form == name) return scale;
    }
    return 0;
}

bool is_numeral(std::string_view form) {
    if (numeral(form) || is_figures(form)) return true;
    if (form == "seconds") return false;
    if (form.ends_with("'s")) form.remove_suffix(2);
    if (form.ends_with('s')) form.remove_suffix(1);
    if (numeral(form)) return true;
    if (form.ends_with("th")) form.remove_suffix(2);
    return scale_of(form) > 0;
}

std::optional<WholeNumber> read_below_hundred(const Lexemes& text, Index first) {
    const auto head = numeral(text[first]);
    if (!head || head->kind == Kind::decade) return std::nullopt;
    const WholeNumber alone{head->value, first + 1, head->kind == Kind::ordinal};
    if (alone.is_ordinal || alone.value < 20) return alone;
    const auto unit = numeral(text[first + 1]);
    if (!unit || unit->value == 0 || unit->value > 9) return alone;
    const bool is_ordinal = unit->kind == Kind::ordinal;
    if (is_ordinal && is_among(text[first + 2], "quarter half")) return alone;
    return WholeNumber{head->value + unit->value, first + 2, is_ordinal};
}

std::optional<Quantity> read_quantity(const Lexemes& text, Index first) {
    auto quantity = read_figures(text, first);
    if (!quantity || quantity->is_ordinal || quantity->scale > 1) return quantity;
    if (const std::int64_t scale = scale_of(text[quantity->end]); scale >= million) {
        quantity->scale = scale;
        ++quantity->end;
    }
    return quantity;
}

std::optional<WholeNumber> read_two_digits(const Lexemes& text, Index first) {
    if (digit_named(text[first]) == '0') {
        const auto digit = digit_named(text[first + 1]);
        if (!digit || digit == '0') return std::nullopt;
        return WholeNumber{*digit - '0', first + 2};
    }
    const auto number = read_below_hundred(text, first);
    return number && !number->is_ordinal && number->value >= 10 ? number : std::nullopt;
}

std::optional<Figures> read_paired_year(const Lexemes& text, Index first) {
    const auto century = numeral(text[first]);
    if (!century || century->kind != Kind::cardinal || century->value < 10 || century->value > 20)
        return std::nullopt;
    if (text[first + 1] == "hundreds")
        return Figures{fmt::format("{}00s", century->value), first + 2};
    if (const auto decade = numeral(text[first + 1]); decade && decade->kind == Kind::decade)
        return Figures{fmt::format("{}{}s", century->value, decade->value), first + 2};
    const auto rest = read_two_digits(text, first + 1);
    if (!rest) return std::nullopt;
    return Figures{fmt::format("{}{:02}", century->value, rest->value), rest->end};
}

Figures read_digits(const Lexemes& text, Index first) {
    for (Figures digits{"", first};;) {
        const std::string_view form = text[digits.end];
        const std::size_t repeats = (form == "double" ? 1 : 0) + (form == "triple" ? 2 : 0);
        const Index at = digits.end + (repeats > 0 ? 1 : 0);
        const auto digit = digit_named(text[at]);
        if (!digit) return digits;
        digits.text.append(repeats + 1, *digit);
        digits.end = at + 1;
    }
}

std::string ordinal_figures(std::int64_t value) {
    constexpr std::array<std::string_view, 4> endings{"th", "st", "nd", "rd"};
    const auto last = static_cast<std::size_t>(value % 10);
    return fmt::format("{}{}", value, endings.at(value / 10 % 10 == 1 || last > 3 ? 0 : last));
}

}  // namespace earful::style
