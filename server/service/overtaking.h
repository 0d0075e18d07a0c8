#pragma once

#include <algorithm>
#include <mutex>

#include "support/clock.h"

namespace earful::server {

/// Lets short clips go before long jobs, but for no more audio than those get themselves, beyond a
/// start of two minutes. So neither kind can starve the other. For any thread.
class Overtaking {
public:
    static constexpr Samples longest_clip = milliseconds(15'000);

    /// Counts a long job for as long as it lasts.
    class LongJob {
    public:
        explicit LongJob(Overtaking& rule) : rule_(rule) {
            const std::scoped_lock lock(rule_.mutex_);
            if (rule_.long_jobs_++ == 0) rule_.credit_ = most_credit;
        }
        LongJob(const LongJob&) = delete;
        LongJob& operator=(const LongJob&) = delete;
        ~LongJob() {
            const std::scoped_lock lock(rule_.mutex_);
            --rule_.long_jobs_;
        }

        void reach(Samples done) {
            const std::scoped_lock lock(rule_.mutex_);
            rule_.credit_ = std::min(most_credit, rule_.credit_ + done - done_);
            done_ = done;
        }

    private:
        Overtaking& rule_;
        Samples done_ = 0;
    };

    /// Whether a clip of that length is to go first. With nothing to pass, it need not.
    bool admits(Samples length) {
        const std::scoped_lock lock(mutex_);
        if (long_jobs_ == 0 || length > credit_) return false;
        credit_ -= length;
        return true;
    }

private:
    static constexpr Samples most_credit = milliseconds(120'000);

    std::mutex mutex_;
    std::size_t long_jobs_ = 0;
    Samples credit_ = 0;
};

}  // namespace earful::server
