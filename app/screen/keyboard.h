#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "support/cancellation.h"

// Typing into the window that has the focus. The clipboard is never touched.
namespace earful::screen {

/// One thread at a time.
class Keyboard {
public:
    virtual ~Keyboard() = default;

    /// `text` holds no control characters, and loses each as it is typed. Throws Error or
    /// Cancelled.
    virtual void type(std::u32string_view& text, const Cancellation& cancellation) = 0;
    /// Gives back any keys that it borrowed. Call it once programs have had time to read them.
    virtual void tidy() {}
};

/// Throws Error if there is no X server.
std::unique_ptr<Keyboard> open_x11_keyboard();

/// Null if the compositor offers no virtual keyboard, as GNOME's and KDE's do not.
std::unique_ptr<Keyboard> open_wayland_keyboard();

/// The characters that the compositor's layouts have keys for. Throws Error.
std::u32string characters_on_wayland_keys();

std::uint32_t keysym_of(char32_t character);

/// A key with its modifiers, such as Ctrl+Alt+Space.
struct Chord {
    /// Throws UsageError.
    static Chord named(const std::string& name);
    /// As the desktop's portal wants it.
    std::string trigger() const;

    std::uint32_t modifiers = 0;  ///< X11's mask.
    std::uint32_t keysym = 0;
};

}  // namespace earful::screen
