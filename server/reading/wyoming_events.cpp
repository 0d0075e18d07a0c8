#include "server/reading/wyoming_events.h"

#include "server/wire/refusal.h"

namespace earful::server {

std::string bytes_of(const WyomingEvent& event) {
    const std::string data = json_text(event.data);
    return json_text({{"type", event.type}, {"version", "1.5.2"}, {"data_length", data.size()}}) +
           '\n' + data;
}

std::optional<WyomingEvent> WyomingReader::next() {
    constexpr int largest_data = 1 << 18;
    constexpr int largest_payload = 1 << 24;
    if (!head_) {
        const std::size_t end = unread_.find('\n');
        if (std::cmp_greater(std::min(end, unread_.size()), largest_data))
            refuse(400, "an event's first line is over {} bytes; send a shorter one", largest_data);
        if (end == std::string::npos) return std::nullopt;
        head_ = object_in(std::string_view(unread_).substr(0, end));
        unread_.erase(0, end + 1);
    }
    const auto data =
        static_cast<std::size_t>(number_at(*head_, "data_length", 0, 0, largest_data));
    const auto payload =
        static_cast<std::size_t>(number_at(*head_, "payload_length", 0, 0, largest_payload));
    if (unread_.size() < data + payload) return std::nullopt;
    WyomingEvent event{text_at(*head_, "type"), object_at(*head_, "data"),
                       unread_.substr(data, payload)};
    if (data > 0) event.data.update(object_in(std::string_view(unread_).substr(0, data)));
    unread_.erase(0, data + payload);
    head_.reset();
    return event;
}

}  // namespace earful::server
