#pragma once

#include <memory>
#include <vector>

#include "app/screen/keyboard.h"

namespace earful::screen {

/// Takes a key from all other programs of an X server, for as long as it lives. For one thread.
class X11Key {
public:
    /// Throws Error if the keyboard lacks the key, or another program has taken it.
    explicit X11Key(Chord chord);
    ~X11Key();

    /// It becomes readable when there is news.
    int descriptor() const;
    /// True for each press since the last call, and false for each release. A held key repeats its
    /// press.
    std::vector<bool> news();

private:
    struct Grab;
    std::unique_ptr<Grab> grab_;
};

}  // namespace earful::screen
