#pragma once

#include "support/error.h"

namespace earful::server {

/// A request that is not served, with its HTTP status. The message never quotes speech or a key.
class Refusal : public Error {
public:
    /// `code` is OpenAI's name for it, if it has one. It must be a literal.
    Refusal(int status, std::string message, const char* code = nullptr)
        : Error(std::move(message)), status_(status), code_(code) {}

    int status() const { return status_; }
    const char* code() const { return code_; }

private:
    int status_;
    const char* code_;
};

template <class... Args>
[[noreturn]] void refuse(int status, fmt::format_string<Args...> message, Args&&... args) {
    throw Refusal(status, fmt::format(message, std::forward<Args>(args)...));
}

}  // namespace earful::server
