#include "pipeline/dataset/manifest.h"

#include <fmt/format.h>

#include "pipeline/segments/cutting.h"
#include "pipeline/transcript/formats/json.h"

namespace earful {

std::string dataset_manifest(std::span<const Example> examples, const std::string& stem,
                             Container container, const std::set<std::size_t>& dropped) {
    std::string lines;
    for (std::size_t number = 0;
         const auto& [time, text, speaker, language, confidence] : examples) {
        if (dropped.contains(++number)) continue;
        lines += fmt::format(
            R"({{"file_name":{},"text":{},"speaker":{},"language":{},"start":{:.3f},"end":{:.3f},"duration":{:.3f},"confidence":{:.3f}}})"
            "\n",
            json_string(clip_name(stem, number, container)), json_string(text),
            json_string(speaker), json_string(language), to_seconds(time.start),
            to_seconds(time.end), to_seconds(time.length()), confidence);
    }
    return lines;
}

std::string dataset_card() {
    return fmt::format(R"(---
task_categories:
- automatic-speech-recognition
configs:
- config_name: default
  data_files:
  - split: {0}
    path: "{0}/**"
---

Clips of speech with their text. Each recording has a folder under `{0}`, with a `metadata.jsonl`.
Unless a person corrected it, the text is model-labelled.
)",
                       dataset_split);
}

}  // namespace earful
