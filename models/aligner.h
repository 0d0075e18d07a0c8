#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "models/hub/model_files.h"
#include "models/speech_model.h"

namespace earful {

/// A model that finds when given words are said. One thread at a time.
class Aligner {
public:
    virtual ~Aligner() = default;

    /// Sets the words' times, which never fall. The clip lasts 30 s at most.
    virtual void align(std::span<const float> clip, std::span<Word> words,
                       const Cancellation& cancellation) = 0;
};

/// As SpeechModelSource.
class AlignerSource {
public:
    virtual ~AlignerSource() = default;

    virtual std::vector<std::string> languages() const = 0;
    virtual std::size_t parameters() const = 0;
    virtual ModelFiles& files() = 0;
    virtual std::unique_ptr<Aligner> load(Compute& compute, const Cancellation& cancellation) = 0;
};

/// A recogniser that times words, from one that does not. It offers the languages of both.
std::unique_ptr<SpeechModelSource> with_aligner(std::unique_ptr<SpeechModelSource> recogniser,
                                                std::unique_ptr<AlignerSource> aligner);

}  // namespace earful
