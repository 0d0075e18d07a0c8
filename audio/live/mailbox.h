#pragma once

#include <algorithm>
#include <array>
#include <deque>
#include <exception>
#include <mutex>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "support/clock.h"
#include "support/gap_reason.h"

namespace earful {

/// A stretch of a source's timeline for which there is no audio.
struct Hole {
    Samples length = 0;
    std::string reason;  ///< Empty if nothing was lost, as before a second source has started.
};

/// Calls `sink(samples)` with as much silence as the hole is long, a block at a time.
template <class Sink>
void as_silence(const Hole& hole, Sink sink) {
    static constexpr std::array<float, 1600> silence{};
    for (Samples left = hole.length; left > 0; left -= std::ssize(silence)) {
        sink(std::span<const float>(silence).first(
            std::min(silence.size(), static_cast<std::size_t>(left))));
    }
}

/// Something to tell the user.
struct Notice {
    std::string text;
    bool is_warning = true;
};

/// Carries what a source captures, in order, from its thread to another. Memory is bounded: audio
/// that finds it full becomes a hole.
class Mailbox {
public:
    using Item = std::variant<std::vector<float>, Hole, Notice>;

    static constexpr Samples capacity = milliseconds(60'000);

    /// 16 kHz mono.
    void post(std::span<const float> samples);
    void post(Hole hole);
    void post(Notice notice);
    /// Says that no more will come, and why if that is a failure.
    void close(std::exception_ptr failure = nullptr);

    /// The oldest items, stopping once they hold `enough` audio.
    std::vector<Item> take(Samples enough);
    /// How much audio is waiting.
    Samples waiting() const;
    /// How much has been posted, holes included.
    Samples position() const;
    /// Closed, and empty.
    bool ended() const;
    std::exception_ptr failure() const;

private:
    void add(Hole hole);

    mutable std::mutex mutex_;
    std::deque<Item> items_;
    Samples waiting_ = 0;
    Samples position_ = 0;
    bool closed_ = false;
    std::exception_ptr failure_;
};

}  // namespace earful
