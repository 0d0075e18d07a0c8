#include "server/protocols/realtime_items.h"

#include "server/protocols/bodies.h"
#include "support/text.h"

namespace earful::server {

void RealtimeItems::send(const std::string& type, Json event) {
    event["type"] = type;
    event["event_id"] = fmt::format("event_{}", ++events_);
    socket_.send(json_text(event));
}

void RealtimeItems::send_text(const char* kind, const std::string& id, Json event) {
    event["item_id"] = id;
    event["content_index"] = 0;
    send(fmt::format("conversation.item.input_audio_transcription.{}", kind), std::move(event));
}

void RealtimeItems::send_committed(const std::string& id) {
    send("input_audio_buffer.committed",
         {{"item_id", id}, {"previous_item_id", std::exchange(previous_, id)}});
}

std::string RealtimeItems::commit() {
    std::string id = new_id();
    send_committed(id);
    return id;
}

void RealtimeItems::complete(const std::string& id, const Outcome& outcome) {
    const std::string text = outcome.transcript.text();
    if (!text.empty()) send_text("delta", id, {{"delta", text}});
    Json event{{"transcript", text}, {"usage", usage_of(outcome.transcript.duration)}};
    if (!outcome.warnings.empty()) event["warnings"] = outcome.warnings;
    send_text("completed", id, std::move(event));
}

void RealtimeItems::fail(const std::string& id, const Refusal& refusal) {
    send_text("failed", id, error_body(refusal));
}

RealtimeItems::Item& RealtimeItems::item_of(std::size_t utterance, Samples start) {
    if (!open_.contains(utterance)) {
        const Item& item = open_[utterance] = {new_id(), {start, start}};
        send("input_audio_buffer.speech_started",
             {{"item_id", item.id}, {"audio_start_ms", start / milliseconds(1)}});
    }
    return open_.at(utterance);
}

void RealtimeItems::close(const Item& item) {
    send("input_audio_buffer.speech_stopped",
         {{"item_id", item.id}, {"audio_end_ms", item.time.end / milliseconds(1)}});
    send_committed(item.id);
    send_text("completed", item.id,
              {{"transcript", item.text}, {"usage", usage_of(item.time.length())}});
}

void RealtimeItems::follow(const LiveEvent& event, Samples origin) {
    if (const auto* draft = std::get_if<DraftEvent>(&event);
        draft != nullptr && !draft->text.empty()) {
        item_of(draft->utterance, origin + draft->start);
    } else if (const auto* words = std::get_if<CommitEvent>(&event)) {
        Item& item = item_of(words->utterance, origin + words->time().start);
        const std::string delta =
            item.text.empty() ? std::string(trim(words->text())) : words->text();
        item.text += delta;
        item.time.end = std::max(item.time.end, origin + words->time().end);
        send_text("delta", item.id, {{"delta", delta}});
    } else if (const auto* end = std::get_if<EndEvent>(&event)) {
        if (const auto ended = open_.extract(end->utterance)) close(ended.mapped());
    } else if (const auto* gap = std::get_if<GapEvent>(&event);
               gap != nullptr && gap->reason != gap_reason::noise) {
        fail(commit(), {400, fmt::format("the speech from {} s has no text: {}",
                                         to_seconds(origin + gap->time.start), gap->reason)});
    }
}

void RealtimeItems::close_all() {
    for (const auto& [utterance, item] : std::exchange(open_, {})) close(item);
}

}  // namespace earful::server
