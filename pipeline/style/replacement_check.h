#pragma once

#include <string>
#include <vector>

#include "pipeline/style/restyler.h"
#include "pipeline/transcript/transcript.h"
#include "support/observer.h"

namespace earful {

/// Those that take away what may be a name. The others mend spellings, which most recordings do
/// not need.
std::vector<Replacement> replacements_of_names(std::vector<Replacement> replacements);

/// The words that these replacements stand for, and that the transcript no longer has.
std::vector<std::string> names_replaced_in(const Transcript& transcript,
                                           const std::vector<Replacement>& replacements);

/// Finds the replacements whose words a text lacks, since a name that was mistyped or misheard
/// would stay. A list of over ten is a dictionary, of which few entries should match, and is not
/// checked.
class ReplacementCheck {
public:
    ReplacementCheck() = default;
    ReplacementCheck(Style style, const std::vector<Replacement>& replacements);

    /// For live text, which cannot be searched afterwards. It also finds a part of a name that
    /// stands alone, and so is not replaced.
    static ReplacementCheck for_live(Style style, const std::vector<Replacement>& replacements);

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
    std::vector<Sought> parts_;
    std::vector<std::string> parts_found_;
};

}  // namespace earful
