#pragma once

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
}

#include <memory>
#include <new>

// Owning FFmpeg's objects. Only this folder's sources may include it.
namespace earful {

template <class T, void (*release)(T**)>
struct Releaser {
    void operator()(T* object) const { release(&object); }
};
template <class T, void (*release)(T**)>
using Owned = std::unique_ptr<T, Releaser<T, release>>;

template <class T>
T* allocated(T* object) {
    if (object == nullptr) throw std::bad_alloc();
    return object;
}

}  // namespace earful
