#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "support/clock.h"
#include "support/error.h"

namespace earful {

/// Smaller files come too quickly to be worth a word.
inline constexpr std::uint64_t smallest_announced_download = 1'000'000;

inline std::string describe_download(std::string_view file, std::uint64_t bytes) {
    return "downloading " + std::string(file) + " (" +
           std::to_string((bytes + 500'000) / 1'000'000) + " MB)";
}

/// Told, often, how much of a source is done.
using ProgressSink = std::function<void(Samples done)>;

/// Hears about slow or surprising things on the user's behalf. Called on the caller's thread.
class Observer {
public:
    virtual ~Observer() = default;
    virtual void warning(std::string_view /*message*/) {}
    /// A warning that has remedies.
    virtual void warn_of(const Error& error) { warning(error.what()); }
    /// Something that was decided for the user, and is most likely what they want.
    virtual void notice(std::string_view /*message*/) {}
    /// Called as bytes arrive; the first call of a resumed file has `received` above zero.
    virtual void download_progress(std::string_view /*file*/, std::uint64_t /*received*/,
                                   std::uint64_t /*total*/) {}

    /// One that ignores everything, for any thread.
    static Observer& nobody() {
        static Observer instance;
        return instance;
    }
};

/// Keeps the warnings for later.
class WarningList : public Observer {
public:
    void warning(std::string_view message) override { all.emplace_back(message); }

    std::vector<std::string> all;
};

/// Keeps the notices among them.
class MessageList final : public WarningList {
public:
    void notice(std::string_view message) override { warning(message); }
};

}  // namespace earful
