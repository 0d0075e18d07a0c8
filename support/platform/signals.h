#pragma once

// Ctrl-C, and the system's other ways to end a program. The libraries never call these.
namespace earful {

/// Whether a signal follows the last so closely that it is the same one: a wrapper such as
/// `timeout` passes one on twice. For signal handlers.
bool repeats_last_signal() noexcept;

/// Has Ctrl-C call `handler`, and break off any system call that waits.
void on_interruption(void (*handler)(int));

/// Gives requests to terminate, and a terminal that closes, the handler that Ctrl-C has now.
void treat_termination_as_interruption();

/// Has Ctrl-C and both of those call `handler`, and system calls go on.
void on_any_stop(void (*handler)(int));

/// A descriptor that becomes readable at any of the three, or -1. Writing to a closed pipe is then
/// an error, and no longer ends the program. Windows lacks it.
int watch_for_any_stop();

/// Has a write past a limit on the size of files fail, instead of ending the program.
void survive_file_size_limit();

}  // namespace earful
