#include "pipeline/transcript/formats/live_text.h"

#include <algorithm>
#include <utility>

#include "support/text.h"

namespace earful {

std::string LiveText::append(const LiveEvent& event) {
    Piece piece;
    if (const auto* end = std::get_if<EndEvent>(&event)) {
        piece = {end->speaker, ""};
    } else if (const auto* commit = std::get_if<CommitEvent>(&event)) {
        piece = {commit->speaker, single_line(commit->text()), commit->label()};
        latest_ = std::max(latest_, commit->time().end);
    } else {
        return "";
    }
    std::string text;
    if (open_speaker_ && open_speaker_ != piece.speaker) {
        if (held_.empty()) held_since_ = latest_;
        held_.push_back(std::move(piece));
    } else {
        text = write(piece);
    }
    if (!in_sentence_ || latest_ - held_since_ > patience_) text += release();
    return text;
}

std::string LiveText::finish() {
    const std::string held = release();
    return held + end_line();
}

std::string LiveText::held_text(const std::string& speaker) const {
    std::string text;
    for (const Piece& piece : held_) {
        if (piece.speaker == speaker) text += piece.text;
    }
    return std::string(trim(text));
}

std::string LiveText::write(const Piece& piece) {
    if (piece.text.empty()) return open_speaker_ == piece.speaker ? end_line() : "";
    std::string text = piece.text;
    if (open_speaker_ != piece.speaker || open_label_ != piece.label)
        text = end_line() + speaker_label(piece.label) + std::string(trim(piece.text));
    open_speaker_ = piece.speaker;
    open_label_ = piece.label;
    in_sentence_ = !ends_sentence(piece.text);
    return text;
}

std::string LiveText::release() {
    std::string text;
    for (const Piece& piece : std::exchange(held_, {})) text += write(piece);
    return text;
}

std::string LiveText::end_line() {
    in_sentence_ = false;
    return std::exchange(open_speaker_, std::nullopt) ? "\n" : "";
}

}  // namespace earful
