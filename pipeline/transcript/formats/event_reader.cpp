#include "pipeline/transcript/formats/event_reader.h"

#include "pipeline/transcript/formats/json.h"
#include "pipeline/transcript/formats/json_node.h"
#include "support/error.h"
#include "support/text.h"
#include "support/text_file.h"

namespace earful {
namespace {

void add_event(const JsonNode& event, std::vector<LiveEvent>& events) {
    const std::string type = event.required_text("type");
    const std::string speaker = event.text("speaker");
    if (type == "listening") {
        event.check_version(events_version);
        events.emplace_back(ListeningEvent{{},
                                           event.text("model"),
                                           event.precision(),
                                           event.text("vad"),
                                           event.text("timing") != "segment"});
    } else if (type == "commit") {
        auto words = event.words();
        // The text is what a person would correct.
        if (words.empty() || (event.has("text") && text_of(words) != event.text("text")))
            words = {{event.required_text("text"), event.time(), 1, {}}};
        events.emplace_back(CommitEvent{speaker, 0, event.text("language"), std::move(words), true,
                                        event.text("model")});
    } else if (type == "end") {
        events.emplace_back(EndEvent{speaker, 0, event.time()});
    } else if (type == "gap") {
        events.emplace_back(GapEvent{speaker, event.time(), event.text("reason")});
    }
}

}  // namespace

bool looks_like_events(std::string_view text, const std::string& file) {
    const std::string_view first = trim(text).substr(0, trim(text).find_first_of("\r\n"));
    if (first.find("\"type\"") == std::string_view::npos || !nlohmann::json::accept(first))
        return false;
    const nlohmann::json value = JsonNode::parse(first, file);
    return value.contains("type") && !value.contains("segments");
}

std::vector<LiveEvent> parse_events(std::string_view text, const std::string& file) {
    std::vector<LiveEvent> events;
    const auto lines = lines_of(text);
    for (std::size_t i = 0; i < lines.size(); ++i) {
        if (!nlohmann::json::accept(lines[i])) {
            // The session may have been killed as it wrote.
            if (i + 1 == lines.size() && !text.ends_with('\n')) break;
            fail("{}: event {} is not JSON; correct it or remove it", file, i + 1);
        }
        add_event({JsonNode::parse(lines[i], file), file, fmt::format("event {}", i + 1)}, events);
    }
    return events;
}

}  // namespace earful
