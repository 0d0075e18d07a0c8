#include "pipeline/formats/live_text.h"

#include <utility>

#include "support/text.h"

namespace earful {

std::string LiveText::append(const LiveEvent& event) {
    if (const auto* end = std::get_if<EndEvent>(&event)) {
        return open_speaker_ == end->speaker ? end_line() : "";
    }
    const auto* commit = std::get_if<CommitEvent>(&event);
    if (commit == nullptr) return "";
    std::string text = single_line(commit->text());
    if (open_speaker_ == commit->speaker) return text;
    text = end_line() + speaker_label(commit->speaker) + std::string(trim(text));
    open_speaker_ = commit->speaker;
    return text;
}

std::string LiveText::end_line() {
    return std::exchange(open_speaker_, std::nullopt) ? "\n" : "";
}

std::string speaker_label(const std::string& speaker) {
    return speaker.empty() ? "" : speaker + ": ";
}

}  // namespace earful
