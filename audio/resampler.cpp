#include "audio/resampler.h"

#include <samplerate.h>

#include <algorithm>
#include <array>

#include "support/clock.h"
#include "support/error.h"

namespace earful {

Resampler::Resampler(int source_rate) : source_rate_(source_rate), state_(nullptr, src_delete) {
    if (source_rate < lowest_rate || source_rate > highest_rate) {
        fail("a sample rate of {} Hz is outside {} to {} Hz; check the source", source_rate,
             lowest_rate, highest_rate);
    }
    if (source_rate == sample_rate) return;
    // The slower filters cost as much as the model and only widen the band above 6.4 kHz.
    int error = 0;
    state_.reset(src_new(SRC_SINC_FASTEST, 1, &error));
    if (!state_) fail("cannot start the resampler: {}", src_strerror(error));
}

void Resampler::push(std::span<const float> input, std::vector<float>& output) {
    if (!state_) {
        output.insert(output.end(), input.begin(), input.end());
        return;
    }
    consumed_ += static_cast<std::int64_t>(input.size());
    convert(input, output);
}

void Resampler::finish(std::vector<float>& output) {
    // Silence pushes the tail out; the library's own flush ends a sample early or late.
    const auto wanted =
        std::max(produced_, (consumed_ * sample_rate + source_rate_ / 2) / source_rate_);
    const std::array<float, 256> silence{};
    while (produced_ < wanted) convert(silence, output);
    output.resize(output.size() - static_cast<std::size_t>(produced_ - wanted));
    produced_ = wanted;
}

void Resampler::convert(std::span<const float> input, std::vector<float>& output) {
    std::array<float, 2048> block{};
    for (bool more = !input.empty(); more;) {
        SRC_DATA data{};
        data.data_in = input.data();
        data.input_frames = static_cast<long>(input.size());
        data.data_out = block.data();
        data.output_frames = static_cast<long>(block.size());
        data.src_ratio = static_cast<double>(sample_rate) / source_rate_;
        if (const int error = src_process(state_.get(), &data); error != 0) {
            fail("resampling failed: {}", src_strerror(error));
        }
        output.insert(output.end(), block.begin(), block.begin() + data.output_frames_gen);
        produced_ += data.output_frames_gen;
        input = input.subspan(static_cast<std::size_t>(data.input_frames_used));
        more = !input.empty() || data.output_frames_gen == data.output_frames;
    }
}

}  // namespace earful
