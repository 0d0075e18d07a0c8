#pragma once

#include <atomic>
#include <cstddef>

// Sleeping until an atomic value changes. GCC 12's own way loses wake-ups on Windows.
namespace earful {

#ifdef _WIN32
void wait_at_address(const void* value, const void* old, std::size_t bytes);
void wake_at_address(const void* value);

template <class Value>
void wait_while(const std::atomic<Value>& value, Value old) {
    while (value.load() == old) wait_at_address(&value, &old, sizeof old);
}

template <class Value>
void wake_all(std::atomic<Value>& value) {
    wake_at_address(&value);
}
#else
template <class Value>
void wait_while(const std::atomic<Value>& value, Value old) {
    value.wait(old);
}

template <class Value>
void wake_all(std::atomic<Value>& value) {
    value.notify_all();
}
#endif

}  // namespace earful
