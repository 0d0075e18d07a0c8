#pragma once

#include <string>

namespace earful {

struct Segmentation;
struct Transcript;

// Each is one line, so several in a row are JSON Lines.
std::string to_json(const Transcript& transcript);
std::string to_json(const Segmentation& segmentation);

}  // namespace earful
