#include "app/cli/lengths.h"

#include <charconv>

#include "support/error.h"
#include "support/pattern.h"
#include "support/text.h"

namespace earful::cli {

Samples parse_length(const std::string& flag, const std::string& text, const LengthRule& rule) {
    if (rule.may_be_none && text == "none") return 0;
    double value = 0;
    const auto [rest, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    const std::string_view unit = trim(rest);
    if (error != std::errc() || !std::isfinite(value) || value < 0 ||
        (!unit.empty() && unit != "s" && unit != "ms"))
        fail<UsageError>("{} \"{}\" is not a length of time; give one such as 0.25s or 250ms", flag,
                         text);

    const bool is_in_milliseconds = unit.empty() ? rule.is_in_milliseconds : unit == "ms";
    const double seconds = is_in_milliseconds ? value / 1000 : value;
    if (seconds > rule.most) {
        const bool may_mean_milliseconds =
            unit.empty() && !is_in_milliseconds && value / 1000 <= rule.most;
        fail<UsageError>("{} {} is over the limit of {} s; {}", flag, text, rule.most,
                         may_mean_milliseconds ? fmt::format("for milliseconds, write {}ms", text)
                                               : "give less");
    }
    if (is_in_milliseconds && unit.empty() && value != std::floor(value))
        fail<UsageError>("{} takes whole milliseconds; for seconds, write {}s", flag, text);
    const Samples length = milliseconds(std::llround(seconds * 1000));
    if (rule.may_be_none && length == 0)
        fail<UsageError>("{} {} leaves room for nothing; for no limit, write none", flag, text);
    return length;
}

Samples parse_position(const std::string& flag, const std::string& text) {
    static const Pattern clock(R"(^(?:\d{1,4}(?::[0-5]\d){1,2}|\d{1,7})(?:\.\d{1,9})?s?$)");
    if (!clock.is_in(valid_utf8(text)))
        fail<UsageError>("{} \"{}\" is not a time; give one such as 90, 1:30 or 1:02:03.5", flag,
                         text);
    double seconds = 0;
    for (const std::string& part : split(text, ':'))
        seconds = 60 * seconds + std::strtod(part.c_str(), nullptr);
    return milliseconds(std::llround(seconds * 1000));
}

}  // namespace earful::cli
