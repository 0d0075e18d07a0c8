#include "pipeline/transcript.h"

#include "support/text.h"

namespace earful {

std::string Transcript::text() const {
    std::string joined;
    for (const Segment& segment : segments) joined += segment.text;
    return std::string(trim(joined));
}

}  // namespace earful
