#pragma once

#include <QTimer>
#include <QWidget>

#include "app/desktop/work.h"
#include "audio/capture/player.h"

class QLabel;
class QToolButton;

namespace earful::desktop {

class Waveform;

/// A waveform with the controls that play it.
class AudioPanel : public QWidget {
    Q_OBJECT
public:
    /// `beside` goes between the clock and the zoom buttons.
    AudioPanel(int waveform_height, QWidget* beside);

    Waveform& waveform() { return *waveform_; }

    /// Replaces the audio by an empty store, for a job to fill. Null after `failed`.
    std::shared_ptr<AudioStore> start_audio(Samples expected_duration);
    /// Shows what the store has gained.
    void refresh();

    /// Plays that stretch, or if it was playing on to the end, goes on from there.
    void play(Interval time);
    /// Moves the playhead, without starting to play.
    void seek(Samples position);
    void toggle();
    void stop();
    bool is_playing() const { return player_ != nullptr; }

Q_SIGNALS:
    /// Playback, or a click on the waveform, has reached this.
    void reached(earful::Samples position);
    void failed(const QString& message);

protected:
    void hideEvent(QHideEvent* event) override;

private:
    void start_player(Interval time);
    void show_state();

    Waveform* waveform_;
    QToolButton* play_;
    QLabel* clock_;
    std::shared_ptr<AudioStore> audio_;
    std::shared_ptr<Player> player_;
    bool plays_on_ = false;
    QTimer ticker_;
    Work playing_;
};

}  // namespace earful::desktop
