#pragma once

#include <QObject>
#include <atomic>

#include "app/desktop/work.h"
#include "pipeline/transcript/events.h"

namespace earful::desktop {

struct Preferences;

/// Models stay loaded for as long as one of these is kept. Destroying it can be slow.
using ModelHold = std::shared_ptr<void>;

/// One dictation, from the opening of the microphone to its text.
class Take : public QObject {
    Q_OBJECT
public:
    struct Progress {
        bool hears = false;  ///< Whether samples are coming.
        bool in_speech = false;
        float level = 0;  ///< The recent peak; full scale is 1.
        bool is_loading = true;
        std::optional<double> downloaded{};  ///< The share of a model's file, while one is coming.
    };

    struct Result {
        std::string text{};
        QString trouble{};  ///< Why some or all of the text may be missing.
        bool has_failed = false;
        ModelHold models{};
    };

    enum class Purpose : std::uint8_t {
        listening,
        loading,  ///< It opens no microphone, and ends once the models are loaded.
    };

    /// Destroying it closes the microphone, and gives up the text.
    Take(const Preferences& preferences, Purpose purpose);

    /// Closes the microphone in a moment, and finishes what was said.
    void stop() { *is_stopped_ = true; }
    bool is_stopped() const { return *is_stopped_; }
    bool is_over() const { return !work_.is_running(); }
    const Progress& progress() const { return progress_; }
    Result& result() { return result_; }

Q_SIGNALS:
    void progressed();
    void warned(const QString& message);
    /// Also without `stop`, after a failure or a minute of silence.
    void ended();

private:
    void take_news(const Progress& now, const std::vector<LiveEvent>& events);
    void hear(const LiveEvent& event);

    std::shared_ptr<std::atomic<bool>> is_stopped_ = std::make_shared<std::atomic<bool>>();
    Progress progress_;
    Result result_;
    Work work_;
};

}  // namespace earful::desktop
