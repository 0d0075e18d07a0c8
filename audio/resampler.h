#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

struct SRC_STATE_tag;

namespace earful {

class TabulatedFilter;

/// Converts a mono stream to 16 kHz, without delay: output and input share their time zero.
/// How the input is cut up never changes the output. One thread at a time.
class Resampler {
public:
    static constexpr int lowest_rate = 1000;
    static constexpr int highest_rate = 768000;

    /// Both give libsamplerate's result, to rounding. The table is used where it suits the rate.
    enum class Method : bool { tabulated, direct };

    /// Throws Error for a rate outside the limits above.
    explicit Resampler(int source_rate, Method method = Method::tabulated);

    int source_rate() const { return source_rate_; }

    /// Appends to `output` the samples that `input` completes.
    void push(std::span<const float> input, std::vector<float>& output);
    /// Appends the tail, so that the whole output lasts as long as the input. Ends the stream.
    void finish(std::vector<float>& output);

private:
    void convert(std::span<const float> input, std::vector<float>& output);

    void convert_by_table(std::span<const float> input, std::vector<float>& output);

    int source_rate_;
    std::int64_t consumed_ = 0;
    std::int64_t produced_ = 0;
    // At 16 kHz both are null, and otherwise one.
    std::unique_ptr<SRC_STATE_tag, SRC_STATE_tag* (*)(SRC_STATE_tag*)> state_;
    std::shared_ptr<const TabulatedFilter> table_;
    std::vector<float> held_;  ///< The inputs of the table's next output, and any later.
};

}  // namespace earful
