#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "transcript.h"

namespace earful::v1 {

/// As for `earful live`. What is left empty or zero gets the command's default.
struct LiveOptions {
    std::string model{};
    std::string language{};
    std::string vad{};
    unsigned threads = 0;
    /// A number or part of a name from `earful devices`.
    std::string device{};
    /// If not zero, no device is opened, and `Live::push` takes mono audio at this rate in Hz.
    int push_rate = 0;
    std::vector<std::string> hints{};
    std::string style{};      ///< "written", "verbatim" or "clean".
    std::string precision{};  ///< "int8" or "f32".
};

struct LiveEvent {
    enum class Type : std::uint8_t {
        draft,   ///< Replaces the last draft.
        commit,  ///< Final. Joined, these are the transcript.
        end,     ///< The utterance is wholly committed.
        gap,     ///< The text is its reason.
        notice,  ///< The text is for the user.
    };

    Type type = Type::notice;
    std::string text{};
    double start = 0;
    double end = 0;
    std::vector<Word> words{};
    bool is_warning = false;  ///< Of a notice, as for a name that was not replaced.
};

/// Text from speech as it is spoken. It listens from the moment it is made, while the model loads.
/// One thread may push while another takes events.
class EARFUL_API Live {
public:
    /// Throws Error if the device does not open.
    explicit Live(const LiveOptions& options = {});
    Live(Live&& other) noexcept;
    Live& operator=(Live&& other) noexcept;
    ~Live();

    /// Full scale is 1. It never waits: audio that is a minute ahead of the model becomes a gap.
    void push(std::span<const float> samples);
    /// Ends the audio. What was said is still finished. Call it on the thread that pushes.
    void stop();
    /// The events since the last call, waiting up to `seconds` for one; nothing once it is over.
    /// Throws Error, such as for a model that does not load.
    std::optional<std::vector<LiveEvent>> next(double seconds);

private:
    class State;
    std::unique_ptr<State> state_;
};

}  // namespace earful::v1
