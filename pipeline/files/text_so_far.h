#pragma once

#include <mutex>

#include "pipeline/files/window_result.h"
#include "pipeline/style/restyler.h"

namespace earful {

/// Turns the windows of one lane, which finish in any order, into text that only grows.
class TextSoFar {
public:
    /// For any thread.
    void add(const WindowResult& result);
    /// The new text of the windows that start before `done`, with the space before it. A sentence
    /// that may go on waits, unless this `is_last`. For one thread.
    std::string take(Samples done, bool is_last, Task task, const Restyler& restyler);

private:
    std::mutex mutex_;
    std::vector<WindowResult> waiting_;
    std::vector<Transcript::Segment> unfinished_;
};

}  // namespace earful
