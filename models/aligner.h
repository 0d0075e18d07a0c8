#pragma once

#include "models/kernels/context.h"
#include "models/model_source.h"
#include "support/word.h"

// A model that finds when given words are said, for speech models that cannot.
namespace earful {

/// Immutable.
class Aligner {
public:
    virtual ~Aligner() = default;

    /// Sets the words' times, which never fall. The clip lasts 30 s at most.
    virtual void align(std::span<const float> clip, std::span<Word> words,
                       Context& context) const = 0;
};

class AlignerSource : public ModelSource<Aligner> {
public:
    using ModelSource::ModelSource;

    /// Sorted codes.
    virtual std::vector<std::string> languages() const = 0;
};

}  // namespace earful
