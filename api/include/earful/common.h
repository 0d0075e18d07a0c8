#pragma once

#include <functional>
#include <stdexcept>
#include <string>

#define EARFUL_API __attribute__((visibility("default")))

// Times are seconds on the source's clock. Text is UTF-8. A struct may gain members at its end.
namespace earful::v1 {

/// Bad input, a missing model or the like. The message gives the cause, then a remedy.
class EARFUL_API Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// A progress callback returned false.
class EARFUL_API Cancelled : public Error {
public:
    Cancelled() : Error("cancelled") {}
};

/// Told often how many seconds of the audio are done. It returns whether to go on.
using Progress = std::function<bool(double seconds)>;

/// Told of doubts that do not stop the work.
using Warning = std::function<void(const std::string& message)>;

}  // namespace earful::v1
