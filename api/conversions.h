#pragma once

#include <earful/transcript.h>

#include "pipeline/engine/engine.h"
#include "support/cancellation.h"
#include "support/error.h"

// Between the public types and the pipeline's own.
namespace earful::api {

std::vector<v1::Word> to_public(const std::vector<Word>& words);
v1::Transcript to_public(const Transcript& transcript);
/// Throws Error for a time that is negative, not a number, or out of order.
Transcript from_public(const v1::Transcript& transcript);
/// Throws Error, naming `what`, unless `seconds` is from 0 to `most`.
Samples to_samples(double seconds, const char* what, double most = 1e8);
/// These take options as the public structs have them, and throw UsageError.
std::shared_ptr<Engine> shared_engine(unsigned threads, const std::string& precision);
SpeakerOptions speaker_options(unsigned fewest, unsigned most, const std::string& voices);

/// Returns what `work` does, and throws the public exceptions for ours.
template <class Work>
auto guarded(Work work) {
    try {
        return work();
    } catch (const Cancelled&) {
        throw v1::Cancelled();
    } catch (const UsageError& error) {
        throw v1::InvalidOption(error.what());
    } catch (const Error& error) {
        throw v1::Error(error.what());
    }
}

}  // namespace earful::api
