#pragma once

#include <string>
#include <vector>

#include "pipeline/style/restyler.h"
#include "support/observer.h"

namespace earful {

/// Finds the replacements whose words a text lacks, since a name that was mistyped or misheard
/// would stay. A list of over ten is a dictionary, of which few entries should match, and is not
/// checked.
class AbsentWords {
public:
    AbsentWords() = default;
    AbsentWords(Style style, const std::vector<Replacement>& replacements);

    /// For speech. Those in lower case mend spellings, which most recordings do not need.
    static AbsentWords among_names(Style style, std::vector<Replacement> replacements);

    /// These take what the replacements will see: words as `Restyler::push` does, or a whole text.
    void look_in(const std::vector<Word>& words, bool is_last);
    void look_in(const std::string& text);

    void warn(const std::string& source, Observer& observer) const;

private:
    struct Sought {
        std::string words;
        Restyler marker;
    };

    std::vector<Sought> sought_;
};

}  // namespace earful
