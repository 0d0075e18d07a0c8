#include "pipeline/window_decoder.h"

#include <algorithm>

namespace earful {
namespace {

/// Less speech than this after a recogniser's last phrase is only the error in that phrase's time.
constexpr Samples least_leftover_speech = milliseconds(300);

}  // namespace

WindowDecoder::WindowDecoder(Recogniser& recogniser, std::string language,
                             const Cancellation& cancellation)
    : recogniser_(recogniser),
      language_(std::move(language)),
      cancellation_(cancellation),
      batch_(recogniser.open_batch()) {}

void WindowDecoder::submit(Window window) {
    start(std::move(window));
    while (batch_->size() >= batch_->capacity()) advance();
}

void WindowDecoder::start(Window window) {
    auto clip = recogniser_.open_clip();
    clip->append(window.audio());
    if (language_.empty()) language_ = clip->detect_language(cancellation_).front().language;
    DecodeRequest request;
    request.language = language_;
    batch_->add(*clip, std::move(request), cancellation_);
    const ClipStream* key = clip.get();
    jobs_.emplace(key, Job{std::move(window), std::move(clip)});
}

bool WindowDecoder::advance() {
    if (jobs_.empty()) return false;
    std::vector<DecodeBatch::Finished> finished;
    while (finished.empty()) {
        cancellation_.throw_if_requested();
        finished = batch_->step();
    }
    for (auto& [clip, recognition] : finished) {
        const Window window = std::move(jobs_.at(clip).window);
        jobs_.erase(clip);
        collect(window, std::move(recognition));
    }
    return true;
}

void WindowDecoder::collect(const Window& window, Recognition recognition) {
    auto& segments = finished_[window.pieces().front().source.start];
    for (Phrase& phrase : recognition.phrases) {
        for (Word& word : phrase.words) word.time = window.to_source(word.time);
        segments.push_back({window.to_source(phrase.time), std::move(phrase.text), language_,
                            std::move(phrase.words)});
    }
    if (recognition.stopped_at.value_or(0) == 0) return;
    Window rest = window.rest_from(*recognition.stopped_at);
    if (rest.speech_length() >= least_leftover_speech) start(std::move(rest));
}

Samples WindowDecoder::backlog() const {
    Samples total = 0;
    for (const auto& [clip, job] : jobs_) total += job.window.length();
    return total;
}

std::vector<Transcript::Segment> WindowDecoder::take_segments() {
    std::vector<Transcript::Segment> all;
    for (auto& [start, segments] : finished_) {
        for (auto& segment : segments) {
            if (!all.empty())
                segment.time.start = std::max(segment.time.start, all.back().time.end);
            segment.time.end = std::max(segment.time.end, segment.time.start);
            all.push_back(std::move(segment));
        }
    }
    finished_.clear();
    return all;
}

}  // namespace earful
