#include "pipeline/routing/language_watch.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "pipeline/routing/first_model.h"
#include "pipeline/routing/spoken_language.h"

namespace earful::routing {
namespace {

/// Keeps its audio for the listener.
class WatchedClip final : public ClipStream {
public:
    explicit WatchedClip(std::unique_ptr<ClipStream> inner) : inner_(std::move(inner)) {}

    void append(std::span<const float> samples) override {
        inner_->append(samples);
        audio_.insert(audio_.end(), samples.begin(), samples.end());
    }
    std::vector<LanguageScore> detect_language(const Cancellation& cancellation) override {
        return inner_->detect_language(cancellation);
    }
    std::optional<float> silence_probability(const Cancellation& cancellation) override {
        return inner_->silence_probability(cancellation);
    }
    ClipTensors tensors(const Cancellation& cancellation) override {
        return inner_->tensors(cancellation);
    }

    ClipStream& inner() { return *inner_; }
    std::span<const float> audio() const { return audio_; }

private:
    std::unique_ptr<ClipStream> inner_;
    std::vector<float> audio_;
};

class Watch final : public SpeechModel {
public:
    Watch(std::unique_ptr<SpeechModel> inner, std::string name, Member listener, Observer& observer)
        : inner_(std::move(inner)),
          name_(std::move(name)),
          listener_(std::move(listener)),
          observer_(observer) {}

    const Capabilities& capabilities() const override { return inner_->capabilities(); }
    std::unique_ptr<ClipStream> open_clip() override {
        return std::make_unique<WatchedClip>(inner_->open_clip());
    }
    std::unique_ptr<ClipStream> open_quick_clip() override {
        return std::make_unique<WatchedClip>(inner_->open_quick_clip());
    }
    bool quick_clips_suffice() const override { return inner_->quick_clips_suffice(); }
    std::unique_ptr<DecodeBatch> open_batch() override;

    void review(const Passage& clip, Recognition& recognition, const Cancellation& cancellation) {
        constexpr float sure = 0.9F;
        constexpr Samples longest = milliseconds(8000);
        const bool is_sure = !recognition.phrases.empty() && recognition.confidence >= sure;
        if (is_sure || clip.speech_length() < short_speech ||
            !listener_.try_to_load(observer_, without_listener))
            return;
        // A clip is left whole unless all of it is in such a language: its words may have no times.
        std::string language;
        for (const Passage& part : clip.in_parts(longest)) {
            if (part.speech_length() < short_speech && !language.empty()) continue;
            const Sounding sounding =
                sound_out(listener_.recogniser(), part, longest, {}, cancellation);
            const std::string heard = sounding.likeliest();
            const bool is_lacking = sounding.probability_of(heard) >= sure &&
                                    !std::ranges::binary_search(capabilities().languages, heard);
            if (!is_lacking && part.speech_length() >= short_speech) return warn_of(language);
            if (is_lacking) language = heard;
        }
        if (language.empty()) return;
        recognition = {};
        recognition.omissions = {{clip.spoken(), language_gap(language, remedy())}};
    }

private:
    std::string remedy() const { return name_ + " lacks it, so name no model"; }
    void warn_of(const std::string& language) {
        if (language.empty() || !warned_.insert(language).second) return;
        observer_.warning("some words are wrong, for they are in another " +
                          language_gap(language, remedy()));
    }

    std::unique_ptr<SpeechModel> inner_;
    std::string name_;
    Member listener_;
    Observer& observer_;
    std::set<std::string> warned_;
};

class WatchedBatch final : public DecodeBatch {
public:
    WatchedBatch(Watch& watch, std::unique_ptr<DecodeBatch> inner)
        : watch_(watch), inner_(std::move(inner)) {}

    std::size_t size() const override { return inner_->size(); }
    std::size_t capacity() const override { return inner_->capacity(); }
    void add(ClipStream& clip, DecodeRequest request, const Cancellation& cancellation) override {
        auto& watched = dynamic_cast<WatchedClip&>(clip);
        running_[&watched.inner()] = {&watched, request.circumstances.speech, &cancellation,
                                      request.prefix.empty()};
        inner_->add(watched.inner(), std::move(request), cancellation);
    }
    std::vector<Finished> step() override {
        std::vector<Finished> finished = inner_->step();
        for (auto& [clip, recognition] : finished) {
            const Running own = running_.extract(clip).mapped();
            if (own.is_whole)
                watch_.review({own.clip->audio(), own.speech}, recognition, *own.cancellation);
            clip = own.clip;
        }
        return finished;
    }

private:
    struct Running {
        const WatchedClip* clip = nullptr;
        std::vector<Interval> speech;
        const Cancellation* cancellation = nullptr;
        bool is_whole = true;  ///< None of its words are committed.
    };

    Watch& watch_;
    std::unique_ptr<DecodeBatch> inner_;
    std::map<const ClipStream*, Running> running_;
};

std::unique_ptr<DecodeBatch> Watch::open_batch() {
    return std::make_unique<WatchedBatch>(*this, inner_->open_batch());
}

}  // namespace

std::unique_ptr<SpeechModel> with_language_watch(std::unique_ptr<SpeechModel> recogniser,
                                                 std::string name, Member listener,
                                                 Observer& observer) {
    return std::make_unique<Watch>(std::move(recogniser), std::move(name), std::move(listener),
                                   observer);
}

}  // namespace earful::routing
