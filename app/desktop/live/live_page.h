#pragma once

#include <QWidget>

#include "app/desktop/live/captions.h"
#include "app/desktop/live/live_run.h"

class QComboBox;
class QLabel;
class QPushButton;
class QStackedWidget;

// The Live page: the choice of devices, the text as it arrives, and the captions.
namespace earful::desktop {

class Banner;
class LevelMeter;
class LiveView;

class LivePage : public QWidget {
    Q_OBJECT
public:
    explicit LivePage(Settings& settings);

    /// Starts or stops.
    void toggle();
    const LiveRun& run() const { return run_; }
    /// Where the text that it shows is saved, if anywhere.
    const std::filesystem::path& shown_transcript() const { return shown_transcript_; }
    /// For when that is corrected, since Copy would bring back what was taken out. While it runs,
    /// only Copy goes.
    void drop_text();

Q_SIGNALS:
    void needs_model();
    void running_changed(bool is_running);
    /// A session has ended, or one that a crash cut short has been completed.
    void recorded(const std::filesystem::path& transcript);
    void review_wanted(const std::filesystem::path& transcript);

protected:
    void showEvent(QShowEvent* event) override;

private:
    struct Gauge {
        QLabel* name;
        LevelMeter* meter;
    };

    void build_layout();
    void list_microphones();
    void recover_recordings();
    void hear(const LiveEvent& event);
    void show_status(const LiveStatus& status);
    void finish(const std::filesystem::path& transcript, const QString& error);
    void show_controls();

    Settings& settings_;
    QPushButton* start_;
    QPushButton* pause_;
    QComboBox* source_;
    QComboBox* microphone_;
    QPushButton* copy_;
    QPushButton* show_captions_;
    Banner* banner_;
    QStackedWidget* body_;
    LiveView* view_;
    QLabel* status_;
    std::array<Gauge, 2> gauges_;  ///< By DeviceKind.
    Captions captions_;
    std::filesystem::path shown_transcript_;
    QString hints_in_use_;
    QStringList latest_warnings_;  ///< Since the last text.
    bool has_text_ = false;
    bool is_corrected_ = false;
    LiveRun run_;
    Work listing_;
    Work recovery_;
};

}  // namespace earful::desktop
