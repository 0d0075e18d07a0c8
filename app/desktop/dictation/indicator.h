#pragma once

#include <QImage>
#include <QWidget>

#include "app/desktop/live/level_meter.h"
#include "app/screen/wayland_overlay.h"

class QLabel;

namespace earful::desktop {

/// A small sign above all windows, which takes neither the focus nor clicks. Wayland lets an
/// ordinary window do none of that, so there a picture of it is shown, if the compositor allows.
class Indicator : public QWidget {
public:
    struct Sign {
        QString text{};  ///< Empty to show nothing.
        bool is_trouble = false;
        std::optional<float> level{};  ///< The recent peak, while the microphone is heard.
        bool in_speech = false;
    };

    Indicator();
    void show_sign(const Sign& sign);

private:
    void show_picture();

    QLabel* text_;
    LevelMeter* meter_;
    bool has_overlays_ = false;
    std::unique_ptr<screen::WaylandOverlay> overlay_;
    QImage picture_;
};

}  // namespace earful::desktop
