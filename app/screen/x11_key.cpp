#include "app/screen/x11_key.h"

#include "app/screen/x11_connection.h"

namespace earful::screen {

struct X11Key::Grab {
    X11Connection display = connect_to_x11();
    KeyCode code = 0;
};

X11Key::X11Key(Chord chord) : grab_(std::make_unique<Grab>()) {
    Display* display = grab_->display.get();
    grab_->code = XKeysymToKeycode(display, chord.keysym);
    if (grab_->code == 0) fail("this keyboard has no {}; choose another key", chord.trigger());
    XkbSetDetectableAutoRepeat(display, True, nullptr);
    const unsigned before = x11_refusals;
    for (const int locks : {0, LockMask, Mod2Mask, LockMask | Mod2Mask})  // Caps Lock and Num Lock.
        XGrabKey(display, grab_->code, chord.modifiers | static_cast<unsigned>(locks),
                 DefaultRootWindow(display), False, GrabModeAsync, GrabModeAsync);
    XSync(display, False);
    if (x11_refusals != before)
        fail("another program has taken the key to hold; choose another in Settings");
}

X11Key::~X11Key() = default;

int X11Key::descriptor() const {
    return XConnectionNumber(grab_->display.get());
}

std::vector<bool> X11Key::news() {
    std::vector<bool> presses;
    while (XPending(grab_->display.get()) > 0) {
        XEvent event;
        XNextEvent(grab_->display.get(), &event);
        if ((event.type == KeyPress || event.type == KeyRelease) &&
            event.xkey.keycode == grab_->code)
            presses.push_back(event.type == KeyPress);
    }
    return presses;
}

}  // namespace earful::screen
