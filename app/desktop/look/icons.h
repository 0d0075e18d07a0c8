#pragma once

#include <QIcon>

#include "app/desktop/look/colours.h"

// Icons, drawn in the theme's colours.
namespace earful::desktop {

enum class Symbol : std::uint8_t {
    microphone,
    files,
    text,
    waveform,
    sliders,
    play,
    pause,
    stop,
    captions,
    plus,
    minus,
    fit,
    contrast,
    close,
    up,
    down,
};

/// Drawn at whatever size is asked for, in that colour of the theme in use.
QIcon icon_of(Symbol symbol, QColor Colours::*ink = &Colours::text);

/// The same picture as assets/earful.svg.
QIcon application_icon();

}  // namespace earful::desktop
