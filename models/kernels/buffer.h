#pragma once

#include <cstddef>
#include <memory>

#include "support/platform/memory.h"

namespace earful {

/// An aligned array that is not initialised, so pages never written cost nothing.
template <class T>
class Buffer {
public:
    Buffer() = default;
    explicit Buffer(std::size_t size)
        : data_(static_cast<T*>(allocate_aligned(size * sizeof(T))), Free{size * sizeof(T)}),
          size_(size) {}

    T* data() { return data_.get(); }
    const T* data() const { return data_.get(); }

    /// Growing loses the contents.
    T* at_least(std::size_t size) {
        if (size > size_) *this = Buffer(size);
        return data();
    }

private:
    struct Free {
        std::size_t bytes;
        void operator()(T* data) const { free_aligned(data, bytes); }
    };

    std::unique_ptr<T, Free> data_{nullptr, Free{0}};
    std::size_t size_ = 0;
};

}  // namespace earful
