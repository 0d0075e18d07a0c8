#include "audio/live/pushed_audio.h"

#include <utility>

namespace earful {
namespace {

constexpr auto poll_interval = std::chrono::milliseconds(10);
constexpr auto largest_piece = static_cast<std::size_t>(milliseconds(100));

class Forwarder final : public Producer {
public:
    Forwarder(std::shared_ptr<Mailbox> source, int rate)
        : source_(std::move(source)), rate_(rate) {}

    SourceInfo info() const override { return {"pushed", DeviceKind::microphone, rate_}; }
    void stop() override { source_->close(); }
    void run(Mailbox& mailbox) override {
        while (!source_->ended()) {
            for (Mailbox::Item& item : source_->take(Mailbox::capacity))
                std::visit([&](auto& content) { mailbox.post(std::move(content)); }, item);
            std::this_thread::sleep_for(poll_interval);
        }
    }

private:
    std::shared_ptr<Mailbox> source_;
    int rate_;
};

}  // namespace

std::unique_ptr<Producer> PushedAudio::producer() const {
    return std::make_unique<Forwarder>(waiting_, resampler_.source_rate());
}

void PushedAudio::push(std::span<const float> samples) {
    while (!is_finished_ && !samples.empty()) {
        const auto next = samples.first(std::min(samples.size(), largest_piece));
        std::vector<float> piece(next.begin(), next.end());
        samples = samples.subspan(piece.size());
        for (float& sample : piece) sample = std::isfinite(sample) ? sample : 0;
        std::vector<float> resampled;
        resampler_.push(piece, resampled);
        waiting_->post(resampled);
    }
}

void PushedAudio::finish() {
    if (std::exchange(is_finished_, true)) return;
    std::vector<float> tail;
    resampler_.finish(tail);
    waiting_->post(tail);
    waiting_->close();
}

}  // namespace earful
