#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

// Failures that users can act on. They name no flag and no control; front ends do that.
namespace earful {

/// A choice that a user can make, whatever a front end calls it.
enum class Option : std::uint8_t {
    model,
    speech_model,  ///< The one that listens to a recording which is being redacted.
    language,
    gate,
    aligner,
    timing,
    precision,
    track,
    device,
    raw_format,
    format,
    audio_format,
    margin,
    no_video,
    preset,
    events,
    voice_check,
    pad_before,
    pad_after,
    longest_segment,
    shortest_speech,
};

/// Something that a user could do about a failure. Each front end words it in its own terms.
struct Remedy {
    enum class Action : std::uint8_t {
        set,  ///< To `value`, which may be a phrase such as "1 or 2", or empty.
        unset,
        browse,    ///< Look through the choices that there are.
        download,  ///< Fetch the model afresh. `value` is its name, if that is known.
    };

    static Remedy set(Option option, std::string value = "") {
        return {Action::set, option, std::move(value)};
    }
    static Remedy unset(Option option) { return {Action::unset, option, ""}; }
    static Remedy browse(Option option) { return {Action::browse, option, ""}; }
    static Remedy download(std::string model = "") {
        return {Action::download, Option::model, std::move(model)};
    }

    Action action;
    Option option;
    std::string value;
};

/// A failure that a user can act on. Its class is its code. `what` is one line in plain words.
class Error : public std::runtime_error {
public:
    /// A remedy that needs no option, such as "check the path", ends the cause, after a semicolon.
    explicit Error(std::string cause, std::vector<Remedy> remedies = {});

    const std::string& cause() const { return parts_->cause; }
    /// Any one of them would do.
    const std::vector<Remedy>& remedies() const { return parts_->remedies; }
    /// The cause, then each remedy that `wording` has words for.
    std::string message(std::string (*wording)(const Remedy&)) const;

private:
    struct Parts {
        std::string cause;
        std::vector<Remedy> remedies;
    };

    std::shared_ptr<const Parts> parts_;  ///< Shared, so that copying cannot throw.
};

/// The request itself is wrong, such as a language that the model lacks.
class UsageError : public Error {
public:
    using Error::Error;
};

/// Nothing more can be written, so there is no use in going on to other files.
class DiskFull : public Error {
public:
    using Error::Error;
};

template <class Kind = Error, class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> message, Args&&... args) {
    throw Kind(fmt::format(message, std::forward<Args>(args)...));
}

template <class Kind = Error, class... Args>
[[noreturn]] void fail(std::vector<Remedy> remedies, fmt::format_string<Args...> cause,
                       Args&&... args) {
    throw Kind(fmt::format(cause, std::forward<Args>(args)...), std::move(remedies));
}

/// What the system calls an `errno` value.
std::string describe_errno(int code);

}  // namespace earful
