#include "app/desktop/widgets/audio_panel.h"

#include <QHideEvent>

#include "app/desktop/stored_file.h"
#include "app/desktop/strings.h"
#include "app/desktop/widgets/controls.h"
#include "app/desktop/widgets/waveform.h"
#include "support/error.h"

namespace earful::desktop {

AudioPanel::AudioPanel(int waveform_height, QWidget* beside)
    : waveform_(new Waveform),
      play_(make_tool(Symbol::play, "Play", [this] { toggle(); })),
      clock_(make_label({}, "muted")) {
    waveform_->setMinimumHeight(waveform_height * 3 / 4);
    waveform_->setMaximumHeight(waveform_height);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(8);
    layout->addWidget(waveform_);
    layout->addLayout(
        make_row({play_, clock_, beside,
                  make_tool(Symbol::minus, "Zoom out", [this] { waveform_->zoom(2); }),
                  make_tool(Symbol::plus, "Zoom in", [this] { waveform_->zoom(0.5); }),
                  make_tool(Symbol::fit, "Show all", [this] { waveform_->zoom(1e6); })}));
    clock_->setContentsMargins(0, 0, 12, 0);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);

    add_shortcut(this, Qt::CTRL | Qt::Key_Space, [this] { toggle(); });
    connect(waveform_, &Waveform::toggled, this, &AudioPanel::toggle);
    connect(waveform_, &Waveform::sought, this, [this](Samples position) {
        seek(position);
        Q_EMIT reached(position);
    });
    ticker_.setInterval(40);
    connect(&ticker_, &QTimer::timeout, this, [this] {
        waveform_->set_playhead(player_->position());
        show_state();
        Q_EMIT reached(waveform_->playhead());
    });
}

std::shared_ptr<AudioStore> AudioPanel::start_audio(Samples expected_duration) {
    stop();
    Work::dispose_of(std::move(audio_));
    try {
        create_folder(cache_folder());
        audio_ = std::make_shared<AudioStore>(cache_folder());
    } catch (const Error& error) {
        Q_EMIT failed(sentence_of(error));
    }
    waveform_->set_audio(audio_);
    waveform_->set_duration(expected_duration);
    show_state();
    return audio_;
}

void AudioPanel::refresh() {
    if (audio_) waveform_->set_duration(std::max(waveform_->duration(), audio_->length()));
    show_state();
}

void AudioPanel::play(Interval time) {
    plays_on_ = plays_on_ && is_playing();
    start_player({time.start, plays_on_ ? waveform_->duration() : time.end});
}

void AudioPanel::seek(Samples position) {
    if (plays_on_ && is_playing()) return start_player({position, waveform_->duration()});
    stop();
    waveform_->set_playhead(position);
    show_state();
}

void AudioPanel::toggle() {
    if (is_playing()) return stop();
    const bool is_at_end = waveform_->playhead() > waveform_->duration() - milliseconds(100);
    plays_on_ = true;
    start_player({is_at_end ? 0 : waveform_->playhead(), waveform_->duration()});
}

void AudioPanel::start_player(Interval time) {
    waveform_->set_playhead(time.start);
    if (audio_ && audio_->length() > 0 && !(player_ && player_->jump_to(time))) {
        player_ = std::make_shared<Player>(*audio_, time);
        playing_.start([player = player_,
                        audio = audio_](Work::Link& link) { player->run(link.cancellation()); },
                       [this](const Work::Outcome& outcome) {
                           waveform_->set_playhead(player_->position());
                           stop();
                           if (!outcome.error.isEmpty()) Q_EMIT failed(outcome.error);
                       });
        ticker_.start();
    }
    show_state();
}

void AudioPanel::stop() {
    playing_.drop();
    ticker_.stop();
    player_.reset();
    show_state();
}

void AudioPanel::hideEvent(QHideEvent* event) {
    if (!event->spontaneous()) stop();  // Another page is shown; a minimised window plays on.
}

void AudioPanel::show_state() {
    clock_->setText(clock_of(waveform_->playhead()) + " / " + clock_of(waveform_->duration()));
    play_->setEnabled(audio_ && audio_->length() > 0);
    const QString name = is_playing() ? "Pause" : "Play";
    if (name == play_->accessibleName()) return;
    play_->setIcon(icon_of(is_playing() ? Symbol::pause : Symbol::play));
    play_->setAccessibleName(name);
    play_->setToolTip(name + " (Ctrl+Space)");
}

}  // namespace earful::desktop
