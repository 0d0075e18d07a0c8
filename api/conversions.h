#pragma once

#include <earful/transcript.h>

#include "pipeline/transcript/transcript.h"
#include "support/cancellation.h"
#include "support/error.h"
#include "support/observer.h"

// Between the public types and the pipeline's own.
namespace earful::api {

std::vector<v1::Word> to_public(const std::vector<Word>& words);
v1::Transcript to_public(const Transcript& transcript);
/// Throws Error for a time that is negative, not a number, or out of order.
Transcript from_public(const v1::Transcript& transcript);
/// Throws Error, naming `what`, unless `seconds` is from 0 to `most`.
Samples to_samples(double seconds, const char* what, double most = 1e8);
/// Throws Error if there are too many.
std::size_t checked_threads(unsigned threads);

/// Returns what `work` does, and throws the public exceptions for ours.
template <class Work>
auto guarded(Work work) {
    try {
        return work();
    } catch (const Cancelled&) {
        throw v1::Cancelled();
    } catch (const Error& error) {
        throw v1::Error(error.what());
    }
}

class WarningRelay final : public Observer {
public:
    explicit WarningRelay(v1::Warning sink) : sink_(std::move(sink)) {}
    void warning(std::string_view message) override {
        if (sink_) sink_(std::string(message));
    }

private:
    v1::Warning sink_;
};

inline void report(const v1::Progress& progress, Samples done) {
    if (progress && !progress(to_seconds(done))) throw Cancelled();
}

}  // namespace earful::api
