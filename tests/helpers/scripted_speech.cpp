#include "helpers/scripted_speech.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace earful::test {
namespace {

constexpr float room_level = 1e-4F;
constexpr float breath_level = 0.05F;
constexpr float word_level = 0.1F;
constexpr float word_step = 1e-5F;
constexpr Token garbled = 1'000'000;

std::string spelling(Token word) {
    return " w" + std::to_string(word);
}

class Detector final : public SpeechDetector {
public:
    void push(std::span<const float> samples, std::vector<float>& probabilities) override {
        for (const float sample : samples) {
            if (++heard_ % detector_hop == 0) probabilities.push_back(sample > room_level ? 1 : 0);
        }
    }
    void finish(std::vector<float>& /*probabilities*/) override {}

private:
    Samples heard_ = 0;
};

class Clip final : public ClipStream {
public:
    explicit Clip(const ScriptedRecogniser& owner)
        : ClipStream(owner.capabilities().longest_clip), owner_(owner) {}

    std::vector<LanguageScore> detect_language(Context& /*context*/) override {
        return {{"de", 1}};
    }
    std::optional<float> silence_probability(Context& /*context*/) override { return 0; }

    std::vector<Word> spoken() const {
        const auto audio = this->audio();
        std::vector<Word> found;
        const Samples length = std::ssize(audio);
        for (auto run = audio.begin(), next = run; run != audio.end(); run = next) {
            next = std::find_if(run, audio.end(), [&](float sample) { return sample != *run; });
            if (*run < word_level || next - run < Script::word_length / 2) continue;
            auto word = static_cast<Token>(std::lround((*run - word_level) / word_step));
            if (next == audio.end() && next - run < Script::word_length) word += garbled;
            const Samples error = milliseconds((Samples{word} * 37 + length / 160) % 161 - 80);
            const Interval time{std::clamp<Samples>(run - audio.begin() + error, 0, length),
                                std::clamp<Samples>(next - audio.begin() + error, 0, length)};
            found.push_back({spelling(word), time, 1, {word}});
        }
        return found;
    }

    Recognition decode(const DecodeRequest& request, Context& /*context*/) override {
        Recognition result;
        auto& words = result.phrases.emplace_back().words;
        for (const Token token : request.prefix) words.push_back({spelling(token), {}, 1, {token}});
        for (const Word& word : spoken()) {
            const Token token = word.tokens.front();
            const bool forced = !request.prefix.empty() && token <= request.prefix.back();
            if (forced || owner_.unheard.contains(token)) continue;
            result.cut_off = token == owner_.loops_at && !request.prefix.empty();
            words.insert(words.end(), result.cut_off ? request.most_tokens.value_or(1) : 1, word);
            if (result.cut_off) break;
        }
        if (!owner_.capabilities().times_words) {
            for (Word& word : words) word.time = {};
        }
        return result;
    }

private:
    const ScriptedRecogniser& owner_;
};

}  // namespace

Script& Script::say(int words) {
    for (int i = 0; i < words; ++i) {
        times_.push_back({std::ssize(audio_), std::ssize(audio_) + word_length});
        audio_.insert(audio_.end(), word_length,
                      word_level + word_step * static_cast<float>(times_.size()));
        audio_.insert(audio_.end(), milliseconds(40), breath_level);
    }
    return *this;
}

Script& Script::pause(int length_in_milliseconds) {
    audio_.insert(audio_.end(), static_cast<std::size_t>(milliseconds(length_in_milliseconds)),
                  room_level);
    return *this;
}

std::string Script::text() const {
    std::string all;
    for (Token word = 1; word <= words(); ++word) all += spelling(word);
    return all;
}

std::unique_ptr<SpeechDetector> ScriptedDetector::open(const DetectorOptions& /*options*/) const {
    return std::make_unique<Detector>();
}

ScriptedRecogniser::ScriptedRecogniser(bool times_words) {
    capabilities_.times_words = times_words;
    capabilities_.longest_clip = milliseconds(30'000);
    capabilities_.longest_prefix = 100;
}

std::unique_ptr<ClipStream> ScriptedRecogniser::open_clip() const {
    return std::make_unique<Clip>(*this);
}

}  // namespace earful::test
