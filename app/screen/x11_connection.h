#pragma once

#include <X11/XKBlib.h>
#include <X11/Xlib.h>

#include <atomic>
#include <memory>

#include "support/error.h"

// Only for this folder's sources, since it brings in Xlib's macros.
namespace earful::screen {

using X11Connection = std::unique_ptr<Display, decltype(&XCloseDisplay)>;

/// Counts the refused requests for a key that another program holds.
inline std::atomic<unsigned> x11_refusals = 0;

/// Throws Error.
inline X11Connection connect_to_x11() {
    X11Connection display(XOpenDisplay(nullptr), XCloseDisplay);
    if (!display) fail("there is no X server to type into; run this on a desktop");
    // Xlib's own handler ends the program at any error, even at a window that has just closed.
    XSetErrorHandler([](Display*, XErrorEvent* error) {
        if (error->error_code == BadAccess) ++x11_refusals;
        return 0;
    });
    return display;
}

}  // namespace earful::screen
