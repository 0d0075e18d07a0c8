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
    /// Each list has terms between commas, semicolons, tabs or line ends. Throws UsageError if one
    /// is not UTF-8, or they are more than the model takes.
    Hints(const std::vector<std::string>& lists, const SpeechModelSource& model);

    const std::vector<Token>& tokens() const { return tokens_; }
    /// Whether `words` may be the hints read back: they hold nothing else, or three terms in order.
    bool may_be_echoed_in(std::span<const Word> words) const;

private:
    std::vector<std::string> spoken_;  ///< Each term's spoken form.
    std::vector<Token> tokens_;
};

/// Whether two texts could be spellings of the same sounds.
bool sound_alike(std::span<const Word> a, std::span<const Word> b);

}  // namespace earful
