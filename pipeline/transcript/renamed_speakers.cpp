#include "pipeline/transcript/renamed_speakers.h"

#include <fmt/format.h>

#include <set>

#include "pipeline/transcript/speaker_turns.h"
#include "pipeline/transcript/wording.h"
#include "support/text.h"

namespace earful {

std::vector<std::string> names_left_as_speakers(std::string_view before,
                                                const Transcript& transcript,
                                                const std::string& file, Observer& observer) {
    std::set<std::string> labels;
    for (const std::string& speaker : speakers_in(transcript)) {
        if (is_numbered_speaker(speaker)) continue;
        for (PlainWord& word : plain_words(valid_utf8(speaker)))
            labels.insert(std::move(word.form));
    }
    if (labels.empty()) return {};
    std::vector<std::string> names =
        names_taken_out(valid_utf8(before), valid_utf8(transcript.text()));
    std::erase_if(names,
                  [&](const std::string& name) { return !labels.contains(bare_form(name)); });
    for (const std::string& name : names)
        observer.warning(fmt::format(
            R"({}"{}" has left the text, but is still a speaker's name; change that too)",
            file.empty() ? "" : file + ": ", name));
    return names;
}

SpeakerShares shares_in(const Transcript& transcript) {
    SpeakerShares shares;
    for (const Transcript::Segment& segment : transcript.segments)
        shares[segment.speaker] += segment.text.size();
    return shares;
}

std::vector<std::string> speakers_half_renamed(const SpeakerShares& before,
                                               const Transcript& transcript) {
    const SpeakerShares after = shares_in(transcript);
    std::size_t newcomers = 0;
    for (const auto& [speaker, share] : after) newcomers += before.contains(speaker) ? 0 : share;
    std::string names;
    for (const auto& [speaker, share] : after) {
        const auto earlier = before.find(speaker);
        if (earlier != before.end() && !is_numbered_speaker(speaker) &&
            2 * share <= earlier->second && share <= newcomers)
            names += ' ' + speaker;
    }
    return names_taken_out(valid_utf8(names), "");
}

}  // namespace earful
