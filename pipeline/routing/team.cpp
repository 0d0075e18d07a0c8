#include "pipeline/routing/team.h"

#include <algorithm>

#include "pipeline/transcript/language.h"
#include "support/error.h"
#include "support/gap_reason.h"

namespace earful::routing {

bool Member::knows(const std::string& language) const {
    return std::ranges::binary_search(capabilities_.languages, language);
}

bool Member::try_to_load(const Context& context, std::string_view consequence) try {
    if (!model_ && (!has_failed_ || is_here())) model_ = access_.load(context);
    return model_ != nullptr;
} catch (const Error& error) {
    has_failed_ = true;
    is_broken_ = access_.is_here();
    context.observer().warning(
        fmt::format("without {}, {}: {}", name_, consequence, error.cause()));
    return false;
}

Member* Team::second(const std::string& language, Fetching fetching, const Context& context) {
    for (const bool must_be_here : {true, fetching == Fetching::forbidden}) {
        for (Member& member : seconds_) {
            if ((language.empty() || member.knows(language)) &&
                (!must_be_here || member.is_here()) &&
                member.try_to_load(context, "some speech may have no text"))
                return &member;
        }
    }
    return nullptr;
}

std::string Team::reason_for_omitting(const std::string& language) const {
    const auto able = std::ranges::find_if(
        seconds_, [&](const Member& member) { return member.knows(language); });
    return language_gap(language, able == seconds_.end()
                                      ? "no model that knows it fits in this machine's memory"
                                      : fmt::format("run `earful models pull {}`", able->name()));
}

std::string language_gap(const std::string& language, const std::string& remedy) {
    return fmt::format("{}{} ({}); {}", gap_reason::language, name_of_language(language), language,
                       remedy);
}

}  // namespace earful::routing
