#include <numeric>
#include <thread>

#include "audio/capture/devices.h"
#include "audio/live/device_clock.h"
#include "helpers/catch.h"

namespace earful::test {
namespace {

struct Tally {
    explicit Tally(Mailbox& mailbox) {
        for (const auto& item : mailbox.take(Mailbox::capacity * 2)) {
            if (const auto* samples = std::get_if<std::vector<float>>(&item)) {
                audio += std::ssize(*samples);
            } else {
                holes.push_back(std::get<Hole>(item));
            }
        }
    }

    Samples audio = 0;
    std::vector<Hole> holes;
};

/// Delivers `block` samples every 20 ms.
void deliver(DeviceClock& clock, Interval time, std::size_t block = 320) {
    for (Samples now = time.start + 320; now <= time.end; now += 320) {
        std::vector<float> samples(block);
        clock.deliver(samples, now);
    }
}

Device device(const std::string& name, DeviceKind kind = DeviceKind::microphone) {
    Device made;
    made.name = name;
    made.description = "The " + name;
    made.kind = kind;
    return made;
}

}  // namespace

TEST_CASE("the queue passes samples between threads in order, and counts what it refuses",
          "[capture]") {
    constexpr std::size_t block = 7;
    constexpr std::size_t blocks = 20'000;
    SampleQueue queue(100);
    std::atomic<bool> over = false;
    const std::jthread writer([&] {
        for (std::size_t i = 0; i < blocks; ++i) {
            queue.push(std::vector(block, static_cast<float>(i)));
        }
        over = true;
    });
    std::vector<float> all;
    while (!over || queue.size() > 0) {
        const std::size_t count = queue.size();
        all.resize(all.size() + count);
        queue.pop(std::span(all).last(count));
    }
    CHECK(std::is_sorted(all.begin(), all.end()));
    CHECK(all.size() + block * queue.take_overruns() == block * blocks);
}

TEST_CASE("a full mailbox turns audio into one hole", "[capture]") {
    Mailbox mailbox;
    for (int i = 0; i < 70; ++i) mailbox.post(std::vector<float>(second));
    const Tally tally(mailbox);
    CHECK(tally.audio == Mailbox::capacity);
    REQUIRE(tally.holes.size() == 1);
    CHECK(tally.holes[0].length == 70 * second - Mailbox::capacity);
    CHECK(tally.holes[0].reason == "overload");
}

TEST_CASE("a device that drifts is held to the clock without a hole", "[capture]") {
    Mailbox mailbox;
    DeviceClock clock(mailbox);
    deliver(clock, {0, 320});
    deliver(clock, {320, 50 * second}, GENERATE(319U, 321U));
    const Tally tally(mailbox);
    CHECK(tally.holes.empty());
    CHECK(std::abs(tally.audio - 50 * second) < milliseconds(70));  // Uncorrected, 156 ms.
}

TEST_CASE("lost audio becomes a hole of its length, and late audio does not", "[capture]") {
    Mailbox mailbox;
    DeviceClock clock(mailbox);
    deliver(clock, {0, 2 * second});
    deliver(clock, {4 * second - 320, 4 * second}, 2 * second);
    CHECK(Tally(mailbox).holes.empty());

    clock.note_overrun(4 * second + 1600);
    deliver(clock, {4 * second + 1600, 6 * second});
    clock.pass(7 * second, gap_reason::device_lost);
    deliver(clock, {9 * second, 10 * second});
    const Tally tally(mailbox);
    REQUIRE(tally.holes.size() == 2);
    CHECK(tally.holes[0].length == 1600);
    CHECK(tally.holes[0].reason == "overrun");
    CHECK(tally.holes[1].length == 3 * second);
    CHECK(tally.holes[1].reason == "device lost");
}

TEST_CASE("a device is chosen by its number or by part of its name", "[capture]") {
    const std::vector devices{device("usb-headset"), device("usb-camera"),
                              device("headset.monitor", DeviceKind::system)};
    const auto chosen = [&](const std::string& typed) {
        return DeviceChoice::from_text(typed, devices).pick(devices).value_or(Device()).name;
    };
    CHECK(chosen("2") == "usb-camera");
    CHECK(chosen("HEADSET") == "usb-headset");
    CHECK(chosen("monitor") == "headset.monitor");
    CHECK_THROWS_WITH(chosen("usb"), mentions("usb-headset") && mentions("usb-camera"));
    CHECK_THROWS_WITH(chosen("4"), mentions("no input device matches"));
}

TEST_CASE("a lost microphone never falls over to a monitor", "[capture]") {
    std::vector devices{device("speakers", DeviceKind::system), device("filter"), device("usb")};
    devices[1].master = "usb";
    DeviceChoice choice(DeviceKind::microphone);
    CHECK(choice.pick(devices).has_value());

    devices.pop_back();
    devices[0].is_default = true;
    devices[1].master = "speakers";
    CHECK_FALSE(choice.pick(devices).has_value());

    devices[1].name = "loopback";
    CHECK_FALSE(choice.pick(devices).has_value());
    CHECK(DeviceChoice(DeviceKind::microphone).pick(devices).has_value());
}

}  // namespace earful::test
