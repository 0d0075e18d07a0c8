#pragma once

#include <pulse/pulseaudio.h>

#include "support/error.h"
#include "support/platform/shared_library.h"

// libpulse is loaded on first need, and not linked, so that a machine without it can do all else.
namespace earful {

// NOLINTNEXTLINE(bugprone-macro-parentheses): it is a name that is declared.
#define EARFUL_FROM_PULSE(name) decltype(&::name) name = library.find<decltype(::name)>(#name)

struct PulseLibrary {
    SharedLibrary library{"libpulse.so.0"};

    EARFUL_FROM_PULSE(pa_context_connect);
    EARFUL_FROM_PULSE(pa_context_disconnect);
    EARFUL_FROM_PULSE(pa_context_errno);
    EARFUL_FROM_PULSE(pa_context_get_server_info);
    EARFUL_FROM_PULSE(pa_context_get_source_info_list);
    EARFUL_FROM_PULSE(pa_context_get_state);
    EARFUL_FROM_PULSE(pa_context_new);
    EARFUL_FROM_PULSE(pa_context_set_subscribe_callback);
    EARFUL_FROM_PULSE(pa_context_subscribe);
    EARFUL_FROM_PULSE(pa_context_unref);
    EARFUL_FROM_PULSE(pa_cvolume_max);
    EARFUL_FROM_PULSE(pa_mainloop_dispatch);
    EARFUL_FROM_PULSE(pa_mainloop_free);
    EARFUL_FROM_PULSE(pa_mainloop_get_api);
    EARFUL_FROM_PULSE(pa_mainloop_iterate);
    EARFUL_FROM_PULSE(pa_mainloop_new);
    EARFUL_FROM_PULSE(pa_mainloop_poll);
    EARFUL_FROM_PULSE(pa_mainloop_prepare);
    EARFUL_FROM_PULSE(pa_operation_cancel);
    EARFUL_FROM_PULSE(pa_operation_get_state);
    EARFUL_FROM_PULSE(pa_operation_unref);
    EARFUL_FROM_PULSE(pa_proplist_gets);
    EARFUL_FROM_PULSE(pa_stream_connect_record);
    EARFUL_FROM_PULSE(pa_stream_disconnect);
    EARFUL_FROM_PULSE(pa_stream_drop);
    EARFUL_FROM_PULSE(pa_stream_get_state);
    EARFUL_FROM_PULSE(pa_stream_new);
    EARFUL_FROM_PULSE(pa_stream_peek);
    EARFUL_FROM_PULSE(pa_stream_set_read_callback);
    EARFUL_FROM_PULSE(pa_stream_unref);
    EARFUL_FROM_PULSE(pa_strerror);
    EARFUL_FROM_PULSE(pa_usec_to_bytes);
};

#undef EARFUL_FROM_PULSE

/// Throws Error if it is not installed.
inline const PulseLibrary& pulse() {
    static const PulseLibrary only;
    return only;
}

inline bool has_pulse() try {
    pulse();
    return true;
} catch (const Error&) {
    return false;
}

}  // namespace earful
