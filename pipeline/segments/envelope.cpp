#include "pipeline/segments/envelope.h"

#include <algorithm>
#include <numeric>

namespace earful {
namespace {

constexpr std::size_t most_buckets = 1U << 17U;

}  // namespace

Envelope::Bucket Envelope::joined(const Bucket& a, const Bucket& b) {
    return {std::min(a.least, b.least), std::max(a.greatest, b.greatest), a.sum + b.sum};
}

void Envelope::push(float value) {
    ++size_;
    if (room_ > 0) {
        --room_;
        buckets_.back() = joined(buckets_.back(), {value, value, value});
        return;
    }
    if (buckets_.size() == most_buckets) {
        for (std::size_t i = 0; i < most_buckets / 2; ++i)
            buckets_[i] = joined(buckets_[2 * i], buckets_[2 * i + 1]);
        buckets_.resize(most_buckets / 2);
        step_ *= 2;
    }
    buckets_.push_back({value, value, value});
    room_ = step_ - 1;
}

Envelope::Range Envelope::over(std::int64_t first, std::int64_t last) const {
    if (size_ == 0) return {};
    const std::int64_t from = std::min(first, size_ - 1) / step_;
    const std::int64_t to =
        std::clamp<std::int64_t>((last + step_ - 1) / step_, from + 1, std::ssize(buckets_));
    const auto begin = buckets_.begin() + from;
    const Bucket all = std::accumulate(begin + 1, buckets_.begin() + to, *begin, joined);
    return {all.least, all.greatest,
            all.sum / static_cast<float>(std::min(to * step_, size_) - from * step_)};
}

}  // namespace earful
