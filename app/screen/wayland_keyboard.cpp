// A virtual keyboard has a layout of its own, which reaches a program in order with its keys. So
// each text gets a layout that is made for it, and the user's is never changed.

#include <xkbcommon/xkbcommon.h>

#include <array>
#include <chrono>
#include <thread>

#include "app/screen/keyboard.h"
#include "app/screen/wayland_connection.h"
#include "support/error.h"

namespace earful::screen {
namespace {

// The requests that are used of the protocol virtual-keyboard-unstable-v1.
std::array<const wl_interface*, 4> keyboard_types{};
const std::array<wl_message, 2> keyboard_requests{
    {{"keymap", "uhu", keyboard_types.data()}, {"key", "uuu", keyboard_types.data()}}};
const wl_interface virtual_keyboard{"zwp_virtual_keyboard_v1", 1, 2,
                                    keyboard_requests.data(),  0, nullptr};
std::array<const wl_interface*, 2> maker_types{&wl_seat_interface, &virtual_keyboard};
const wl_message maker_request{"create_virtual_keyboard", "on", maker_types.data()};
const wl_interface keyboard_maker{
    "zwp_virtual_keyboard_manager_v1", 1, 1, &maker_request, 0, nullptr};
constexpr std::uint32_t send_keymap = 0;
constexpr std::uint32_t send_key = 1;

/// Linux's codes for the space bar, and then the keys that print. Browsers take any other key for
/// what it usually is, such as Escape, whatever the layout says.
constexpr std::array<std::uint32_t, 48> printing_keys{
    57, 2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26,
    27, 30, 31, 32, 33, 34, 35, 36, 37, 38, 39, 40, 41, 43, 44, 45, 46, 47, 48, 49, 50, 51, 52, 53};
constexpr std::uint32_t xkb_offset = 8;

/// The compositor drops a program that has too many events waiting, so they come in bursts.
constexpr std::size_t keys_in_burst = 32;
constexpr auto time_between_bursts = std::chrono::milliseconds(4);
/// Programs under XWayland look a key up late, in whichever layout is the newest by then.
constexpr auto least_life_of_layout = std::chrono::milliseconds(200);

std::string keymap_for(std::u32string_view characters) {
    std::string codes;
    std::string symbols;
    for (std::size_t i = 0; i < characters.size(); ++i) {
        codes += fmt::format("<K{0}> = {0};\n", printing_keys.at(i) + xkb_offset);
        symbols += fmt::format("key <K{}> {{ type = \"ONE_LEVEL\", [ {:#010x} ] }};\n",
                               printing_keys.at(i) + xkb_offset, keysym_of(characters[i]));
    }
    return fmt::format(R"(xkb_keymap {{
xkb_keycodes "earful" {{ minimum = 8; maximum = 255; {} }};
xkb_types "earful" {{ include "complete" }};
xkb_compatibility "earful" {{ include "complete" }};
xkb_symbols "earful" {{ {} }};
}};
)",
                       codes, symbols) +
           '\0';
}

/// It stays plugged in, because programs miss the first keys of a seat's first keyboard. If this
/// process dies, the compositor lifts its keys.
class WaylandKeyboard final : public Keyboard {
public:
    explicit WaylandKeyboard(std::unique_ptr<WaylandConnection> connection)
        : connection_(std::move(connection)),
          keyboard_(
              connection_->own(request(connection_->bind(keyboard_maker), 0, &virtual_keyboard,
                                       connection_->bind(wl_seat_interface), nullptr))) {
        lay_out(U" ");
    }

