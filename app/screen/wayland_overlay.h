#pragma once

#include <memory>
#include <string_view>

namespace earful::screen {

/// A picture above all windows, near the bottom of the screen, that takes no keys and no clicks.
/// It is shown for as long as this object lives. For one thread.
class WaylandOverlay {
public:
    static constexpr int scale = 2;  ///< Pixels to each of the compositor's units.

    /// Whether the compositor lets programs have one, which GNOME's does not. Throws Error.
    static bool is_possible();

    /// Its size and its distance from the bottom are in the compositor's units. Throws Error.
    WaylandOverlay(int width, int height, int margin);
    ~WaylandOverlay();

    /// `pixels` are rows of premultiplied 32-bit ARGB. Throws Error.
    void show(std::string_view pixels);

private:
    struct Surface;
    std::unique_ptr<Surface> surface_;
};

}  // namespace earful::screen
