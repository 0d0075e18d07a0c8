#include <fmt/format.h>

#include "pipeline/style/form_rules.h"
#include "pipeline/style/spoken_numbers.h"
#include "support/text.h"

namespace earful::style {
namespace {

/// Small numbers take figures before these units, and after those labels.
constexpr std::string_view exact_units =
    "cents cent pence degrees basis percentage milligrams milligram grams kilograms kilos "
    "millimeters millimetres centimeters centimetres kilometers kilometres milliliters millilitres "
    "megabytes gigabytes terabytes";
constexpr std::string_view labels = "page slide chapter figure version item room article";

/// Pounds may be a weight, so they stay a word unless a code comes first.
std::string_view currency_before(std::string_view form) {
    if (is_among(form, "usd $")) return "$";
    if (is_among(form, "eur €")) return "€";
    return is_among(form, "gbp £") ? "£" : "";
}

std::string_view currency_after(std::string_view form) {
    if (is_among(form, "dollar dollars")) return "$";
    return is_among(form, "euro euros") ? "€" : "";
}

/// A quantity with what is said of its unit.
struct Amount {
    Index first = 0;  ///< Of any currency's code.
    Quantity quantity;
    std::string_view currency{};
    std::string cents{};  ///< With their point.
    bool is_percent = false;
    Index end = 0;

