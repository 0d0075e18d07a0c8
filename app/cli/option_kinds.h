#pragma once

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <optional>

#include "app/cli/lengths.h"

// The kinds of value that an option can take. Only for arguments.cpp, since CLI11 is slow to
// compile.
namespace earful::cli {

/// An empty value is mostly an unset shell variable, and must not pass for the default.
inline std::string refuse_empty(const std::string& value) {
    return value.empty() ? "the value is empty" : "";
}

/// CLI11's own check of a range lets "nan" through.
inline std::function<std::string(const std::string&)> in_range(double least, double most) {
    return [=](const std::string& text) {
        const double value = std::strtod(text.c_str(), nullptr);
        return value >= least && value <= most
                   ? ""
                   : fmt::format("{} is not from {} to {}", text, least, most);
    };
}

inline CLI::Option* add_text(CLI::App& app, const std::string& flags, std::string& value,
                             const std::string& type, const std::string& help) {
    return app.add_option(flags, value, value.empty() ? help : help + " [" + value + "]")
        ->type_name(type)
        ->check(refuse_empty);
}

/// An option that takes one value at a time, and may be repeated.
inline CLI::Option* add_list(CLI::App& app, const std::string& flags,
                             std::vector<std::string>& values, const std::string& type,
                             const std::string& help) {
    return app.add_option(flags, values, help)->type_name(type)->allow_extra_args(false);
}

inline void add_count(CLI::App& app, const std::string& flag, std::size_t& value, int least,
                      int most, const std::string& help) {
    app.add_option(flag, value, value == 0 ? help : fmt::format("{} [{}]", help, value))
        ->type_name("N")
        ->check(CLI::Range(least, most).description(""));
}

/// An option whose value is one of two words, of which the first is the default.
inline void add_choice(CLI::App& app, const std::string& flag, const std::string& usual,
                       const std::string& other, const std::string& help,
                       const std::function<void(bool is_other)>& set) {
    app.add_option_function<std::string>(
           flag, [=](const std::string& word) { set(word == other); }, help + " [" + usual + "]")
        ->type_name(usual + "|" + other)
        ->check(CLI::IsMember({usual, other}).description(""));
}

template <class Value>
CLI::Option* add_length(CLI::App& app, const std::string& flag, Value& value,
                        const LengthRule& rule, const std::string& help) {
    // The parser's own `add_option_function` copies a callback in a way that analysers take for a
    // leak.
    CLI::callback_t parse = [=, &value](const CLI::results_t& texts) {
        value = parse_length(flag, texts.back(), rule);
        return true;
    };
    return app.add_option(flag, std::move(parse), help)
        ->type_name(rule.is_in_milliseconds ? "MS" : "SECONDS");
}

inline void add_probability(CLI::App& app, const std::string& flag, std::optional<float>& value,
                            const std::string& help) {
    app.add_option_function<float>(
           flag, [&value](float typed) { value = typed; }, help)
        ->type_name("P")
        ->check(refuse_empty)
        ->check(in_range(0, 1));
}

}  // namespace earful::cli
