#pragma once

namespace earful::cli {

/// Whether a signal follows the last so closely that it is the same one: a wrapper such as
/// `timeout` passes one on twice. For signal handlers.
bool repeats_last_signal() noexcept;

/// Gives SIGTERM and SIGHUP the handler that SIGINT has now.
void treat_termination_as_interruption();

}  // namespace earful::cli
