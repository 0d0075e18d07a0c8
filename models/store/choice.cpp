#include "models/store/choice.h"

#include <algorithm>
#include <optional>
#include <set>

#include "support/error.h"
#include "support/text.h"

namespace earful {
namespace {

std::optional<std::string> unknown_language(const Needs& needs, const Capabilities& can) {
    for (const std::string& code : needs.languages) {
        if (!std::ranges::binary_search(can.languages, code)) return code;
    }
    return std::nullopt;
}

/// Empty if there is none.
std::string shortcoming(const Needs& needs, const Capabilities& can) {
    if (const auto code = unknown_language(needs, can))
        return fmt::format("does not know the language \"{}\"", *code);
    if (needs.languages.size() != 1 && can.languages.size() > 1 && can.takes_language &&
        !can.detects_language)
        return "cannot detect the language";
    if (needs.translation && !can.translates) return "cannot translate";
    if (needs.hints && !can.takes_hints) return "takes no hints";
    if (needs.beams && !can.searches_beams) return "has no beam search";
    return "";
}

/// The defaults come first.
std::optional<std::string> model_for(const Needs& needs, bool only_defaults) {
    std::vector<std::string> names = default_recognisers(needs.use);
    for (const CatalogueEntry& entry : catalogue()) {
        if (!only_defaults && entry.role == Role::recogniser) names.push_back(entry.name);
    }
    for (const std::string& name : names) {
        if (shortcoming(needs, find_in_catalogue(name)->capabilities).empty()) return name;
    }
    return std::nullopt;
}

double least_bytes(std::size_t parameters, Precision precision) {
    constexpr double working_space = 200e6;
    return static_cast<double>(parameters) * (precision == Precision::f32 ? 4 : 1.07) +
           working_space;
}

}  // namespace

std::string default_recogniser(const Needs& needs) {
    return model_for(needs, true).value_or(default_recognisers(needs.use).front());
}

const Capabilities& default_capabilities() {
    static const Capabilities helped = [] {
        Capabilities can = find_in_catalogue(default_recognisers(Use::files).front())->capabilities;
        std::set<std::string> languages(can.languages.begin(), can.languages.end());
        const auto& more =
            find_in_catalogue(second_recognisers(Use::files).back())->capabilities.languages;
        languages.insert(more.begin(), more.end());
        can.languages.assign(languages.begin(), languages.end());
        return can;
    }();
    return helped;
}

std::vector<std::string> languages_for(const Capabilities& can, std::vector<std::string> codes) {
    if (can.languages.size() == 1) return can.languages;
    if (!can.takes_language && codes.size() != 1) return {""};
    return codes;
}

void check_needs(const Needs& needs, const Capabilities& can, const std::string& model) {
    const std::string fault = shortcoming(needs, can);
    if (fault.empty()) return;
    for (const std::string& code : needs.languages) {
        if (!model_for({needs.use, {code}}, false))
            fail<UsageError>({Remedy::set(Option::language, "an English name, or one of: " +
                                                                join(can.languages, " "))},
                             "no model knows a language \"{}\"", code);
    }
    std::vector<Remedy> remedies;
    if (const auto other = model_for(needs, false))
        remedies.push_back(Remedy::set(Option::model, *other));
    if (fault.find("language") != std::string::npos)
        remedies.push_back(Remedy::set(Option::language, "one of: " + join(can.languages, " ")));
    fail<UsageError>(
        remedies, "{} {}{}", model, fault,
        remedies.empty() ? "; give fewer options, since no listed model has them all" : "");
}

void check_memory(std::size_t parameters, Precision precision, std::uint64_t memory,
                  const std::string& model) {
    const auto room = static_cast<double>(memory);
    if (least_bytes(parameters, precision) <= room) return;
    Remedy remedy = Remedy::browse(Option::model);
    for (const Use use : {Use::live, Use::files}) {
        const auto& names = default_recognisers(use);
        const auto fitting = std::ranges::find_if(names, [&](const std::string& name) {
            return find_in_catalogue(name)->memory * 1e6 <= room;
        });
        if (fitting != names.end()) remedy = Remedy::set(Option::model, *fitting);
    }
    if (least_bytes(parameters, Precision::int8) <= room)
        remedy = Remedy::set(Option::precision, "int8");
    fail({remedy}, "{} needs {:.1f} GB of memory in {}, and may use only {:.1f} GB", model,
         least_bytes(parameters, precision) / 1e9, name_of(precision), room / 1e9);
}

}  // namespace earful
