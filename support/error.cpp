#include "support/error.h"

#include <array>
#include <system_error>

namespace earful {

namespace {

std::string in_plain_words(const Remedy& remedy) {
    constexpr std::array names{
        "model",          "speech model", "language",       "voice detector", "aligner",
        "timing",         "precision",    "track",          "device",         "raw format",
        "format",         "audio format", "margin",         "sound alone",    "preset",
        "events",         "voice check",  "padding before", "padding after",  "longest segment",
        "shortest speech"};
    static_assert(names.size() == static_cast<std::size_t>(Option::shortest_speech) + 1);
    const char* name = names.at(static_cast<std::size_t>(remedy.option));
    switch (remedy.action) {
        case Remedy::Action::set:
            return fmt::format("set the {}{}{}", name, remedy.value.empty() ? "" : " to ",
                               remedy.value);
        case Remedy::Action::unset:
            return fmt::format("leave the {} unset", name);
        case Remedy::Action::browse:
            return fmt::format("choose another {}", name);
        case Remedy::Action::download:
            break;
    }
    return "download the model again";
}

std::string worded(std::string message, const std::vector<Remedy>& remedies,
                   std::string (*wording)(const Remedy&)) {
    for (const Remedy& remedy : remedies) {
        if (const std::string words = wording(remedy); !words.empty())
            message += (message.find("; ") == std::string::npos ? "; " : ", or ") + words;
    }
    return message;
}

}  // namespace

Error::Error(std::string cause, std::vector<Remedy> remedies)
    : std::runtime_error(worded(cause, remedies, in_plain_words)),
      parts_(std::make_shared<Parts>(Parts{std::move(cause), std::move(remedies)})) {}

std::string Error::message(std::string (*wording)(const Remedy&)) const {
    return worded(cause(), remedies(), wording);
}

std::string describe_errno(int code) {
    return std::generic_category().message(code);
}

}  // namespace earful
