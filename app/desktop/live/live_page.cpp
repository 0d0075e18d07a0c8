#include "app/desktop/live/live_page.h"

#include <QClipboard>
#include <QComboBox>
#include <QGuiApplication>
#include <QStackedWidget>

#include "app/desktop/live/level_meter.h"
#include "app/desktop/live/live_view.h"
#include "app/desktop/settings.h"
#include "app/desktop/strings.h"
#include "app/desktop/widgets/banner.h"
#include "audio/capture/devices.h"
#include "pipeline/live/recordings.h"
#include "support/error.h"

namespace earful::desktop {
namespace {

constexpr Samples notable_lag = milliseconds(3000);
constexpr const char* hints_wait =
    "Your changes to Names and terms are not used in this recording, but from the next.";
constexpr const char* idle_captions = "Captions appear here once you press Start.";

QString activity_of(const LiveStatus& status, bool is_paused) {
    if (status.stopping) return "Finishing what was said…";
    if (is_paused) return "Paused; nothing is recorded";
    if (std::ranges::any_of(status.sources, &LiveStatus::Source::lost))
        return "Waiting for the device to return";
    if (status.loading) return "Recording; the model is loading";
    if (status.lag > notable_lag)
        return "Listening, " + QString::number(status.lag / sample_rate) + " s behind";
    return "Listening";
}

}  // namespace

LivePage::LivePage(Settings& settings)
    : settings_(settings),
      start_(make_button({}, [this] { toggle(); })),
      pause_(make_button({}, [this] { show_controls(); })),
      source_(make_choice(
          "Listen to", {{"Microphone", "microphone"}, {"System audio", "system"}, {"Both", "both"}},
          [this](const QString& source) { settings_.set(&Preferences::source, source); })),
      microphone_(make_choice(
          "Microphone", {{"Default device", ""}},
          [this](const QString& name) { settings_.set(&Preferences::microphone, name); })),
      copy_(make_button("Copy",
                        [this] { QGuiApplication::clipboard()->setText(view_->toPlainText()); })),
      show_captions_(
          make_button("Captions", [this] { captions_.setVisible(show_captions_->isChecked()); })),
      banner_(new Banner),
      body_(new QStackedWidget),
      view_(new LiveView),
      status_(new ElidedLabel),
      gauges_{{{make_label("Microphone", "muted"), new LevelMeter("Microphone level")},
               {make_label("System", "muted"), new LevelMeter("System audio level")}}},
      captions_(settings) {
    build_layout();
    captions_.start_anew(idle_captions);
    connect(&captions_, &Captions::closed, this, [this] { show_captions_->setChecked(false); });
    connect(&settings, &Settings::changed, this, &LivePage::show_controls);
    connect(&run_, &LiveRun::heard, this, &LivePage::hear);
    connect(&run_, &LiveRun::progressed, this, &LivePage::show_status);
    connect(&run_, &LiveRun::ended, this, &LivePage::finish);
    add_shortcut(this, Qt::CTRL | Qt::Key_Space, [this] { pause_->click(); });
    add_shortcut(this, Qt::CTRL | Qt::Key_T, [this] { show_captions_->click(); });
    show_controls();
    recover_recordings();
}

void LivePage::build_layout() {
    start_->setMinimumWidth(96);
    start_->setToolTip("Ctrl+R");
    pause_->setCheckable(true);
    pause_->setToolTip("Ctrl+Space");
    show_captions_->setCheckable(true);
    show_captions_->setIcon(icon_of(Symbol::captions));
    show_captions_->setToolTip("Show the last two lines above other windows (Ctrl+T)");
    show_choice(source_, settings_->source);
    microphone_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    microphone_->setMaximumWidth(320);
    set_tone(status_, "muted");
    body_->addWidget(
        make_empty_state(Symbol::microphone, "Press Start, and speak",
                         "The text appears as you talk, and is saved with the recording.\n"
                         "For a call or a video, choose system audio."));
    body_->addWidget(view_);

    QHBoxLayout* controls = make_row({start_, pause_, source_, microphone_, nullptr});
    controls->setStretchFactor(microphone_, 1);
    controls->insertSpacing(2, 8);
    QHBoxLayout* heading = make_row({make_title("Live"), copy_, show_captions_});
    QHBoxLayout* levels =
        make_row({status_, gauges_[0].name, gauges_[0].meter, gauges_[1].name, gauges_[1].meter});
    lay_out_column(this, page_margins, {{heading}, {controls}, {banner_}, {body_, 1}, {levels}});
    set_first_focus(this, start_);
}

void LivePage::showEvent(QShowEvent* /*event*/) {
    if (!run_.is_running() && !listing_.is_running()) list_microphones();
}

void LivePage::list_microphones() {
    listing_.start(
        [this](Work::Link& link) {
            link.post([this, devices = list_devices()] {
                while (microphone_->count() > 1) microphone_->removeItem(1);
                for (const Device& device : devices) {
                    if (device.kind == DeviceKind::microphone)
                        microphone_->addItem(to_qt(device.description), to_qt(device.name));
                }
                const QString& chosen = settings_->microphone;
                if (!chosen.isEmpty() && microphone_->findData(chosen) < 0)
                    microphone_->addItem("Not connected: " + chosen, chosen);
                show_choice(microphone_, chosen);
            });
        },
        [](const Work::Outcome&) {});  // Starting would meet the same fault, and tell of it.
}

void LivePage::recover_recordings() {
    // They are listed now, so that a session which starts meanwhile is not among them.
    recovery_.start(
        [this, found = unfinished_recordings(recordings_folder(*settings_))](Work::Link& link) {
            for (const auto& events : found) try {
                    link.post([this, transcript = finish_recording(events)] {
                        Q_EMIT recorded(transcript);
                        banner_->tell("The recording " + text_of(transcript.stem()) +
                                          " was cut short. What it had saved has been recovered.",
                                      "Review",
                                      [this, transcript] { Q_EMIT review_wanted(transcript); });
                    });
                } catch (const Error& error) {
                    link.post([this, message = sentence_of(error)] { banner_->warn(message); });
                }
        },
        [this](const Work::Outcome& outcome) { banner_->warn(outcome.error); });
}

void LivePage::toggle() {
    if (run_.is_running()) return run_.stop();
    if (!settings_->has_model()) return Q_EMIT needs_model();
    has_text_ = is_corrected_ = false;
    shown_transcript_.clear();
    latest_warnings_.clear();
    hints_in_use_ = settings_->hints;
    banner_->hide();
    view_->start_anew();
    body_->setCurrentWidget(view_);
    captions_.start_anew("Listening…");
    status_->setText("Opening the device…");
    Q_EMIT running_changed(true);
    run_.start(*settings_);
    show_controls();
}

void LivePage::drop_text() {
    is_corrected_ = true;
    if (run_.is_running()) return show_controls();
    has_text_ = false;
    shown_transcript_.clear();
    view_->start_anew();
    body_->setCurrentIndex(0);
    show_controls();
}

void LivePage::hear(const LiveEvent& event) {
    has_text_ = has_text_ || std::holds_alternative<CommitEvent>(event);
    if (std::holds_alternative<CommitEvent>(event)) latest_warnings_.clear();
    copy_->setEnabled(has_text_ && !is_corrected_);
    view_->add(event);
    captions_.add(event);
    if (const auto* notice = std::get_if<Notice>(&event)) {
        if (notice->is_warning) {
            latest_warnings_ += sentence_of(notice->text);
            return banner_->warn(latest_warnings_.join(' '));
        }
        banner_->tell(sentence_of(notice->text));
    }
}

void LivePage::show_status(const LiveStatus& status) {
    if (!status.saved_prefix.empty()) shown_transcript_ = status.saved_prefix + ".json";
    const bool is_paused = pause_->isChecked();
    status_->setText(clock_of(status.position) + "  ·  " + activity_of(status, is_paused));
    for (const LiveStatus::Source& source : status.sources)
        gauges_.at(static_cast<std::size_t>(source.kind))
            .meter->show_level(is_paused ? 0 : source.level, source.in_speech);
}

void LivePage::finish(const std::filesystem::path& transcript, const QString& error) {
    shown_transcript_ = transcript;
    view_->drop_drafts();
    captions_.start_anew(idle_captions);
    pause_->setChecked(false);
    if (!has_text_) body_->setCurrentIndex(0);
    for (const Gauge& gauge : gauges_) gauge.meter->show_level(0, false);
    if (!transcript.empty()) {
        Q_EMIT recorded(transcript);
        if (settings_->hints != hints_in_use_) latest_warnings_ += hints_wait;
        banner_->tell_with(latest_warnings_.join(' '),
                           (has_text_ ? "Saved in " : "No speech was heard. The recording is in ") +
                               short_text_of(transcript.parent_path()) + '.',
                           "Review", [this, transcript] { Q_EMIT review_wanted(transcript); });
    }
    banner_->warn(error);
    if (transcript.empty()) recover_recordings();  // A full disk leaves a part.
    if (is_corrected_) drop_text();
    show_controls();
    Q_EMIT running_changed(false);
}

void LivePage::show_controls() {
    const bool is_running = run_.is_running();
    const bool is_paused = pause_->isChecked();
    run_.set_paused(is_paused);
    if (is_running && settings_->hints != hints_in_use_) banner_->warn(hints_wait);
    start_->setText(is_running ? "Stop" : "Start");
    start_->setIcon(icon_of(is_running ? Symbol::stop : Symbol::microphone, &Colours::on_accent));
    set_tone(start_, is_running ? "danger" : "primary");
    pause_->setText(is_paused ? "Resume" : "Pause");
    pause_->setIcon(icon_of(is_paused ? Symbol::play : Symbol::pause));
    pause_->setEnabled(is_running);
    copy_->setEnabled(has_text_ && !is_corrected_);
    source_->setEnabled(!is_running);

    const std::array is_used{settings_->source != "system",
                             settings_->source == "system" || settings_->source == "both"};
    microphone_->setEnabled(!is_running && is_used[0]);
    for (std::size_t kind = 0; kind < gauges_.size(); ++kind) {
        gauges_.at(kind).name->setVisible(is_used.at(kind));
        gauges_.at(kind).meter->setVisible(is_used.at(kind));
    }
    if (!is_running)
        status_->setText(settings_->model.isEmpty()
                             ? "No model yet"
                             : "Ready, with " + text_of(to_path(settings_->model).filename()));
}

}  // namespace earful::desktop
