#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "support/text.h"

namespace earful {

// Descriptors.
inline constexpr int standard_output = 1;
inline constexpr int standard_error = 2;

bool has_keyboard_as_input();

/// Whether the stream is a terminal that understands cursor movement.
bool is_terminal(int descriptor);
inline bool colour_allowed() {
    return !environment("NO_COLOR");
}
/// At least 2.
std::size_t terminal_columns(int descriptor);
std::size_t terminal_rows(int descriptor);
/// Whether the stream leads to a file or to nowhere, as opposed to another program or a terminal.
bool is_stored(int descriptor);

/// Text or any other bytes. Returns false, with `errno` set, if they could not all be written.
bool write_to_output(std::string_view bytes);
/// For a terminal or standard error, where there is nowhere left to report a failure.
void write_or_drop(int descriptor, std::string_view bytes) noexcept;

/// Keeps typing from showing on a terminal, where it would move the cursor. One at a time.
class MutedKeyboard {
public:
    explicit MutedKeyboard(int descriptor);
    MutedKeyboard(const MutedKeyboard&) = delete;
    MutedKeyboard& operator=(const MutedKeyboard&) = delete;
    ~MutedKeyboard() { restore(); }

    /// A shell turns the echo back on when it suspends a program.
    void renew() const;
    /// Safe in a signal handler.
    static void restore() noexcept;

private:
    int descriptor_;
};

/// Whether it is a pipe that nobody reads any more.
bool has_lost_its_reader(int descriptor);

}  // namespace earful
