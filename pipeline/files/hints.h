#pragma once

#include <span>
#include <string>
#include <vector>

#include "models/speech_model.h"

namespace earful {

/// Names and terms that a recording is expected to hold.
class Hints {
public:
    Hints() = default;
    /// Throws UsageError if they are more than the model takes.
    Hints(const std::vector<std::string>& terms, const SpeechModelSource& model);

    /// A model that boosts terms always gets them. One that is prompted may read its prompt back.
    void give_to(DecodeRequest& request, bool with_prompt) const;
    /// Whether `words` may be the hints read back: they hold nothing else, or three terms in order.
    bool may_be_echoed_in(std::span<const Word> words) const;

private:
    std::vector<std::string> spoken_;  ///< Each term's spoken form, if they are a prompt.
    std::vector<Token> tokens_;
    std::shared_ptr<const TermTree> tree_;
};

/// Whether two texts could be spellings of the same sounds.
bool sound_alike(std::span<const Word> a, std::span<const Word> b);

}  // namespace earful
