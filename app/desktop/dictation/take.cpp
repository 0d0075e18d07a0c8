#include "app/desktop/dictation/take.h"

#include "app/desktop/settings.h"
#include "app/desktop/strings.h"
#include "audio/capture/device_producer.h"
#include "audio/live/pushed_audio.h"
#include "pipeline/engine/engine.h"
#include "support/gap_reason.h"

namespace earful::desktop {
namespace {

constexpr auto round_interval = std::chrono::milliseconds(10);
constexpr int milliseconds_between_reports = 70;
/// People let go of the key during their last sound, and that is still on its way from the device.
constexpr int milliseconds_after_release = 80;
/// So that a forgotten microphone does not stay open.
constexpr Samples longest_silence = milliseconds(60'000);

/// People speak as they press the key, and a model often drops a word that has no quiet before it.
constexpr Samples opening_silence = milliseconds(300);

class AfterSilence final : public Producer {
public:
    explicit AfterSilence(std::unique_ptr<Producer> device) : device_(std::move(device)) {}

    SourceInfo info() const override { return device_->info(); }
    void stop() override { device_->stop(); }
    void run(Mailbox& mailbox) override {
        mailbox.post(std::vector<float>(opening_silence));
        device_->run(mailbox);
    }

private:
    std::unique_ptr<Producer> device_;
};

struct EngineAndSession {
    std::shared_ptr<Engine> engine = Engine::shared();
    std::unique_ptr<LiveSession> session;
};

LiveOptions options_for(const Preferences& preferences, const Cancellation& cancellation) {
    LiveOptions options{preferences.sole_model(), default_for(Duty::live_gate),
                        preferences.language.toStdString()};
    options.hints = {preferences.hints.toStdString()};
    options.style = preferences.usable_style();
    options.final_pause = longest_silence;
    options.abandon = &cancellation;
    return options;
}

std::vector<std::unique_ptr<Producer>> open_microphone(const QString& name) {
    DeviceRequest request;
    if (!name.isEmpty()) request.names = {name.toStdString()};
    auto source = open_devices(choose_devices(request));
    source.front() = std::make_unique<AfterSilence>(std::move(source.front()));
    return source;
}

std::vector<std::unique_ptr<Producer>> no_sound() {
    std::vector<std::unique_ptr<Producer>> source;
    source.push_back(PushedAudio(sample_rate).producer());
    return source;
}

Take::Progress progress_in(const LiveStatus& status) {
    const LiveStatus::Source& source = status.sources.front();
    return {status.position > opening_silence && !source.lost, source.in_speech, source.level,
            status.loading, status.downloaded};
}

}  // namespace

Take::Take(const Preferences& preferences, Purpose purpose) {
    const auto job = [this, preferences, purpose, is_stopped = is_stopped_](Work::Link& link) {
        const bool listens = purpose == Purpose::listening;
        const auto held = std::make_shared<EngineAndSession>();
        held->session = held->engine->open_stream(
            options_for(preferences, link.cancellation()),
            listens ? open_microphone(preferences.microphone) : no_sound());

        LiveSession& session = *held->session;
        QDeadlineTimer closing(QDeadlineTimer::Forever);
        QDeadlineTimer report(0);
        while (auto events = session.next(round_interval)) {
            const Progress now = progress_in(session.status());
            if (*is_stopped && closing.isForever())
                closing.setRemainingTime(milliseconds_after_release, Qt::PreciseTimer);
            if (listens ? closing.hasExpired() : !now.is_loading) session.stop();
            if (events->empty() && !report.hasExpired()) continue;
            report.setRemainingTime(now.hears || !listens ? milliseconds_between_reports : 0);
            link.post([this, now, events = *std::move(events)] { take_news(now, events); });
        }
        link.post([this, held] { result_.models = held; });
    };
    work_.start(job, [this](const Work::Outcome& outcome) {
        result_.has_failed = !outcome.error.isEmpty();
        if (result_.has_failed) result_.trouble = outcome.error;
        Q_EMIT ended();
    });
}

void Take::take_news(const Progress& now, const std::vector<LiveEvent>& events) {
    progress_ = now;
    for (const LiveEvent& event : events) hear(event);
    Q_EMIT progressed();
}

void Take::hear(const LiveEvent& event) {
    if (const auto* commit = std::get_if<CommitEvent>(&event)) result_.text += commit->text();
    if (const auto* notice = std::get_if<Notice>(&event); notice != nullptr && notice->is_warning)
        Q_EMIT warned(sentence_of(notice->text));
    if (const auto* gap = std::get_if<GapEvent>(&event);
        gap != nullptr && gap->reason != gap_reason::noise)
        result_.trouble = "Some words may be missing (" + to_qt(gap->reason) + ").";
}

}  // namespace earful::desktop
