#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <string>
#include <utility>

namespace earful {

/// A failure that a user can act on. The message is one line: the cause, then the remedy.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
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

/// What the system calls an `errno` value.
std::string describe_errno(int code);

}  // namespace earful
