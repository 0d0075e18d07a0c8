#pragma once

#include <QColor>

// The colours of the light and the dark theme, for what is painted by hand.
namespace earful::desktop {

/// All text colours have a contrast of at least 4.5 to 1 on `window` and `surface`.
struct Colours {
    QColor window;
    QColor surface;
    QColor border;
    QColor text;
    QColor muted;
    QColor accent;
    QColor on_accent;
    QColor warning;
    QColor danger;
};

/// Those of the theme in use.
const Colours& colours();

inline QColor faded(QColor colour, float opacity) {
    colour.setAlphaF(opacity);
    return colour;
}

}  // namespace earful::desktop
