#pragma once

#include <QPainter>
#include <QProgressBar>
#include <cmath>

#include "app/desktop/look/colours.h"

namespace earful::desktop {

/// A source's recent peak, from -60 dB to full scale. It is coloured while speech is heard.
class LevelMeter : public QProgressBar {
public:
    explicit LevelMeter(const QString& name) {
        setAccessibleName(name);
        setRange(0, steps);
        setValue(0);
        setFixedWidth(steps * 6);
    }

    void show_level(float peak, bool in_speech) {
        const float decibels = 20 * std::log10(std::max(peak, 1e-6F));
        const int lit =
            std::clamp(steps + static_cast<int>(decibels / decibels_per_step), 0, steps);
        if (lit == value() && in_speech == in_speech_) return;
        in_speech_ = in_speech;
        setValue(lit);
        update();
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        const QColor lit = in_speech_ ? colours().accent : colours().muted;
        const int pitch = width() / steps;
        for (int step = 0; step < steps; ++step)
            painter.fillRect(step * pitch, 0, pitch - 2, height(),
                             step < value() ? lit : colours().border);
    }

private:
    static constexpr int steps = 15;
    static constexpr float decibels_per_step = 4;

    bool in_speech_ = false;
};

}  // namespace earful::desktop
