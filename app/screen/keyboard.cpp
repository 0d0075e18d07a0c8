#include "app/screen/keyboard.h"

#include <xkbcommon/xkbcommon.h>

#include <algorithm>
#include <array>

#include "support/error.h"
#include "support/text.h"

namespace earful::screen {
namespace {

struct Modifier {
    std::string_view name;
    std::string_view portal_name;
    std::uint32_t mask;
};
constexpr std::array<Modifier, 4> chord_modifiers{{{"ctrl", "CTRL", 1U << 2U},
                                                   {"alt", "ALT", 1U << 3U},
                                                   {"shift", "SHIFT", 1U},
                                                   {"super", "LOGO", 1U << 6U}}};

}  // namespace

std::uint32_t keysym_of(char32_t character) {
    return xkb_utf32_to_keysym(character);
}

Chord Chord::named(const std::string& name) {
    Chord chord;
    const std::vector<std::string> parts = split(name, '+');
    bool is_known = !parts.empty();
    for (std::size_t i = 0; i + 1 < parts.size(); ++i) {
        const auto* found =
            std::ranges::find(chord_modifiers, ascii_lowercase(parts[i]), &Modifier::name);
        is_known = is_known && found != chord_modifiers.end();
        if (is_known) chord.modifiers |= found->mask;
    }
    if (is_known)
        chord.keysym = xkb_keysym_from_name(parts.back().c_str(), XKB_KEYSYM_CASE_INSENSITIVE);
    if (chord.keysym == XKB_KEY_NoSymbol)
        fail<UsageError>("there is no key \"{}\"; give one such as F9 or Ctrl+Alt+Space, or none",
                         name);
    return chord;
}

std::string Chord::trigger() const {
    std::string text;
    for (const Modifier& modifier : chord_modifiers) {
        if ((modifiers & modifier.mask) != 0) text += std::string(modifier.portal_name) + '+';
    }
    std::array<char, 64> key{};
    xkb_keysym_get_name(keysym, key.data(), key.size());
    return text + key.data();
}

}  // namespace earful::screen
