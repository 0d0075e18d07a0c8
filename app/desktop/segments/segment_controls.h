#pragma once

#include <QWidget>

#include "pipeline/segments/options.h"

class QGridLayout;
class QSlider;

namespace earful::desktop {

/// A preset, and sliders that start from it.
class SegmentControls : public QWidget {
    Q_OBJECT
public:
    SegmentControls();

    SegmentOptions options() const;

Q_SIGNALS:
    void changed();

private:
    /// It counts hundredths: of a second, or of a probability.
    QSlider* add_slider(const QString& name, int least, int most, const QString& unit);
    void choose_preset(const QString& preset);

    QGridLayout* grid_;
    std::string preset_;
    QSlider* threshold_ = nullptr;
    QSlider* pad_before_ = nullptr;
    QSlider* pad_after_ = nullptr;
    QSlider* shortest_silence_ = nullptr;
    QSlider* shortest_speech_ = nullptr;
};

}  // namespace earful::desktop
