// GCC 12 writes a path as UTF-8, but reads one with mbrtowc, which takes each byte for a letter:
// Windows's oldest C library has no locale for UTF-8. The linker sends those calls here instead.

#include <utf8proc.h>

#include <cwchar>
#include <utility>

// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" std::size_t __wrap_mbrtowc(wchar_t* unit, const char* bytes, std::size_t count,
                                      std::mbstate_t* state) {
    // A character that takes two units leaves its last byte, and its second unit, for the next
    // call.
    if (*state != 0) {
        *unit = static_cast<wchar_t>(std::exchange(*state, 0));
        return 1;
    }
    utf8proc_int32_t point = 0;
    const auto size = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(bytes),
                                       static_cast<utf8proc_ssize_t>(count), &point);
    if (size <= 0) {
        *unit = L'\uFFFD';
        return 1;
    }
    if (point < 0x10000) {
        *unit = static_cast<wchar_t>(point);
        return point == 0 ? 0 : static_cast<std::size_t>(size);
    }
    *unit = static_cast<wchar_t>(0xD800 + (point - 0x10000) / 0x400);
    *state = 0xDC00 + point % 0x400;
    return 3;
}
