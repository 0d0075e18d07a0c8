// X11 sends programs keys, not text. A character is typed with the key that the layout has for it,
// or else with one of the few keys that mean nothing, which is given that meaning for a while.
// A program looks a key up only when it gets round to it, so such a key must keep its meaning
// until then.

#include <X11/Xatom.h>
#include <X11/extensions/XTest.h>
#include <xkbcommon/xkbcommon.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <map>
#include <optional>
#include <thread>
#include <utility>
#include <vector>

#include "app/screen/keyboard.h"
#include "app/screen/x11_connection.h"

namespace earful::screen {
namespace {

using Clock = std::chrono::steady_clock;
using std::chrono::milliseconds;

constexpr auto patience_with_modifiers = milliseconds(5000);
constexpr auto patience_midway = milliseconds(300'000);
/// Some keyboards report a key as held for ever.
constexpr auto patience_with_other_keys = milliseconds(1000);
constexpr auto patience_with_answer = milliseconds(10'000);
/// For a program that cannot be asked whether it has read its keys.
constexpr auto reading_time = milliseconds(300);
constexpr auto glance = milliseconds(4);
/// From here on are the keypad, and keys such as Enter.
constexpr KeySym first_function_keysym = 0xfd00;
constexpr KeySym last_function_keysym = 0xffff;

using Keys = std::array<char, 32>;  ///< A bit for each.

struct Stroke {
    KeyCode code = 0;
    bool is_shifted = false;
};
using Strokes = std::map<char32_t, Stroke>;

/// One delivery, on a connection of its own, so that all it knows of the keyboard is fresh.
class X11Typing {
public:
    X11Typing() {
        int unused = 0;
        if (XTestQueryExtension(display_, &unused, &unused, &unused, &unused) == False)
            fail("this X server lets no program type; turn on its XTEST extension");
    }

    void type(std::u32string_view& text, Clock::time_point& last_borrowed,
              const Cancellation& cancellation) {
        wait_for_keys_to_lift(patience_with_modifiers, cancellation);
        const Window target = active_window();
        if (!has_focus(target)) fail("no window has the focus; click in one first");
        // The layout becomes that of the last device to send a key, which may be another's. The
        // release of a key that is not down makes it ours, and reaches no program.
        send(shift_, false);
        XkbStateRec state{};
        XkbGetState(display_, XkbUseCoreKbd, &state);
        const Strokes layout = read_layout(state);
        const unsigned caps = state.locked_mods & (LockMask | ShiftMask);
        const auto relock = [this, caps](const void*) {
            XkbLockModifiers(display_, XkbUseCoreKbd, caps, caps);
        };
        const std::unique_ptr<const void, decltype(relock)> relocker(this, relock);
        XkbLockModifiers(display_, XkbUseCoreKbd, caps, 0);

        while (!text.empty()) {
            auto [count, missing] = next_batch(text, layout);
            if (count == 0)
                fail(
                    "the keyboard has no spare key for letters that its layout lacks; switch the "
                    "layout");
            Strokes strokes = layout;
            if (!missing.empty()) {
                if (Clock::now() < last_borrowed + patience_with_answer)
                    wait_until_read(target, last_borrowed);
                borrow(missing, strokes);
            }
            for (; count > 0; --count) {
                // The user may be holding the key for the next dictation, or have moved on.
                wait_for_keys_to_lift(patience_midway, cancellation);
                if (active_window() != target)
                    fail("another window took the focus; click in the right one");
                strike(strokes.at(text.front()));
                text.remove_prefix(1);
                if (!missing.empty()) last_borrowed = Clock::now();
            }
        }
    }

    void give_back() {
        std::array<KeySym, 2> nothing{};
        for (const unsigned long code : numbers_in(root_, borrowed_))
            XChangeKeyboardMapping(display_, static_cast<int>(code), nothing.size(), nothing.data(),
                                   1);
        XDeleteProperty(display_, root_, borrowed_);
    }

private:
    /// How many characters can be typed before the spare keys run out, and which of them need one.
    std::pair<std::size_t, std::u32string> next_batch(std::u32string_view text,
                                                      const Strokes& layout) const {
        std::u32string missing;
        std::size_t count = 0;
        for (; count < text.size(); ++count) {
            if (layout.contains(text[count]) || missing.find(text[count]) != std::u32string::npos)
                continue;
            if (missing.size() == 2 * spare_.size()) break;
            missing += text[count];
        }
        return {count, missing};
    }

    Atom atom(const char* name) const { return XInternAtom(display_, name, False); }

    /// A property of 32-bit values.
    std::vector<unsigned long> numbers_in(Window window, Atom property) const {
        Atom type = 0;
        int format = 0;
        unsigned long count = 0;
        unsigned long rest = 0;
        unsigned char* data = nullptr;
        XGetWindowProperty(display_, window, property, 0, 256, False, AnyPropertyType, &type,
                           &format, &count, &rest, &data);
        const std::unique_ptr<void, decltype(&XFree)> held(data, XFree);
        std::vector<unsigned long> numbers(format == 32 ? count : 0);
        std::copy_n(reinterpret_cast<const unsigned long*>(data), numbers.size(), numbers.begin());
        return numbers;
    }

    /// Under a held Ctrl, the text would be commands, and under a held shortcut it goes to its
    /// owner.
    void wait_for_keys_to_lift(milliseconds patience, const Cancellation& cancellation) {
        for (const auto began = Clock::now();; std::this_thread::sleep_for(glance)) {
            cancellation.throw_if_requested();
            Keys down{};
            XQueryKeymap(display_, down.data());
            XkbStateRec state{};
            XkbGetState(display_, XkbUseCoreKbd, &state);
            const auto waited = Clock::now() - began;
            const bool has_modifiers =
                (state.base_mods | state.latched_mods |
                 (state.locked_mods & (ControlMask | Mod1Mask | Mod4Mask))) != 0;
            if (!has_modifiers && !stuck_ && (down == Keys{} || waited > patience_with_other_keys))
                stuck_ = down;
            const auto is_stuck = [](char now, char always) { return (now & ~always) == 0; };
            if (!has_modifiers && stuck_ && std::ranges::equal(down, *stuck_, is_stuck)) return;
            if (waited > patience) fail("a key such as Ctrl was held down; let go of it sooner");
        }
    }

    /// None if no window manager says.
    Window active_window() const {
        const auto active = numbers_in(root_, active_);
        return active.empty() ? None : active.front();
    }

    bool has_focus(Window active) const {
        Window focus = None;
        int unused = 0;
        XGetInputFocus(display_, &focus, &unused);
        if (numbers_in(root_, atom("_NET_SUPPORTING_WM_CHECK")).empty()) return focus != None;
        XWindowAttributes shown{};  // The last active window may still be named after it has gone.
        XGetWindowAttributes(display_, active, &shown);
        return focus != None && shown.map_state == IsViewable;
    }

    /// Also finds the spare keys.
    Strokes read_layout(const XkbStateRec& state) {
        const auto free = [](XkbDescPtr map) { XkbFreeKeyboard(map, 0, True); };
        const std::unique_ptr<XkbDescRec, decltype(free)> map(
            XkbGetMap(display_, XkbAllClientInfoMask, XkbUseCoreKbd));
        if (!map)
            fail("this X server does not tell its keyboard's layout; turn on its XKB extension");
        const auto borrowed = numbers_in(root_, borrowed_);
        const unsigned locked = state.locked_mods & ~unsigned{LockMask | ShiftMask};
        Strokes layout;
        for (unsigned number = map->min_key_code; number <= map->max_key_code; ++number) {
            const auto code = static_cast<KeyCode>(number);
            const auto is_empty = [](KeySym keysym) { return keysym == NoSymbol; };
            const KeySym* keysyms = XkbKeySymsPtr(map, code);
            const int count = XkbKeyNumSyms(map, code);
            // Some programs take the lowest key for no key.
            if (std::ranges::count(borrowed, code) > 0 ||
                (code > map->min_key_code && map->map->modmap[code] == 0 &&
                 std::all_of(keysyms, keysyms + count, is_empty))) {
                spare_.push_back(code);
                continue;
            }
            for (const bool is_shifted : {false, true}) {
                KeySym keysym = NoSymbol;
                unsigned used = 0;
                XkbTranslateKeyCode(map.get(), code,
                                    XkbBuildCoreState(locked | (is_shifted ? ShiftMask : 0U),
                                                      unsigned{state.group}),
                                    &used, &keysym);
                if (keysym < first_function_keysym || keysym > last_function_keysym)
                    layout.try_emplace(xkb_keysym_to_utf32(static_cast<xkb_keysym_t>(keysym)),
                                       Stroke{code, is_shifted});
            }
        }
        return layout;
    }

    /// The keys are noted on the root window first, so that the next run can give them back if this
    /// one is killed.
    void borrow(std::u32string_view characters, Strokes& strokes) {
        auto noted = numbers_in(root_, borrowed_);
        for (std::size_t i = 0; 2 * i < characters.size(); ++i) {
            if (std::ranges::count(noted, spare_[i]) == 0) noted.push_back(spare_[i]);
        }
        XChangeProperty(display_, root_, borrowed_, XA_CARDINAL, 32, PropModeReplace,
                        reinterpret_cast<const unsigned char*>(noted.data()),
                        static_cast<int>(noted.size()));
        for (std::size_t i = 0; 2 * i < characters.size(); ++i) {
            // Given one letter alone, the server would make a small and a capital one of it.
            const std::u32string_view pair = characters.substr(2 * i, 2);
            std::array<KeySym, 2> keysyms{keysym_of(pair.front()), keysym_of(pair.back())};
            XChangeKeyboardMapping(display_, spare_[i], keysyms.size(), keysyms.data(), 1);
            strokes[pair.back()] = {spare_[i], true};
            strokes[pair.front()] = {spare_[i], false};
        }
    }

    /// A program answers a ping only after the keys that came before it.
    void wait_until_read(Window window, Clock::time_point typed) const {
        const Atom protocols = atom("WM_PROTOCOLS");
        const Atom ping = atom("_NET_WM_PING");
        if (std::ranges::count(numbers_in(window, protocols), ping) == 0)
            return std::this_thread::sleep_until(typed + reading_time);
        const auto stamp = static_cast<long>(typed.time_since_epoch().count() % 0x7fff'ffff);
        XEvent event{};
        event.xclient = {ClientMessage, 0, True, display_, window, protocols, 32, {}};
        std::ranges::copy(std::array{static_cast<long>(ping), stamp, static_cast<long>(window)},
                          std::begin(event.xclient.data.l));
        XSelectInput(display_, root_, SubstructureNotifyMask);
        XSendEvent(display_, window, False, NoEventMask, &event);
        for (const auto deadline = Clock::now() + patience_with_answer; Clock::now() < deadline;) {
            if (XCheckTypedEvent(display_, ClientMessage, &event) == False)
                std::this_thread::sleep_for(glance);
            else if (event.xclient.message_type == protocols && event.xclient.data.l[1] == stamp)
                return;
        }
        fail("the window does not answer; try again when it does");
    }

    void send(KeyCode code, bool is_down) const {
        XTestFakeKeyEvent(display_, code, is_down ? True : False, CurrentTime);
    }

    /// Its presses and releases go in one write, so that a kill cannot leave a key down.
    void strike(Stroke stroke) {
        // A release and a press within one millisecond pass for a key that repeats.
        if (std::exchange(last_code_, stroke.code) == stroke.code)
            std::this_thread::sleep_for(milliseconds(2));
        if (stroke.is_shifted) send(shift_, true);
        send(stroke.code, true);
        send(stroke.code, false);
        if (stroke.is_shifted) send(shift_, false);
        XSync(display_, False);
    }

    X11Connection connection_ = connect_to_x11();
    Display* display_ = connection_.get();
    Window root_ = DefaultRootWindow(display_);
    Atom borrowed_ = atom("_EARFUL_BORROWED_KEYS");
    Atom active_ = atom("_NET_ACTIVE_WINDOW");
    std::optional<Keys> stuck_;  ///< Those that were down all along, once that is known.
    KeyCode shift_ = XKeysymToKeycode(display_, XKB_KEY_Shift_L);
    KeyCode last_code_ = 0;
    std::vector<KeyCode> spare_;
};

class X11Keyboard final : public Keyboard {
public:
    X11Keyboard() { X11Typing().give_back(); }

    void type(std::u32string_view& text, const Cancellation& cancellation) override {
        X11Typing().type(text, last_borrowed_, cancellation);
    }
    void tidy() override { X11Typing().give_back(); }

private:
    Clock::time_point last_borrowed_;
};

}  // namespace

std::unique_ptr<Keyboard> open_x11_keyboard() {
    return std::make_unique<X11Keyboard>();
}

}  // namespace earful::screen
