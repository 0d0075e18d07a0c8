#include "attendant.h"

#include <nanobind/stl/optional.h>

#include <future>
#include <thread>
#include <utility>

#include "support/text.h"

namespace earful::python {
namespace nb = nanobind;

nb::str as_text(const std::string& bytes) {
    const std::string valid = valid_utf8(bytes);
    return nb::str(valid.data(), valid.size());
}

void Attendant::run(const std::function<void(const v1::Watch&)>& work) {
    constexpr auto interval = std::chrono::milliseconds(50);
    std::packaged_task<void(std::stop_token)> task([&](std::stop_token stop) {
        work(watch(std::move(stop)));
        const std::scoped_lock lock(mutex_);
        if (length_) news_.done = length_;  // The work ends with the last speech, which is sooner.
    });
    std::future<void> outcome = task.get_future();
    std::jthread worker(std::move(task));
    try {
        for (bool is_done = false; !is_done; pass_on_news()) {
            const nb::gil_scoped_release released;
            is_done = outcome.wait_for(interval) == std::future_status::ready;
        }
    } catch (const nb::python_error&) {
        const nb::gil_scoped_release released;
        worker.request_stop();
        worker.join();
        throw;
    }
    outcome.get();
}

v1::Watch Attendant::watch(std::stop_token stop) {
    const auto progress = [this](double seconds) {
        const std::scoped_lock lock(mutex_);
        news_.done = seconds;
        return true;
    };
    const auto warning = [this](const std::string& message) {
        const std::scoped_lock lock(mutex_);
        news_.warnings.push_back(message);
    };
    const auto download = [this](const std::string& file, std::uint64_t done, std::uint64_t all) {
        const std::scoped_lock lock(mutex_);
        std::erase_if(news_.downloads, [&](const Download& one) { return one.file == file; });
        news_.downloads.push_back({file, done, all});
    };
    const auto length = [this](double seconds) {
        const std::scoped_lock lock(mutex_);
        length_ = seconds;
    };
    return {progress, warning, download, std::move(stop), length};
}

void Attendant::pass_on_news() {
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
    std::unique_lock lock(mutex_);
    const News news = std::exchange(news_, {});
    const std::optional<double> length = length_;
    lock.unlock();
    for (const auto& [file, done, all] : news.downloads)
        listener_.attr("download")(as_text(file), done, all);
    for (const std::string& message : news.warnings) listener_.attr("warning")(as_text(message));
    if (news.done) listener_.attr("progress")(*news.done, length);
}

}  // namespace earful::python