    void type(std::u32string_view& text, const Cancellation& cancellation) override {
        while (!text.empty()) {
            cancellation.throw_if_requested();
            std::u32string layout = U" ";
            std::size_t count = 0;
            for (; count < text.size(); ++count) {
                if (layout.find(text[count]) != std::u32string::npos) continue;
                if (layout.size() == printing_keys.size()) break;
                layout += text[count];
            }
            std::this_thread::sleep_until(last_typed_ + least_life_of_layout);
            lay_out(layout);
            for (std::size_t i = 0; i < count; ++i) {
                strike(printing_keys.at(layout.find(text[i])));
                if ((i + 1) % keys_in_burst != 0) continue;
                connection_->settle();
                std::this_thread::sleep_for(time_between_bursts);
            }
            connection_->settle();
            last_typed_ = std::chrono::steady_clock::now();
            text.remove_prefix(count);
        }
    }

private:
    void lay_out(std::u32string_view characters) {
        const std::string keymap = keymap_for(characters);
        request(keyboard_, send_keymap, nullptr, std::uint32_t{WL_KEYBOARD_KEYMAP_FORMAT_XKB_V1},
                file_for_compositor(keymap).descriptor(),
                static_cast<std::uint32_t>(keymap.size()));
        connection_->settle();
    }

    void strike(std::uint32_t key) {
        const auto now = static_cast<std::uint32_t>(
            std::chrono::steady_clock::now().time_since_epoch() / std::chrono::milliseconds(1));
        for (const std::uint32_t state :
             {WL_KEYBOARD_KEY_STATE_PRESSED, WL_KEYBOARD_KEY_STATE_RELEASED})
            request(keyboard_, send_key, nullptr, now, key, state);
    }

    std::unique_ptr<WaylandConnection> connection_;
    wl_proxy* keyboard_;
    std::chrono::steady_clock::time_point last_typed_;
};

std::u32string characters_in(const std::string& text) {
    const std::unique_ptr<xkb_context, decltype(&xkb_context_unref)> context(
        xkb_context_new(XKB_CONTEXT_NO_DEFAULT_INCLUDES), xkb_context_unref);
    const std::unique_ptr<xkb_keymap, decltype(&xkb_keymap_unref)> keymap(
        xkb_keymap_new_from_string(context.get(), text.c_str(), XKB_KEYMAP_FORMAT_TEXT_V1,
                                   XKB_KEYMAP_COMPILE_NO_FLAGS),
        xkb_keymap_unref);
    std::u32string characters;
    const auto gather = [](xkb_keymap* map, xkb_keycode_t key, void* all) {
        constexpr xkb_level_index_t levels = 3;  // GNOME presses Shift or AltGr, but not both.
        for (xkb_layout_index_t layout = 0; layout < xkb_keymap_num_layouts(map); ++layout) {
            for (xkb_level_index_t level = 0; level < levels; ++level) {
                const xkb_keysym_t* keysyms = nullptr;
                if (xkb_keymap_key_get_syms_by_level(map, key, layout, level, &keysyms) == 1)
                    *static_cast<std::u32string*>(all) += char32_t{xkb_keysym_to_utf32(*keysyms)};
            }
        }
    };
    if (keymap) xkb_keymap_key_for_each(keymap.get(), gather, &characters);
    return characters;
}

}  // namespace

std::unique_ptr<Keyboard> open_wayland_keyboard() {
    auto connection = std::make_unique<WaylandConnection>();
    if (!connection->offers(keyboard_maker)) return nullptr;
    return std::make_unique<WaylandKeyboard>(std::move(connection));
}

std::u32string characters_on_wayland_keys() {
    struct Shared {
        int descriptor = -1;
        std::uint32_t size = 0;
    } shared;
    wl_keyboard_listener listener{};  // No other event comes to a program without a window.
    listener.keymap = [](void* out, wl_keyboard*, std::uint32_t, int descriptor,
                         std::uint32_t size) {
        *static_cast<Shared*>(out) = {descriptor, size};
    };
    WaylandConnection connection;
    wl_keyboard_add_listener(
        connection.own(wl_seat_get_keyboard(connection.bind<wl_seat>(wl_seat_interface))),
        &listener, &shared);
    connection.settle();
    if (shared.descriptor < 0) fail("the compositor tells of no keyboard; connect one");
    return characters_in(
        File::adopted(shared.descriptor, "the keyboard's layout").bytes_at(0, shared.size));
}

}  // namespace earful::screen
