#include "pipeline/window_decoder.h"

#include "helpers/catch.h"
#include "pipeline/language.h"

namespace earful::test {
namespace {

constexpr Samples second = sample_rate;

/// Hears each second of a clip as a phrase: the number that its samples hold. It stops after three,
/// and longer clips take longer, so they finish out of order.
class CountingRecogniser final : public Recogniser {
public:
    const Capabilities& capabilities() const override { return capabilities_; }
    std::unique_ptr<ClipStream> open_clip() override { return std::make_unique<Clip>(); }
    std::unique_ptr<DecodeBatch> open_batch() override { return std::make_unique<Batch>(); }

private:
    struct Clip final : ClipStream {
        void append(std::span<const float> samples) override {
            audio.insert(audio.end(), samples.begin(), samples.end());
        }
        std::vector<LanguageScore> detect_language(const Cancellation& /*cancellation*/) override {
            return {{audio.front() == 0 ? "de" : "fr", 1}};
        }
        ClipTensors tensors(const Cancellation& /*cancellation*/) override { return {}; }

        std::vector<float> audio;
    };

    struct Batch final : DecodeBatch {
        std::size_t size() const override { return running.size(); }
        std::size_t capacity() const override { return 3; }
        void add(ClipStream& clip, DecodeRequest /*request*/,
                 const Cancellation& /*cancellation*/) override {
            REQUIRE(size() < capacity());
            running[&dynamic_cast<Clip&>(clip)];
        }
        std::vector<Finished> step() override {
            std::vector<Finished> finished;
            for (auto& [clip, result] : running) {
                const Samples start = std::ssize(result.phrases) * second;
                const auto number =
                    static_cast<int>(clip->audio.at(static_cast<std::size_t>(start)));
                result.phrases.push_back({std::to_string(number), {start, start + second}, {}});
                const bool at_end = start + second == std::ssize(clip->audio);
                if (!at_end && result.phrases.size() == 3) result.stopped_at = start + second;
                if (at_end || result.stopped_at) finished.push_back({clip, result});
            }
            for (const auto& done : finished) running.erase(dynamic_cast<const Clip*>(done.clip));
            return finished;
        }

        std::map<const Clip*, Recognition> running;
    };

    Capabilities capabilities_;
};

}  // namespace

TEST_CASE("segments come out whole and in order when clips stop short or overtake", "[decoder]") {
    CountingRecogniser recogniser;
    WindowDecoder decoder(recogniser, "", Cancellation::never());
    Samples count = 0;
    for (const int seconds : {8, 1, 3, 1, 7, 2, 4}) {
        Window window;
        for (int i = 0; i < seconds; ++i, ++count) {
            const Interval time{2 * count * second, (2 * count + 1) * second};
            window.append({time, time}, std::vector<float>(second, static_cast<float>(count)));
        }
        decoder.submit(std::move(window));
    }
    while (decoder.advance()) {
    }
    const auto segments = decoder.take_segments();
    REQUIRE(std::ssize(segments) == count);
    for (Samples i = 0; const auto& segment : segments) {
        CHECK(segment.text == std::to_string(i));
        CHECK(segment.time == Interval{2 * i * second, (2 * i + 1) * second});
        CHECK(segment.language == "de");
        ++i;
    }
}

TEST_CASE("a language is taken as people type it, or refused with the choices", "[decoder]") {
    Capabilities model{0, {"de", "pt"}, true};
    CHECK(choose_language("DE", model, "m") == "de");
    CHECK(choose_language("pt_BR.UTF-8", model, "m") == "pt");
    CHECK(choose_language("auto", model, "m").empty());
    CHECK_THROWS_WITH(choose_language("xx", model, "m"), mentions("\"xx\"") && mentions("de pt"));
    model.detects_language = false;
    CHECK_THROWS_WITH(choose_language("", model, "m"), mentions("cannot detect"));
}

}  // namespace earful::test
