#pragma once

#include <map>

#include "pipeline/transcript/events.h"
#include "server/reading/encodings.h"
#include "server/service/service.h"
#include "server/wire/web_socket.h"

namespace earful::server {

/// Writes the events of OpenAI's Realtime protocol, in which each turn of speech is an item.
class RealtimeItems {
public:
    /// `socket` must outlive this object.
    explicit RealtimeItems(WebSocket& socket) : socket_(socket) {}

    void send(const std::string& type, Json event = Json::object());
    std::size_t committed() const { return count_ - open_.size(); }

    /// For a turn that the client ended. Returns its id, for one of the next two.
    std::string commit();
    void complete(const std::string& id, const Outcome& outcome);
    void fail(const std::string& id, const Refusal& refusal);

    /// `origin` is where the live session began in the client's audio.
    void follow(const LiveEvent& event, Samples origin);
    /// Ends any items of a live session that is over, with the text that they have.
    void close_all();
    void forget_open() { open_.clear(); }

private:
    struct Item {
        std::string id;
        Interval time;
        std::string text{};
    };

    std::string new_id() { return fmt::format("item_{}", ++count_); }
    Item& item_of(std::size_t utterance, Samples start);
    void send_committed(const std::string& id);
    void send_text(const char* kind, const std::string& id, Json event);
    void close(const Item& item);

    WebSocket& socket_;
    std::size_t events_ = 0;
    std::size_t count_ = 0;
    Json previous_;
    std::map<std::size_t, Item> open_;  ///< By utterance.
};

}  // namespace earful::server
