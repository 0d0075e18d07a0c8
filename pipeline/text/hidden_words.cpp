#include "pipeline/text/hidden_words.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "support/pattern.h"
#include "support/text.h"

namespace earful {
namespace {

Rgb rgb_of_digits(std::string_view digits) {
    const std::size_t width = digits.size() / 3;
    const auto part = [&](std::size_t i) {
        return std::stoi(std::string(digits.substr(i * width, width)), nullptr, 16) *
               (width == 1 ? 17 : 1);
    };
    return {part(0), part(1), part(2)};
}

/// As WCAG has it, with the 0.05 that it adds for flare.
double luminance_of(Rgb colour) {
    const auto linear = [](int part) { return std::pow(part / 255.0, 2.2); };
    return 0.05 + 0.2126 * linear(colour[0]) + 0.7152 * linear(colour[1]) +
           0.0722 * linear(colour[2]);
}

}  // namespace

std::optional<Rgb> colour_in(std::string_view text) {
    static const Pattern digits(R"((?i)#\K(?:[\da-f]{3}){1,2}\b|^[\da-f]{6}$)");
    static const Pattern triple(
        R"((?i)\brgba?\(\s*\K\d{1,3}[\s,]++\d{1,3}[\s,]++\d{1,3}(?=\s*(?:,\s*1\s*)?\)))");
    static const Pattern piece(R"([\w-]++)");
    static const std::map<std::string, std::string_view> named{
        {"black", "000"}, {"windowtext", "000"}, {"white", "fff"},
        {"red", "f00"},   {"blue", "00f"},       {"yellow", "ff0"},
        {"cyan", "0ff"},  {"magenta", "f0f"},    {"lime", "0f0"}};
    if (const auto found = digits.find_all(text); !found.empty())
        return rgb_of_digits(found.front().in(text));
    if (const auto found = triple.find_all(text); !found.empty()) {
        const std::string_view numbers = found.front().in(text);
        const std::vector<TextSpan> parts = piece.find_all(numbers);
        const auto part = [&](std::size_t i) {
            return std::stoi(std::string(parts[i].in(numbers)));
        };
        return Rgb{part(0), part(1), part(2)};
    }
    for (const TextSpan span : piece.find_all(text)) {
        if (const auto name = named.find(ascii_lowercase(span.in(text))); name != named.end())
            return rgb_of_digits(name->second);
    }
    return std::nullopt;
}

Struck judge_contrast(std::optional<Rgb> ink, std::optional<Rgb> ground) {
    constexpr int least_seen = 40;  // Many pages have #222 for black.
    const Rgb front = ink.value_or(Rgb{0, 0, 0});
    const Rgb back = ground.value_or(Rgb{255, 255, 255});
    constexpr double least_contrast = 2;  // Black on navy has 1.3, and black on maroon 1.9.
    const double contrast = luminance_of(front) / luminance_of(back);
    if (std::max(contrast, 1 / contrast) >= least_contrast) return Struck::no;
    for (std::size_t i = 0; i < front.size(); ++i) {
        if (std::abs(front.at(i) - back.at(i)) >= least_seen) return Struck::perhaps;
    }
    return ink && ground ? Struck::yes : Struck::perhaps;
}

void DoubtfulWords::add(std::string_view words) {
    constexpr std::size_t most_quotes = 5;
    constexpr std::size_t longest_quote = 60;
    if (quotes_.size() == most_quotes || trim(words).empty()) return;
    std::string quote = '"' + valid_utf8(trim(words).substr(0, longest_quote)) + '"';
    if (std::ranges::count(quotes_, quote) == 0) quotes_.push_back(std::move(quote));
}

void DoubtfulWords::warn(const std::string& file, Observer& observer) const {
    if (!quotes_.empty())
        observer.warning(
            fmt::format("{} has a style that may hide or strike out words, such as {}; they are "
                        "kept, so delete any that should go",
                        file, join(quotes_, ", ")));
}

}  // namespace earful
