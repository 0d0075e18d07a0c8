// Preloaded into the program, this makes the machine seem to have slept for eight hours once the
// file "slept" exists: the boot clock jumps, and the monotonic one does not.
#include <sys/syscall.h>
#include <unistd.h>

#include <ctime>

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): glibc's are reserved.
extern "C" [[gnu::visibility("default")]] int clock_gettime(clockid_t clock,
                                                            timespec* time) noexcept {
    constexpr time_t night = 28'800;
    const auto status = static_cast<int>(::syscall(SYS_clock_gettime, clock, time));
    if (clock == CLOCK_BOOTTIME && ::access("slept", F_OK) == 0) time->tv_sec += night;
    return status;
}
