#pragma once

#include <set>
#include <span>
#include <string>

#include "audio/sound_writer.h"
#include "pipeline/dataset/examples.h"

// The files by which Hugging Face's `datasets` reads a folder of clips.
namespace earful {

/// The folder of the one split. `datasets` would otherwise make splits of names such as "test-1".
inline constexpr const char* dataset_split = "train";

/// Of an input's manifest, as a result of its job.
inline constexpr const char* manifest_extension = "clips/metadata.jsonl";

/// JSON Lines, for clips that `clip_name` named, less those with the `dropped` numbers. Every row
/// has the same keys and types.
std::string dataset_manifest(std::span<const Example> examples, const std::string& stem,
                             Container container, const std::set<std::size_t>& dropped);

/// The names of the examples that stay, which the texts and speakers of an edited manifest lack.
std::vector<std::string> names_beyond(std::string_view manifest, std::span<const Example> examples,
                                      const std::set<std::size_t>& dropped);

/// The README.md at the top of the data set.
std::string dataset_card();

}  // namespace earful
