#pragma once

#include <optional>
#include <string>

#include "audio/audio_origin.h"
#include "pipeline/speakers/clustering.h"
#include "pipeline/speakers/options.h"
#include "support/platform/audience.h"

// People whom the user has named. Their prints are made at each run, and are never stored.
namespace earful::speakers {

struct KnownVoice {
    std::string name;
    Cluster cluster;
};

/// From a folder of recordings that are named for a person, or of folders that are. In each, the
/// person is whoever talks most. Throws Error.
std::vector<KnownVoice> learn_voices(const std::string& folder, const Networks& networks,
                                     const Context& context);

/// Who may read the names of the voices that these options give.
Audience audience_of_voices(const std::optional<SpeakerOptions>& options);

/// From one recording. Throws Error.
KnownVoice learn_voice(const std::string& name, const AudioOrigin& recording,
                       const Networks& networks, const Context& context);

/// A name for each of the people, or an empty one for a stranger. No name is given twice in a lane.
std::vector<std::string> names_of(std::span<const Cluster> people,
                                  std::span<const KnownVoice> known);

}  // namespace earful::speakers