    bool has_sign() const { return is_percent || !currency.empty(); }
};

/// "And twenty cents". False if a number follows that may be cents or may not.
bool read_cents(const Lexemes& text, Amount& amount) {
    const Index first = amount.end + (text[amount.end] == "and" ? 1 : 0);
    const auto cents = read_below_hundred(text, first);
    if (!cents || cents->is_ordinal) return true;
    const bool is_whole = amount.quantity.end == amount.quantity.figures_end &&
                          amount.quantity.figures.find('.') == std::string::npos;
    if (!is_whole || !is_among(text[cents->end], "cent cents"))
        return first > amount.end || !is_whole;
    amount.cents = fmt::format(".{:02}", cents->value);
    amount.end = cents->end + 1;
    return true;
}

/// "Twenty one-hour sessions", "twenty five dollar bills" and "version two point one point three".
bool may_be_two_numbers(const Lexemes& text, Index start, const Quantity& quantity) {
    const Index end = quantity.end;
    if (quantity.is_decimal) return text[end] == "point" && is_numeral(text[end + 1]);
    if (end - start < 2 || text.follows_hyphen(end - 1) || scale_of(text[end - 1]) > 0)
        return false;
    return text.follows_hyphen(end) ||
           (!currency_after(text[end]).empty() && is_among(text[end + 1], "bills notes coins"));
}

/// "A dollar and five cents". "A dollar" alone stays in words.
std::optional<Amount> read_one_with_cents(const Lexemes& text, Index first) {
    const Quantity unit{"1", 1, first + 1, first + 1};
    Amount one{first, unit, currency_after(text[first + 1]), "", false, first + 2};
    return read_cents(text, one) && !one.cents.empty() ? std::optional(one) : std::nullopt;
}

/// Nothing unless it has one reading.
std::optional<Amount> read_amount(const Lexemes& text, Index first) {
    if (text[first] == "a" && !currency_after(text[first + 1]).empty())
        return read_one_with_cents(text, first);
    const std::string_view code = currency_before(text[first]);
    const Index start = first + (code.empty() ? 0 : 1);
    const auto quantity = read_quantity(text, start);
    if (!quantity) return std::nullopt;
    const Index end = quantity->end;
    Amount amount{first, *quantity, code, "", false, end};
    if (quantity->is_ordinal) return code.empty() ? std::optional(amount) : std::nullopt;
    if (may_be_two_numbers(text, start, *quantity) || !ends_number(text, end)) return std::nullopt;
    const std::string_view named =
        code == "£" && is_among(text[end], "pound pounds") ? code : currency_after(text[end]);
    if (!named.empty()) {
        if (!code.empty() && named != code) return std::nullopt;
        amount.currency = named;
        ++amount.end;
        if (!read_cents(text, amount) || scale_of(text[amount.end]) > 0) return std::nullopt;
    } else if (code.empty() &&
               (text[end] == "percent" || (text[end] == "per" && text[end + 1] == "cent"))) {
        amount.is_percent = quantity->end == quantity->figures_end;
        if (amount.is_percent) amount.end += 1 + static_cast<Index>(text[end] == "per");
    }
    return amount;
}

/// In "a hundred dollar bill", the "a" is also the noun's.
bool keeps_article(const Lexemes& text, const Amount& amount) {
    if (text[amount.first] != "a") return false;
    if (amount.is_percent)
        return is_among(
            text[amount.end],
            "chance increase rise gain return success guarantee refund stake share tariff");
    return is_among(text[amount.end - 1], "dollar euro") && !spoken_form(text[amount.end]).empty();
}

void write(const Lexemes& text, const Amount& amount, Form& form) {
    const Quantity& quantity = amount.quantity;
    const std::string article =
        keeps_article(text, amount) ? fmt::format("{} ", text.as_written(amount.first)) : "";
    const std::string figures =
        fmt::format("{}{}{}{}{}", article, amount.currency, quantity.figures, amount.cents,
                    amount.is_percent ? "%" : "");
    if (quantity.figures_end == quantity.end)
        return form.changes.push_back({amount.first, amount.end, figures});
    form.changes.push_back({amount.first, quantity.figures_end, figures});
    form.changes.push_back(
        {quantity.figures_end, amount.end, std::string(text[quantity.figures_end])});
}

bool wants_figures(const Lexemes& text, const Amount& amount) {
    const Quantity& quantity = amount.quantity;
    const std::string_view before = text[amount.first - 1];
    // "Half a million dollars", and "a dollar fifty".
    const bool is_share =
        before == "half" ||
        (before == "of" && (is_numeral(text[amount.first - 2]) ||
                            is_among(text[amount.first - 2], "half quarter quarters")));
    if (text[amount.first] == "a" && is_share && quantity.is_casual) return false;
    if (is_among(before, "dollar dollars euro euros pound") && !amount.has_sign() &&
        quantity.value < 100 && !is_measure(text, amount.end))
        return false;
    // "At this point five percent" has no fraction, and "a point five percent rise" has.
    if (before == "point" && !is_among(text[amount.first - 2], "this that some which"))
        return false;
    if (quantity.is_decimal && before == "at" && text[amount.first] == "one" &&
        (text.starts_sentence(amount.first - 1) ||
         is_among(text[amount.first - 2], "and but , then")))
        return false;
    if (amount.has_sign()) return true;
    if (quantity.is_casual) return text[amount.first] != "a" && quantity.scale > 1;
    // "At one point two people left".
    if (quantity.is_decimal)
        return !(before == "at" && text[amount.first] == "one") || quantity.scale > 1 ||
               is_among(text[amount.end], exact_units);
    return quantity.value >= 10 || quantity.scale > 1 || is_among(text[amount.end], exact_units) ||
           (is_among(before, labels) &&
            !is_among(text[amount.first - 2], "the a this that each every"));
}

std::optional<Form> rank_form(const Lexemes& text, const Amount& amount) {
    const auto value = static_cast<std::int64_t>(amount.quantity.value);
    // "A twenty second delay" lasts twenty seconds, and "a tenth" is a share.
    const bool may_be_length =
        text[amount.end - 1] == "second" &&
        !is_among(text[amount.end],
                  "of century floor street avenue birthday anniversary annual . ,");
    if (value < 10 || may_be_length || text[amount.first - 1] == "a") return Form{amount.end};
    return Form{amount.end, {{amount.first, amount.end, ordinal_figures(value)}}};
}

/// "30 to 40 thousand". Hundreds stay in words.
Form with_shared_scale(const Lexemes& text, Amount low, Amount high) {
    Form form{high.end};
    Quantity& top = high.quantity;
    if (top.scale != 1000 || top.value < 10'000 || top.value >= 1e6 || top.is_casual ||
        !currency_before(text[high.first]).empty())
        return form;
    top.figures.resize(top.figures.size() - std::string_view(",000").size());
    --top.figures_end;
    low.currency = high.currency;
    write(text, low, form);
    write(text, high, form);
    return form;
}

/// "Five to ten percent", where the first number borrows from the second.
std::optional<Form> range_form(const Lexemes& text, Amount low) {
    const std::string_view link = text[low.end];
    const bool is_score = link == "out" && text[low.end + 1] == "of";
    if (!is_score && !is_among(link, "to or and , / - –")) return std::nullopt;
    const auto high = read_amount(text, low.end + (is_score ? 2 : 1));
    if (!high || high->quantity.is_ordinal || low.quantity.is_casual) return std::nullopt;
    const Quantity& top = high->quantity;
    const bool is_short = top.scale == 100 || top.scale == 1000;
    // "Two or three hundred" is not "2 or 300".
    const bool is_near = low.quantity.value * 10 >= top.value / static_cast<double>(top.scale);
    if (is_short && !is_score && !low.has_sign() && low.quantity.scale < top.scale && is_near &&
        low.quantity.value * static_cast<double>(top.scale) < top.value)
        return with_shared_scale(text, low, *high);
    const bool is_range =
        link == "and" ? text[low.first - 1] == "between" : is_among(link, "to or out");
    if (!is_range || low.has_sign() || !wants_figures(text, *high) ||
        low.quantity.value >= top.value)
        return std::nullopt;
    Form form{high->end};
    low.currency = high->currency;
    write(text, low, form);
    write(text, *high, form);
    return form;
}

}  // namespace

std::optional<Form> amount_form(const Lexemes& text, Index first) {
    const auto amount = read_amount(text, first);
    if (!amount) return std::nullopt;
    if (amount->quantity.is_ordinal) return rank_form(text, *amount);
    // "Between a hundred and twenty" may be one number or two.
    for (Index at = first; text[first - 1] == "between" && at < amount->quantity.end; ++at) {
        if (text[at] == "and" && text[amount->end] != "and") return Form{amount->end};
    }
    if (auto range = range_form(text, *amount)) return range;
    Form form{amount->end};
    if (wants_figures(text, *amount)) write(text, *amount, form);
    return form;
}

}  // namespace earful::style
