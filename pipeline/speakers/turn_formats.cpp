#include "pipeline/speakers/turn_formats.h"

#include <array>
#include <map>

#include "pipeline/segments/segment_formats.h"
#include "pipeline/transcript/formats/json.h"
#include "support/error.h"
#include "support/text.h"

namespace earful {
namespace {

constexpr int turns_version = 1;

std::string turns_as_text(const Diarisation& found) {
    std::string table = table_heading("SPEAKER");
    for (const SpeakerTurn& turn : found.turns)
        table += table_line(turn.time, single_line(turn.speaker));
    return table + summary_of(found) + '\n';
}

std::string turns_as_json(const Diarisation& found) {
    std::vector<std::string> turns;
    turns.reserve(found.turns.size());
    for (const SpeakerTurn& turn : found.turns)
        turns.push_back(fmt::format(R"({{"start":{},"end":{},"speaker":{}}})",
                                    json_seconds(turn.time.start), json_seconds(turn.time.end),
                                    json_string(turn.speaker)));
    return fmt::format(R"({{"version":{},"source":{},"duration":{},"turns":[{}]}})", turns_version,
                       json_string(found.source), json_seconds(found.duration), join(turns, ",")) +
           '\n';
}

std::string turns_as_rttm(const Diarisation& found) {
    std::string lines;
    for (const SpeakerTurn& turn : found.turns)
        lines += rttm_line(found.name, turn.time, join(split(single_line(turn.speaker), ' '), "_"));
    return lines;
}

// A transcript in the same folder has the plain extensions.
constexpr std::array<TurnFormat, 3> known_turn_formats{{{"txt", "speakers.txt", turns_as_text},
                                                        {"json", "speakers.json", turns_as_json},
                                                        {"rttm", "rttm", turns_as_rttm}}};

}  // namespace

std::span<const TurnFormat> turn_formats() {
    return known_turn_formats;
}

const TurnFormat& find_turn_format(std::string_view name) {
    for (const TurnFormat& format : known_turn_formats) {
        if (format.name == ascii_lowercase(name)) return format;
    }
    fail<UsageError>({Remedy::set(Option::format, "any of txt,json,rttm")},
                     "\"{}\" is not a format for turns", name);
}

std::vector<std::string> speakers_in(std::span<const SpeakerTurn> turns) {
    std::vector<std::string> speakers;
    for (const SpeakerTurn& turn : turns) {
        if (std::ranges::count(speakers, turn.speaker) == 0) speakers.push_back(turn.speaker);
    }
    return speakers;
}

std::string summary_of(const Diarisation& found) {
    std::map<std::string, Samples> spoken;
    for (const SpeakerTurn& turn : found.turns) spoken[turn.speaker] += turn.time.length();
    std::vector<std::string> shares;
    for (const std::string& speaker : speakers_in(found.turns))
        shares.push_back(fmt::format("{} ({}, {}%)", single_line(speaker),
                                     clock_text(to_seconds(spoken[speaker]), 1),
                                     100 * spoken[speaker] / found.duration));
    return fmt::format("{} of audio: {}", clock_text(to_seconds(found.duration), 1),
                       shares.empty() ? "nobody speaks" : join(shares, ", "));
}

}  // namespace earful
