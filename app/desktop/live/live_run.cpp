#include "app/desktop/live/live_run.h"

#include <QDateTime>

#include "app/desktop/settings.h"
#include "app/desktop/strings.h"
#include "audio/capture/device_producer.h"
#include "pipeline/engine/engine.h"
#include "pipeline/live/recordings.h"
#include "support/platform/file.h"

namespace earful::desktop {
namespace {

constexpr auto status_interval = std::chrono::milliseconds(80);

DeviceRequest devices_of(const Preferences& preferences) {
    DeviceRequest request{{},
                          preferences.source != "system",
                          preferences.source == "system" || preferences.source == "both"};
    if (request.microphone && !preferences.microphone.isEmpty())
        request.names = {preferences.microphone.toStdString()};
    return request;
}

LiveOptions options_of(const Preferences& preferences, const Cancellation& stop) {
    const QString name = QDateTime::currentDateTime().toString("yyyy-MM-dd HH-mm-ss");
    LiveOptions options{preferences.sole_model(), default_for(Duty::live_gate),
                        preferences.usable_language(),
                        recordings_folder(preferences) / to_path(name)};
    options.speakers = preferences.speaker_options();
    options.hints = preferences.usable_hints(Use::live);
    options.style = preferences.usable_style();
    options.stop = &stop;
    options.announces_saving = false;
    options.checks_replacements = true;
    return options;
}

}  // namespace

std::filesystem::path recordings_folder(const Preferences& preferences) {
    return preferences.folder / "Recordings";
}

void LiveRun::start(const Preferences& preferences) {
    saved_prefix_.clear();
    set_paused(false);
    work_.start(
        [this, preferences, is_paused = is_paused_](Work::Link& link) {
            create_folder(recordings_folder(preferences));
            const auto engine = Engine::shared();
            const auto session =
                engine->open_stream(options_of(preferences, link.cancellation()),
                                    open_devices(choose_devices(devices_of(preferences))));
            bool is_marked = false;
            while (auto events = session->next(status_interval)) {
                session->set_paused(*is_paused);
                const LiveStatus status = session->status();
                if (!status.saved_prefix.empty() && !std::exchange(is_marked, true))
                    mark_unfinished(status.saved_prefix + ".jsonl");
                link.post([this, events = *std::move(events), status] {
                    saved_prefix_ = status.saved_prefix;
                    for (const LiveEvent& event : events) Q_EMIT heard(event);
                    Q_EMIT progressed(status);
                });
            }
        },
        [this](const Work::Outcome& outcome) {
            const std::filesystem::path transcript = saved_prefix_ + ".json";
            const bool is_saved = !saved_prefix_.empty() && is_there(transcript);
            if (is_saved) mark_finished(transcript);
            Q_EMIT ended(is_saved ? transcript : std::filesystem::path(), outcome.error);
        });
}

}  // namespace earful::desktop
