#include "pipeline/engine/engine.h"

#include <map>
#include <mutex>

#include "pipeline/live/recordings.h"
#include "support/platform/machine.h"

namespace earful {

std::shared_ptr<Engine> Engine::shared(std::size_t threads, Precision precision) {
    static std::mutex mutex;
    static std::map<std::pair<std::size_t, Precision>, std::weak_ptr<Engine>> engines;
    const std::scoped_lock lock(mutex);
    std::weak_ptr<Engine>& kept = engines[{threads == 0 ? usable_cores() : threads, precision}];
    std::shared_ptr<Engine> engine = kept.lock();
    if (!engine) kept = engine = std::make_shared<Engine>(precision, threads);
    return engine;
}

std::unique_ptr<AudioReader> open_recording(const std::string& path,
                                            const Cancellation& cancellation,
                                            const std::string& track, Channels channels) {
    const auto files = path.ends_with(".jsonl") ? tracks_of_session(path)
                                                : std::vector<std::filesystem::path>{path};
    const auto open = [&](const std::filesystem::path& file) {
        return std::make_unique<AudioReader>(file, Observer::nobody(), cancellation,
                                             DecoderOptions{.track = track},
                                             files.size() > 1 ? Channels::mixed : channels);
    };
    auto reader = open(files.front());
    if (files.size() > 1) reader->add_companion(open(files.back()));
    return reader;
}

}  // namespace earful
