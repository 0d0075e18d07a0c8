#include "pipeline/engine/engine.h"

#include <map>
#include <mutex>

#include "support/platform/machine.h"

namespace earful {

std::shared_ptr<Engine> Engine::shared(std::size_t threads) {
    static std::mutex mutex;
    static std::map<std::size_t, std::weak_ptr<Engine>> engines;
    const std::scoped_lock lock(mutex);
    std::weak_ptr<Engine>& kept = engines[threads == 0 ? usable_cores() : threads];
    std::shared_ptr<Engine> engine = kept.lock();
    if (!engine) kept = engine = std::make_shared<Engine>(Precision::int8, threads);
    return engine;
}

}  // namespace earful
