// Runs the live engine over a file on a simulated clock, which each pass advances by the time that
// it really took. Prints each event after its time in seconds, then the seconds spent in passes.
//
//     earful-simulate MODEL FILE [SETTING=NUMBER...]

#include <fmt/format.h>

#include <chrono>
#include <cstdio>
#include <map>
#include <string>

#include "audio/audio_reader.h"
#include "helpers/live_simulation.h"
#include "models/speech/families.h"
#include "models/voice/detectors.h"
#include "pipeline/transcript/formats/json.h"
#include "support/error.h"

namespace earful {
namespace {

struct Variant {
    LivePolicy policy;
    bool verifies_drafts = true;
};

Variant read_variant(std::span<char*> settings) {
    Variant variant;
    LivePolicy& policy = variant.policy;
    const std::map<std::string, Samples*> times{{"draft_interval", &policy.draft_interval},
                                                {"margin", &policy.margin},
                                                {"overdue", &policy.overdue},
                                                {"roomy_clip", &policy.roomy_clip},
                                                {"tail", &policy.tail}};
    const std::map<std::string, bool*> switches{{"quick_drafts", &policy.quick_drafts},
                                                {"quick_finals", &policy.quick_finals},
                                                {"uses_context", &policy.uses_context},
                                                {"verifies_drafts", &variant.verifies_drafts}};
    for (const std::string setting : settings) {
        const std::string name = setting.substr(0, setting.find('='));
        const int value = std::stoi(setting.substr(name.size() + 1));
        if (times.contains(name)) {
            *times.at(name) = milliseconds(value);
        } else {
            *switches.at(name) = value != 0;
        }
    }
    return variant;
}

void print_events(const std::string& model, const std::string& file, const Variant& variant) {
    Observer silent;
    const Cancellation& never = Cancellation::never();
    Compute compute(Precision::int8);
    const auto recogniser = find_recogniser(model, silent, never)->load(compute, never);
    const auto detector = load_detector(default_live_gate(), compute, silent, never);
    if (detector.name == builtin_detector) fail("the gate's weights are missing");
    std::vector<float> audio;
    AudioReader reader(file, silent, never);
    for (auto block = reader.read(); !block.empty(); block = reader.read()) {
        audio.insert(audio.end(), block.begin(), block.end());
    }

    LiveStream engine({{DeviceKind::microphone}, "en", std::nullopt, variant.policy},
                      *detector.model, recogniser->capabilities());
    std::chrono::duration<double> busy{};
    const auto run = [&](Pass& pass) {
        for (ClipJob& job : pass.jobs) {
            if (!variant.verifies_drafts) job.request.draft.clear();
        }
        const auto began = std::chrono::steady_clock::now();
        pass.run(*recogniser, never);
        const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - began;
        busy += taken;
        return static_cast<Samples>(taken.count() * sample_rate);
    };
    for (const auto& [at, event] : test::simulate(engine, {audio}, run)) {
        fmt::print("{} {}", to_seconds(at), to_json(event));
    }
    fmt::print("{}\n", busy.count());
}

}  // namespace
}  // namespace earful

int main(int count, char** arguments) try {
    using namespace earful;
    const std::span all(arguments, static_cast<std::size_t>(count));
    if (all.size() < 3) fail("usage: earful-simulate MODEL FILE [SETTING=NUMBER...]");
    print_events(all[1], all[2], read_variant(all.subspan(3)));
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
