#pragma once

#include <span>
#include <string>

#include "pipeline/transcript.h"

// A model that cannot tell languages apart shows one that it lacks only by its unlikely words.
namespace earful {

class Clarity {
public:
    void add(std::span<const Word> words);
    void add_gap(Interval time, const std::string& reason);
    /// Whether much of the speech so far has unlikely words, or none.
    bool is_poor() const;

private:
    double clear_ = 0;  ///< Each word's length, times its probability.
    Samples speech_ = 0;
};

/// False if it has text without words.
bool is_unclear(const Transcript& transcript);

std::string unclear_warning(const std::string& model, const std::string& source);

}  // namespace earful
