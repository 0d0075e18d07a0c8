#include "pipeline/routing/team.h"

#include <algorithm>

#include "pipeline/transcript/language.h"
#include "support/error.h"
#include "support/gap_reason.h"

namespace earful::routing {

bool Member::knows(const std::string& language) const {
    return std::ranges::binary_search(languages_, language);
}

SpeechModel& Member::recogniser() {
    if (!recogniser_) recogniser_ = access_.load();
    return *recogniser_;
}

bool Member::try_to_load(Observer& observer, std::string_view consequence) try {
    if (!has_failed_) recogniser();
    return !has_failed_;
} catch (const Error& error) {
    has_failed_ = true;
    observer.warning(fmt::format("without {}, {}: {}", name_, consequence, error.what()));
    return false;
}

Member* Team::listener() {
    const bool is_ready =
        !listeners_.empty() && listeners_.front().try_to_load(*observer_, without_listener);
    return is_ready ? listeners_.data() : nullptr;
}

Member* Team::second(const std::string& language, Fetching fetching) {
    for (const bool must_be_here : {true, fetching == Fetching::forbidden}) {
        for (Member& member : seconds_) {
            if ((language.empty() || member.knows(language)) &&
                (!must_be_here || member.is_here()) &&
                member.try_to_load(*observer_, "some speech may have no text"))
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
