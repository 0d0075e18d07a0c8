#include "audio/live/mailbox.h"

namespace earful {

void Mailbox::post(std::span<const float> samples) {
    const std::scoped_lock lock(mutex_);
    if (closed_ || samples.empty()) return;
    if (waiting_ >= capacity) return add({std::ssize(samples), gap_reason::overload});
    items_.emplace_back(std::vector<float>(samples.begin(), samples.end()));
    waiting_ += std::ssize(samples);
    position_ += std::ssize(samples);
}

void Mailbox::post(Hole hole) {
    const std::scoped_lock lock(mutex_);
    if (!closed_ && hole.length > 0) add(std::move(hole));
}

void Mailbox::add(Hole hole) {
    position_ += hole.length;
    Hole* last = items_.empty() ? nullptr : std::get_if<Hole>(&items_.back());
    if (last != nullptr && last->reason == hole.reason) {
        last->length += hole.length;
    } else {
        items_.emplace_back(std::move(hole));
    }
}

void Mailbox::post(Notice notice) {
    const std::scoped_lock lock(mutex_);
    if (!closed_) items_.emplace_back(std::move(notice));
}

void Mailbox::close(std::exception_ptr failure) {
    const std::scoped_lock lock(mutex_);
    if (!closed_) failure_ = std::move(failure);
    closed_ = true;
}

std::vector<Mailbox::Item> Mailbox::take(Samples enough) {
    const std::scoped_lock lock(mutex_);
    std::vector<Item> taken;
    for (const Samples left = waiting_ - enough; !items_.empty() && waiting_ > left;
         items_.pop_front()) {
        if (const auto* samples = std::get_if<std::vector<float>>(&items_.front())) {
            waiting_ -= std::ssize(*samples);
        }
        taken.push_back(std::move(items_.front()));
    }
    return taken;
}

Samples Mailbox::waiting() const {
    const std::scoped_lock lock(mutex_);
    return waiting_;
}

Samples Mailbox::position() const {
    const std::scoped_lock lock(mutex_);
    return position_;
}

bool Mailbox::ended() const {
    const std::scoped_lock lock(mutex_);
    return closed_ && items_.empty();
}

std::exception_ptr Mailbox::failure() const {
    const std::scoped_lock lock(mutex_);
    return failure_;
}

}  // namespace earful
