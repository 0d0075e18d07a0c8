#pragma once

namespace earful::desktop {

/// With this argument, the program is dictation's resident, and has no window.
inline constexpr const char* resident_flag = "--dictate";

/// Runs until it is told to quit, and returns the exit status.
int run_resident();

}  // namespace earful::desktop
