#include "audio/capture/player.h"

#include <array>
#include <utility>

#include "audio/capture/port_audio.h"

namespace earful {

std::optional<Interval> Player::take_request(bool is_idle) {
    const std::scoped_lock lock(mutex_);
    has_ended_ = is_idle && !wanted_;
    return std::exchange(wanted_, std::nullopt);
}

bool Player::jump_to(Interval time) {
    const std::scoped_lock lock(mutex_);
    wanted_ = time;
    heard_ = time.start;
    return !has_ended_;
}

void Player::run(const Cancellation& cancellation) {
    const auto output = open_port_audio_output();
    std::array<float, milliseconds(20)> block{};
    Interval time;
    Samples sent = 0;  // Silence follows the end, until that has been heard.
    while (!cancellation.requested()) {
        const bool is_idle = sent - output->latency() >= time.end || time.length() == 0;
        if (const auto next = take_request(is_idle)) {
            time = *next;
            sent = time.start;
        } else if (is_idle) {
            return;
        }
        block.fill(0);
        const auto wanted = std::clamp<Samples>(time.end - sent, 0, std::ssize(block));
        audio_.read(sent, std::span(block).first(static_cast<std::size_t>(wanted)));
        output->write(block);
        sent += std::ssize(block);
        const std::scoped_lock lock(mutex_);
        if (!wanted_) heard_ = std::clamp(sent - output->latency(), time.start, time.end);
    }
}

}  // namespace earful
