#pragma once

#include <cstdint>
#include <functional>
#include <stdexcept>
#include <stop_token>
#include <string>

#ifdef _WIN32
#define EARFUL_API
#else
#define EARFUL_API __attribute__((visibility("default")))
#endif

// Times are seconds on the source's clock. Text is UTF-8. A struct may gain members at its end.
namespace earful::v1 {

/// Bad input, a missing model or the like. The message gives the cause, then a remedy.
class EARFUL_API Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// An option is wrong, such as a language that the model lacks.
class EARFUL_API InvalidOption : public Error {
public:
    using Error::Error;
};

/// A progress callback returned false, or a stop was requested.
class EARFUL_API Cancelled : public Error {
public:
    Cancelled() : Error("cancelled") {}
};

/// Told often how many seconds of the audio are done. It returns whether to go on.
using Progress = std::function<bool(double seconds)>;

/// Told of doubts that do not stop the work.
using Warning = std::function<void(const std::string& message)>;

/// Told often how many bytes of a model's file have come.
using Download =
    std::function<void(const std::string& file, std::uint64_t done, std::uint64_t all)>;

/// How one call is followed and stopped. Its functions are called on the caller's thread.
struct Watch {
    Progress progress{};
    Warning warning{};  ///< In place of the options' own.
    Download download{};
    std::stop_token stop{};
    /// Told once, before any progress, how many seconds the audio's header states, if it does.
    std::function<void(double seconds)> length{};
};

}  // namespace earful::v1
