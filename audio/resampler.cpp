#include "audio/resampler.h"

#include <samplerate.h>

#include <algorithm>
#include <array>
#include <map>
#include <mutex>

#include "audio/tabulated_filter.h"
#include "support/clock.h"
#include "support/error.h"

namespace earful {

namespace {

constexpr int sinc_zero_crossings = 20;  // Of SRC_SINC_FASTEST.
constexpr std::size_t most_tables = 16;

/// Making one takes as long as resampling a second or two, so recent ones are kept.
std::shared_ptr<const TabulatedFilter> table_for(int source_rate) {
    static std::mutex mutex;
    static std::map<int, std::shared_ptr<const TabulatedFilter>> tables;
    const std::scoped_lock lock(mutex);
    if (tables.size() > most_tables) tables.clear();
    auto& table = tables[source_rate];
    if (table) return table;
    table = std::make_shared<TabulatedFilter>(
        source_rate, sinc_zero_crossings, [&](std::span<const float> input) {
            std::vector<float> output;
            Resampler direct(source_rate, Resampler::Method::direct);
            direct.push(input, output);
            direct.finish(output);
            return output;
        });
    return table;
}

}  // namespace

Resampler::Resampler(int source_rate, Method method)
    : source_rate_(source_rate), state_(nullptr, src_delete) {
    if (source_rate < lowest_rate || source_rate > highest_rate) {
        fail("a sample rate of {} Hz is outside {} to {} Hz; check the source", source_rate,
             lowest_rate, highest_rate);
    }
    if (source_rate == sample_rate) return;
    if (method == Method::tabulated && TabulatedFilter::suits(source_rate)) {
        table_ = table_for(source_rate);
        held_.resize(static_cast<std::size_t>(-table_->first_input(0)));
        return;
    }
    // The slower filters only widen the band above 6.4 kHz.
    int error = 0;
    state_.reset(src_new(SRC_SINC_FASTEST, 1, &error));
    if (!state_) fail("cannot start the resampler: {}", src_strerror(error));
}

void Resampler::push(std::span<const float> input, std::vector<float>& output) {
    if (!state_ && !table_) {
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

void Resampler::convert_by_table(std::span<const float> input, std::vector<float>& output) {
    held_.insert(held_.end(), input.begin(), input.end());
    const std::int64_t origin = table_->first_input(produced_);
    std::size_t at = 0;
    while (at + table_->length() <= held_.size()) {
        output.push_back(table_->apply(produced_++, &held_[at]));
        at = static_cast<std::size_t>(table_->first_input(produced_) - origin);
    }
    held_.erase(held_.begin(), held_.begin() + static_cast<std::ptrdiff_t>(at));
}

void Resampler::convert(std::span<const float> input, std::vector<float>& output) {
    if (table_) return convert_by_table(input, output);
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
