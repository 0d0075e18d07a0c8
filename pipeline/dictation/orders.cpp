#include "pipeline/dictation/orders.h"

#include "support/error.h"
#include "support/platform/resident.h"
#include "support/user_folders.h"

namespace earful::dictation {

std::filesystem::path socket_path() {
    if (const auto folder = path_variable("XDG_RUNTIME_DIR")) return *folder / "earful-dictation";
    if (const auto folder = user_state_folder()) return *folder / "earful" / "dictation";
    fail("there is no folder for dictation's socket; set XDG_RUNTIME_DIR");
}

std::optional<std::string> give(Order order) {
    const auto reply = ask_resident(socket_path(), order_names.at(static_cast<std::size_t>(order)));
    if (!reply) return std::nullopt;
    if (reply->empty())
        fail("dictation ended before it answered; start it again with `earful dictate`");
    if (reply->front() != success_mark) fail("{}", reply->substr(1));
    return reply->substr(1);
}

}  // namespace earful::dictation
