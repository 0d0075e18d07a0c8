#include "audio/mix.h"

#include <list>

#include "audio/audio_reader.h"

namespace earful {

void mix_files(std::span<const std::filesystem::path> files, std::size_t track,
               const Cancellation& cancellation,
               const std::function<void(std::span<const float>)>& sink) {
    std::list<AudioReader> readers;
    for (const auto& file : files) {
        const Track main = readers.emplace_back(file, Observer::nobody(), cancellation).track();
        if (track == 0 || track == main.number || track > main.count) continue;
        readers.pop_back();
        readers.emplace_back(file, Observer::nobody(), cancellation,
                             DecoderOptions{.track = std::to_string(track)});
    }

    std::vector<float> sum;  // From `stored` on.
    Samples stored = 0;
    while (!readers.empty()) {
        const auto last = std::ranges::min_element(readers, {}, &AudioReader::position);
        const auto whole = static_cast<std::size_t>(last->position() - stored);
        sink(std::span(sum).first(whole));
        sum.erase(sum.begin(), sum.begin() + static_cast<std::ptrdiff_t>(whole));
        stored = last->position();

        const auto samples = last->read();
        sum.resize(std::max(sum.size(), samples.size()));
        std::ranges::transform(samples, sum, sum.begin(), std::plus());
        if (samples.empty()) readers.erase(last);
    }
}

}  // namespace earful
