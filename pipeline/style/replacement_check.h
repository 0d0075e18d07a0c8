#pragma once

#include <functional>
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
/// checked for that. It also finds those that write a name which another one takes out.
class ReplacementCheck {
public:
    /// Which of them the text should have.
    enum class Expected : std::uint8_t { all, names };

    ReplacementCheck() = default;
    ReplacementCheck(Style style, const std::vector<Replacement>& replacements, Expected expected);

    /// For live text, which cannot be searched afterwards. It also finds a part of a name that
    /// stands alone, and so is not replaced.
    static ReplacementCheck for_live(Style style, const std::vector<Replacement>& replacements);

    /// These take what the replacements will see: words as `Restyler::push` does, or a whole text.
    void look_in(const std::vector<Word>& words, bool is_last);
    void look_in(const std::string& text);

    void warn(const std::string& source, Observer& observer) const;

private:
    struct Sought {
        Restyler marker;
        std::string words;
    };
    struct Fault {
        Restyler marker;
        std::string warning;
    };

    void seek_returning_names(Style style, const std::vector<Replacement>& replacements);
    void look_with(const std::function<std::string(Restyler&)>& marked);

    std::vector<Sought> expected_;
    std::vector<Fault> faults_;  ///< Not yet found.
    std::vector<std::string> warnings_;
};

}  // namespace earful
