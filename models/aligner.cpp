#include "models/aligner.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "models/buffered_clip.h"

namespace earful {
namespace {

class AlignedBatch final : public DecodeBatch {
public:
    AlignedBatch(std::unique_ptr<DecodeBatch> inner, Aligner& aligner)
        : inner_(std::move(inner)), aligner_(aligner) {}

    std::size_t size() const override { return inner_->size(); }
    std::size_t capacity() const override { return inner_->capacity(); }
    void add(ClipStream& clip, DecodeRequest request, const Cancellation& cancellation) override {
        cancellation_ = &cancellation;
        inner_->add(clip, std::move(request), cancellation);
    }
    std::vector<Finished> step() override {
        auto finished = inner_->step();
        for (auto& [clip, recognition] : finished) {
            for (Phrase& phrase : recognition.phrases) {
                aligner_.align(dynamic_cast<const BufferedClip&>(*clip).audio(), phrase.words,
                               *cancellation_);
            }
        }
        return finished;
    }

private:
    std::unique_ptr<DecodeBatch> inner_;
    Aligner& aligner_;
    const Cancellation* cancellation_ = &Cancellation::never();
};

class AlignedRecogniser final : public SpeechModel {
public:
    AlignedRecogniser(std::unique_ptr<SpeechModel> inner, std::unique_ptr<Aligner> aligner,
                      Capabilities capabilities)
        : inner_(std::move(inner)),
          aligner_(std::move(aligner)),
          capabilities_(std::move(capabilities)) {}

    const Capabilities& capabilities() const override { return capabilities_; }
    std::unique_ptr<ClipStream> open_clip() override { return inner_->open_clip(); }
    std::unique_ptr<DecodeBatch> open_batch() override {
        return std::make_unique<AlignedBatch>(inner_->open_batch(), *aligner_);
    }

private:
    std::unique_ptr<SpeechModel> inner_;
    std::unique_ptr<Aligner> aligner_;
    Capabilities capabilities_;
};

class AlignedSource final : public SpeechModelSource {
public:
    AlignedSource(std::unique_ptr<SpeechModelSource> inner, std::unique_ptr<AlignerSource> aligner)
        : inner_(std::move(inner)),
          aligner_(std::move(aligner)),
          capabilities_(inner_->capabilities()) {
        capabilities_.times_words = true;
        capabilities_.languages.clear();
        std::ranges::set_intersection(inner_->capabilities().languages, aligner_->languages(),
                                      std::back_inserter(capabilities_.languages));
    }

    const Capabilities& capabilities() const override { return capabilities_; }
    std::size_t parameters() const override {
        return inner_->parameters() + aligner_->parameters();
    }
    std::vector<Token> encode_hints(std::string_view text) const override {
        return inner_->encode_hints(text);
    }
    std::string identity() override {
        require_weights(aligner_->files());
        return aligner_->files().identity() + inner_->identity();
    }
    Checkpoint fetch() override {
        require_weights(aligner_->files());
        return inner_->fetch();
    }
    std::unique_ptr<SpeechModel> load(Compute& compute, const Cancellation& cancellation) override {
        auto aligner = aligner_->load(compute, cancellation);
        return std::make_unique<AlignedRecogniser>(inner_->load(compute, cancellation),
                                                   std::move(aligner), capabilities_);
    }

private:
    std::unique_ptr<SpeechModelSource> inner_;
    std::unique_ptr<AlignerSource> aligner_;
    Capabilities capabilities_;
};

}  // namespace

std::unique_ptr<SpeechModelSource> with_aligner(std::unique_ptr<SpeechModelSource> recogniser,
                                                std::unique_ptr<AlignerSource> aligner) {
    return std::make_unique<AlignedSource>(std::move(recogniser), std::move(aligner));
}

}  // namespace earful
