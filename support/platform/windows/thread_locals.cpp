// MinGW frees a thread's thread_local objects before it runs their destructors. The linker sends
// their registration here instead. They are freed by the destructor of a pthread key, and those run
// in the order in which the keys were made, so ours is made first.

#include <pthread.h>

#include <memory>
#include <new>

namespace {

struct Destructor {
    void (*run)(void*);
    void* object;
    Destructor* earlier;
};

pthread_key_t destructors_key;

void run_destructors(void* latest) {
    while (latest != nullptr) {
        const std::unique_ptr<Destructor> one(static_cast<Destructor*>(latest));
        one->run(one->object);
        latest = one->earlier;
    }
}

[[gnu::constructor(101)]] void make_destructors_key() {
    pthread_key_create(&destructors_key, run_destructors);
}

}  // namespace

// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" int __wrap___cxa_thread_atexit(void (*run)(void*), void* object, void* /*library*/) {
    auto* earlier = static_cast<Destructor*>(pthread_getspecific(destructors_key));
    const auto* latest = new (std::nothrow) Destructor{run, object, earlier};
    return latest == nullptr ? -1 : pthread_setspecific(destructors_key, latest);
}
