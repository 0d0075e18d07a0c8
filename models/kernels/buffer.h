#pragma once

#include <cstddef>
#include <cstdlib>
#include <memory>

namespace earful {

/// Cache-line aligned memory for `std::free`; large blocks ask for huge pages.
void* allocate_aligned(std::size_t bytes);

/// An aligned array that is not initialised, so pages never written cost nothing.
template <class T>
class Buffer {
public:
    Buffer() = default;
    explicit Buffer(std::size_t size)
        : data_(static_cast<T*>(allocate_aligned(size * sizeof(T)))), size_(size) {}

    T* data() { return data_.get(); }
    const T* data() const { return data_.get(); }

    /// Growing loses the contents.
    T* at_least(std::size_t size) {
        if (size > size_) *this = Buffer(size);
        return data();
    }

private:
    struct Free {
        void operator()(T* data) const { std::free(data); }
    };

    std::unique_ptr<T, Free> data_;
    std::size_t size_ = 0;
};

}  // namespace earful
