#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "pipeline/style/rewriting.h"
#include "pipeline/style/term_list.h"
#include "pipeline/transcript/transcript.h"

// From words as a model wrote them to words as their reader wants them.
namespace earful {

enum class Style : std::uint8_t {
    verbatim,  ///< As the model wrote them.
    written,   ///< With English numbers, dates, times, money and titles as people write those.
    clean,     ///< The same, without fillers and stutters.
};

inline constexpr std::array<std::string_view, 3> style_names{"verbatim", "written", "clean"};

inline std::string_view name_of(Style style) {
    return style_names.at(static_cast<std::size_t>(style));
}

/// Throws UsageError, listing the names.
Style style_named(std::string_view name);

/// Restyles one speaker's words as they come. How they are cut up never changes the result. A copy
/// goes on by itself.
class Restyler {
public:
    Restyler(Style style, std::vector<Replacement> replacements);

    /// Each word has its author. Returns those that no later word can change, or with `is_last`
    /// all that are left.
    std::vector<Word> push(std::vector<Word> words, bool is_last);

private:
    struct Stage {
        std::function<style::Rewritten(const style::Excerpt&)> rewrite;
        std::vector<Word> words{};  ///< A few for context, and then those that wait.
        std::size_t first = 0;
    };

    std::vector<Stage> stages_;
};

/// With a copy of `fresh` for each speaker. A segment that loses all its words goes.
void restyle(Transcript& transcript, const Restyler& fresh);

/// For a text that has no times, such as a speaker's name.
std::string restyled(const std::string& text, const Restyler& fresh);

}  // namespace earful
