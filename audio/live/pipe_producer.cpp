#include "audio/live/pipe_producer.h"

#include <chrono>

#include "audio/audio_reader.h"

namespace earful {
namespace {

/// No live stream gets this far ahead of the wall clock.
constexpr std::chrono::duration<double> proof_of_recording = std::chrono::seconds(20);

constexpr Samples read_ahead = milliseconds(5000);

class PipeProducer final : public Producer, private Observer {
public:
    PipeProducer(const std::optional<RawFormat>& raw, const Cancellation& cancellation)
        : stop_(&cancellation), reader_("-", *this, stop_, {.prompt = true, .raw = raw}) {}

    SourceInfo info() const override {
        return {"stdin", DeviceKind::microphone, reader_.source_format().rate, Audience::of("-")};
    }
    void stop() override { stop_.request(); }
    bool can_wait() const override { return is_recording_; }

    void run(Mailbox& mailbox) override {
        mailbox_ = &mailbox;
        const auto began = std::chrono::steady_clock::now();
        for (auto samples = reader_.read(); !samples.empty(); samples = reader_.read()) {
            const std::chrono::duration<double> read(to_seconds(reader_.position()));
            if (read - (std::chrono::steady_clock::now() - began) > proof_of_recording)
                is_recording_ = true;
            mailbox.post(samples);
            while (is_recording_ && mailbox.waiting() > read_ahead && !stop_.requested()) {
                std::this_thread::sleep_for(std::chrono::milliseconds(20));
            }
        }
    }

private:
    void warning(std::string_view message) override {
        if (mailbox_ != nullptr) mailbox_->post(Notice{std::string(message)});
    }

    Cancellation stop_;
    Mailbox* mailbox_ = nullptr;
    AudioReader reader_;
    std::atomic<bool> is_recording_{false};
};

}  // namespace

std::unique_ptr<Producer> open_standard_input(const std::optional<RawFormat>& raw,
                                              const Cancellation& cancellation) {
    return std::make_unique<PipeProducer>(raw, cancellation);
}

}  // namespace earful
