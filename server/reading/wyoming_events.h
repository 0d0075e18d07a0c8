#pragma once

#include <optional>

#include "server/reading/encodings.h"

// The framing of Home Assistant's Wyoming protocol: a line of JSON, more JSON, and a payload.
namespace earful::server {

struct WyomingEvent {
    std::string type;
    Json data = Json::object();
    std::string payload{};
};

std::string bytes_of(const WyomingEvent& event);

class WyomingReader {
public:
    void push(std::string_view bytes) { unread_ += bytes; }
    /// Nothing until a whole one has come. Throws Refusal, after which the stream is of no use.
    std::optional<WyomingEvent> next();

private:
    std::string unread_;
    std::optional<Json> head_;  ///< Of an event whose other parts are still to come.
};

}  // namespace earful::server
