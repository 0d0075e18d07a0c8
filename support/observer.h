#pragma once

#include <cstdint>
#include <string_view>

namespace earful {

/// Hears about slow or surprising things on the user's behalf. Called on the caller's thread.
class Observer {
public:
    virtual ~Observer() = default;
    virtual void warning(std::string_view /*message*/) {}
    /// Called as bytes arrive; the first call of a resumed file has `received` above zero.
    virtual void download_progress(std::string_view /*file*/, std::uint64_t /*received*/,
                                   std::uint64_t /*total*/) {}
};

}  // namespace earful
