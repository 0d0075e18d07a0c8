#include "support/platform/terminal.h"

#include <cerrno>
#include <new>

#include "support/platform/windows/handles.h"

namespace earful {
namespace {

bool is_console(int descriptor) {
    DWORD mode = 0;
    return ::GetConsoleMode(handle_of(descriptor), &mode) != 0;
}

/// A console takes UTF-16, whatever its code page. All else gets the bytes as they are.
bool write_whole(int descriptor, std::string_view bytes) {
    const HANDLE handle = handle_of(descriptor);
    DWORD written = 0;
    if (bytes.empty()) return true;
    if (!is_console(descriptor))
        return ::WriteFile(handle, bytes.data(), static_cast<DWORD>(bytes.size()), &written,
                           nullptr) &&
               written == bytes.size();
    std::wstring wide(bytes.size(), L'\0');
    const int length =
        ::MultiByteToWideChar(CP_UTF8, 0, bytes.data(), static_cast<int>(bytes.size()), wide.data(),
                              static_cast<int>(wide.size()));
    return ::WriteConsoleW(handle, wide.data(), static_cast<DWORD>(length), &written, nullptr) != 0;
}

std::optional<SMALL_RECT> window_of(int descriptor) {
    CONSOLE_SCREEN_BUFFER_INFO screen{};
    if (!::GetConsoleScreenBufferInfo(handle_of(descriptor), &screen)) return std::nullopt;
    return screen.srWindow;
}

}  // namespace

bool has_keyboard_as_input() {
    return is_console(0);
}

bool is_terminal(int descriptor) {
    DWORD mode = 0;
    return ::GetConsoleMode(handle_of(descriptor), &mode) &&
           ::SetConsoleMode(handle_of(descriptor), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

std::size_t terminal_columns(int descriptor) {
    const auto window = window_of(descriptor);
    return window && window->Right > window->Left
               ? static_cast<std::size_t>(window->Right - window->Left + 1)
               : 80;
}

std::size_t terminal_rows(int descriptor) {
    const auto window = window_of(descriptor);
    return window ? static_cast<std::size_t>(window->Bottom - window->Top + 1) : 24;
}

bool is_stored(int descriptor) {
    return ::GetFileType(handle_of(descriptor)) != FILE_TYPE_PIPE && !is_console(descriptor);
}

// Only a write can find that out here.
bool has_lost_its_reader(int /*descriptor*/) {
    return false;
}

bool write_to_output(std::string_view bytes) {
    if (write_whole(standard_output, bytes)) return true;
    errno = ::GetLastError() == ERROR_DISK_FULL ? ENOSPC : EPIPE;
    return false;
}

void write_or_drop(int descriptor, std::string_view bytes) noexcept try {
    write_whole(descriptor, bytes);
} catch (const std::bad_alloc&) {
    return;
}

// A console shows typing only while a program reads it, but would hand it to the shell afterwards.
MutedKeyboard::MutedKeyboard(int descriptor) : descriptor_(descriptor) {}

void MutedKeyboard::renew() const {}

void MutedKeyboard::restore() noexcept {
    ::FlushConsoleInputBuffer(handle_of(0));
}

}  // namespace earful
