#pragma once

#include <earful/common.h>
#include <nanobind/nanobind.h>

#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

namespace earful::python {

/// Runs a call of the library on a thread of its own, so that the library never touches Python. The
/// caller's thread waits without the GIL, and wakes to pass on news and to look for Ctrl-C.
class Attendant {
public:
    /// `listener` has the methods of `earful._listener.Listener`.
    explicit Attendant(nanobind::handle listener) : listener_(listener) {}

    /// Call it once, with the GIL. If the listener or a signal's handler raises, `work` is stopped.
    void run(const std::function<void(const v1::Watch&)>& work);

private:
    struct Download {
        std::string file;
        std::uint64_t done = 0;
        std::uint64_t all = 0;
    };
    struct News {
        std::vector<std::string> warnings;
        std::vector<Download> downloads;  ///< The latest of each file.
        std::optional<double> done;
    };

    v1::Watch watch(std::stop_token stop);
    void pass_on_news();

    nanobind::handle listener_;
    std::mutex mutex_;  ///< Guards the next two.
    News news_;
    std::optional<double> length_;
};

/// Bytes that are not UTF-8, as in a file's name, become U+FFFD.
nanobind::str as_text(const std::string& bytes);

}  // namespace earful::python
