#include "pipeline/dataset/manifest.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "pipeline/segments/cutting.h"
#include "pipeline/transcript/formats/json.h"
#include "pipeline/transcript/wording.h"
#include "support/text.h"
#include "support/text_file.h"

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

std::vector<std::string> names_beyond(std::string_view manifest, std::span<const Example> examples,
                                      const std::set<std::size_t>& dropped) {
    std::string edited;
    for (const std::string& line : lines_of(manifest)) {
        const auto row = nlohmann::json::parse(line, nullptr, false);
        for (const char* key : {"speaker", "text"}) {
            if (row.contains(key) && row.at(key).is_string())
                edited += ", " + row.at(key).get<std::string>();
        }
    }
    std::string fresh;
    for (std::size_t number = 0; const Example& example : examples) {
        if (!dropped.contains(++number))
            fresh += valid_utf8(fmt::format(", {}, {}", example.speaker, example.text));
    }
    return names_taken_out(fresh, edited);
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
