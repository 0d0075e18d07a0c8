// Has several users share one engine, and prints one line of JSON. An empty MODEL is the default.
//
//     earful-crowd same MODEL GATE FILE...       each result alone, and with eight jobs and two
//     streams earful-crowd delay MODEL GATE FILE LONG    live delays on FILE: alone, and beside a
//     job on LONG
#include <fmt/ranges.h>

#include <fstream>
#include <future>

#include "audio/live/pushed_audio.h"
#include "pipeline/engine/engine.h"
#include "pipeline/transcript/formats/json.h"
#include "support/error.h"
#include "support/platform/machine.h"

namespace earful {
namespace {

std::vector<float> samples_in(const std::string& file) {
    const auto audio = open_recording(file, Cancellation::never());
    std::vector<float> samples;
    for (auto block = audio->read(); !block.empty(); block = audio->read())
        samples.insert(samples.end(), block.begin(), block.end());
    samples.resize(samples.size() + milliseconds(2000));  // So that the speech ends by itself.
    return samples;
}

long peak_megabytes() {
    std::ifstream status("/proc/self/status");
    for (std::string key; status >> key && key != "VmHWM:";) {
    }
    long kilobytes = 0;
    status >> kilobytes;
    return kilobytes / 1000;
}

/// All at once, so that where the passes fall does not depend on the machine.
class Burst final : public Producer {
public:
    explicit Burst(std::vector<float> samples) : samples_(std::move(samples)) {}

    SourceInfo info() const override { return {"burst", DeviceKind::microphone, sample_rate}; }
    void run(Mailbox& mailbox) override { mailbox.post(samples_); }
    void stop() override {}

private:
    std::vector<float> samples_;
};

class Crowd {
public:
    Crowd(std::string model, std::string gate) : model_(std::move(model)), gate_(std::move(gate)) {}

    std::shared_ptr<FilePlan> plan() {
        TranscriberOptions options;
        options.model = model_;
        if (!gate_.empty()) options.gate = gate_;
        return engine_.plan(options, Observer::nobody(), Cancellation::never());
    }
    std::unique_ptr<FileJob> submit(const std::string& file) {
        return engine_.submit(plan(), open_recording(file, Cancellation::never()),
                              Observer::nobody());
    }
    std::unique_ptr<LiveSession> listen(std::unique_ptr<Producer> producer) {
        std::vector<std::unique_ptr<Producer>> producers;
        producers.push_back(std::move(producer));
        return engine_.open_stream({model_, gate_.empty() ? default_for(Duty::live_gate) : gate_},
                                   std::move(producers));
    }

    /// The first two users are streams.
    std::string result_of(std::size_t user, const std::string& file) {
        if (user >= 2) return to_json(submit(file)->wait(Observer::nobody()));
        const auto session = listen(std::make_unique<Burst>(samples_in(file)));
        std::string lines;
        while (const auto events = session->next(std::chrono::seconds(1))) {
            for (const LiveEvent& event : *events) {
                if (!std::holds_alternative<DraftEvent>(event)) lines += to_json(event);
            }
        }
        return lines;
    }

private:
    std::string model_;
    std::string gate_;
    Engine engine_;
};

void print_results(Crowd& crowd, std::span<const std::string> files) {
    constexpr std::size_t users = 10;
    const auto result = [&](std::size_t user) {
        return json_string(crowd.result_of(user, files[user % files.size()]));
    };
    std::vector<std::string> alone(users);
    for (std::size_t user = 0; user < users; ++user) alone[user] = result(user);
    const long megabytes = peak_megabytes();

    std::vector<std::future<std::string>> running(users);
    for (std::size_t user = 0; user < users; ++user)
        running[user] = std::async(std::launch::async, result, user);
    std::vector<std::string> together(users);
    for (std::size_t user = 0; user < users; ++user) together[user] = running[user].get();
    fmt::print(R"({{"alone": [{}], "together": [{}], "megabytes": [{}, {}]}})"
               "\n",
               fmt::join(alone, ","), fmt::join(together, ","), megabytes, peak_megabytes());
}

/// In seconds, from each word's end until it is committed. The audio is pushed as it is spoken.
std::vector<double> commit_delays(Crowd& crowd, std::span<const float> audio) {
    PushedAudio pushed(sample_rate);
    const auto session = crowd.listen(pushed.producer());
    while (session->status().loading && session->next(std::chrono::milliseconds(10))) {
    }
    const auto began = std::chrono::steady_clock::now();
    const auto now = [&] {
        return std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
    };
    std::vector<double> delays;
    for (std::size_t sent = 0; const auto events = session->next(std::chrono::milliseconds(20));) {
        const std::size_t due =
            std::min(audio.size(), static_cast<std::size_t>(now() * sample_rate));
        pushed.push(audio.first(due).subspan(std::exchange(sent, due)));
        if (sent == audio.size()) pushed.finish();
        for (const LiveEvent& event : *events) {
            const auto* commit = std::get_if<CommitEvent>(&event);
            if (commit == nullptr) continue;
            for (const Word& word : commit->words)
                delays.push_back(now() - to_seconds(word.time.end));
        }
    }
    return delays;
}

void print_delays(Crowd& crowd, const std::string& file, const std::string& long_file) {
    const auto audio = samples_in(file);
    const auto alone = commit_delays(crowd, audio);
    const auto job = crowd.submit(long_file);
    const auto beside = commit_delays(crowd, audio);
    if (job->reaches(FileJob::Phase::done)) fail("{} ended too soon; give a longer one", long_file);
    job->report(Observer::nobody(), [&](Samples done) {
        fmt::print(R"({{"alone": {}, "beside": {}, "done": {}}})"
                   "\n",
                   alone, beside, to_seconds(done));
    });
}

}  // namespace
}  // namespace earful

int main(int count, char** arguments) try {
    using namespace earful;
    keep_large_blocks_off_the_heap();
    const std::vector<std::string> all(arguments, arguments + count);
    if (all.size() < 5) fail("usage: earful-crowd same|delay MODEL GATE FILE...");
    Crowd crowd(all[2], all[3]);
    if (all[1] == "delay") {
        print_delays(crowd, all[4], all.at(5));
    } else {
        const auto held = crowd.plan();  // So that the model stays between users.
        print_results(crowd, std::span(all).subspan(4));
    }
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
