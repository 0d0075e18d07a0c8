#include "pipeline/files/text_so_far.h"

#include <algorithm>

#include "pipeline/transcript/written_language.h"
#include "support/text.h"

namespace earful {

void TextSoFar::add(const WindowResult& result) {
    const std::scoped_lock lock(mutex_);
    waiting_.push_back(result);
}

std::string TextSoFar::take(Samples done, bool is_last, Task task, const Restyler& restyler) {
    constexpr std::size_t most_unfinished = 3;
    std::unique_lock lock(mutex_);
    std::ranges::sort(waiting_, {}, [](const WindowResult& one) { return one.time.start; });
    auto next = waiting_.begin();
    for (; next != waiting_.end() && (is_last || next->time.start < done); ++next)
        std::ranges::move(next->segments, std::back_inserter(unfinished_));
    waiting_.erase(waiting_.begin(), next);
    lock.unlock();

    auto end = unfinished_.end();
    while (!is_last && end != unfinished_.begin() && !ends_sentence(std::prev(end)->text) &&
           std::cmp_less(unfinished_.end() - end, most_unfinished))
        --end;
    if (end == unfinished_.begin()) return "";
    Transcript part;
    part.task = task;
    part.segments.assign(unfinished_.begin(), end);
    unfinished_.erase(unfinished_.begin(), end);
    fill_in_languages(part);
    restyle(part, restyler);
    std::string text;
    for (const Transcript::Segment& segment : part.segments) text += segment.text;
    return text;
}

}  // namespace earful
