#pragma once

#include <memory>
#include <span>
#include <vector>

#include "audio/live/live_source.h"
#include "audio/resampler.h"

namespace earful {

/// Live audio that another program hands over, as mono at a fixed rate. One thread at a time.
class PushedAudio {
public:
    /// Throws Error for a rate that cannot be resampled.
    explicit PushedAudio(int rate) : resampler_(rate) {}

    /// The other end, of which there must be only one.
    std::unique_ptr<Producer> producer() const;
    void push(std::span<const float> samples);
    /// Later audio is ignored.
    void finish();

private:
    Resampler resampler_;
    std::shared_ptr<Mailbox> waiting_ = std::make_shared<Mailbox>();
    bool is_finished_ = false;
};

}  // namespace earful
