#pragma once

#include <QProgressBar>

namespace earful::desktop {

/// A source's recent peak, from -60 dB to full scale. It is coloured while speech is heard.
class LevelMeter : public QProgressBar {
public:
    explicit LevelMeter(const QString& name);

    void show_level(float peak, bool in_speech);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    bool in_speech_ = false;
};

}  // namespace earful::desktop
