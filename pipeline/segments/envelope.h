#pragma once

#include <cstdint>
#include <vector>

namespace earful {

/// The outline of a series of any length, in bounded memory: the longer it is, the coarser.
class Envelope {
public:
    struct Range {
        float least = 0;
        float greatest = 0;
        float mean = 0;
    };

    /// It starts with this many values to a bucket.
    explicit Envelope(std::int64_t step) : step_(step) {}

    void push(float value);
    std::int64_t size() const { return size_; }
    /// Of the values from `first` to before `last`, widened to whole buckets. Zeros if it is empty.
    Range over(std::int64_t first, std::int64_t last) const;

private:
    struct Bucket {
        float least;
        float greatest;
        float sum;
    };

    static Bucket joined(const Bucket& a, const Bucket& b);

    std::int64_t step_;
    std::int64_t size_ = 0;
    std::int64_t room_ = 0;  ///< In the last bucket.
    std::vector<Bucket> buckets_;
};

}  // namespace earful
