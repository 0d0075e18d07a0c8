#include "models/whisper/whisper.h"

#include "models/whisper/batch.h"
#include "models/whisper/clip.h"

namespace earful::whisper {
namespace {

/// All that the small files say.
struct Description {
    Description(ModelFiles& files, const Settings& settings)
        : config(settings), vocabulary(files, settings, config) {
        capabilities.longest_clip = config.window();
        capabilities.detects_language = vocabulary.multilingual();
        capabilities.translates = vocabulary.multilingual();
        capabilities.times_words = true;
        capabilities.takes_hints = true;
        capabilities.longest_prefix = config.decoder.positions / 3;
        for (const auto& [code, token] : vocabulary.languages())
            capabilities.languages.push_back(code);
        if (!vocabulary.multilingual()) capabilities.languages = {"en"};
    }

    Config config;
    Vocabulary vocabulary;
    Capabilities capabilities;
};

class Whisper final : public Recogniser {
public:
    Whisper(std::shared_ptr<const Description> description, const Checkpoint& checkpoint,
            Compute& compute, const Cancellation& cancellation)
        : description_(std::move(description)),
          network_(checkpoint, description_->config, compute, cancellation) {}

    const Capabilities& capabilities() const override { return description_->capabilities; }
    std::unique_ptr<ClipStream> open_clip() override {
        return std::make_unique<Clip>(network_, description_->vocabulary, Clip::Encoding::exact);
    }
    std::unique_ptr<ClipStream> open_quick_clip() override {
        return std::make_unique<Clip>(network_, description_->vocabulary, Clip::Encoding::quick);
    }
    std::unique_ptr<DecodeBatch> open_batch() override {
        return std::make_unique<Batch>(network_, description_->vocabulary);
    }

private:
    std::shared_ptr<const Description> description_;
    Network network_;
};

class Source final : public RecogniserSource {
public:
    Source(std::unique_ptr<ModelFiles> files, const Settings& settings)
        : files_(std::move(files)),
          description_(std::make_shared<Description>(*files_, settings)) {}

    const Capabilities& capabilities() const override { return description_->capabilities; }
    std::vector<Token> encode_hints(std::string_view text) const override {
        return description_->vocabulary.encode_hints(text);
    }
    std::string identity() override {
        require_weights(*files_);
        return files_->identity();
    }
    Checkpoint fetch() override { return Checkpoint(require_weights(*files_)); }
    std::unique_ptr<Recogniser> load(Compute& compute, const Cancellation& cancellation) override {
        return std::make_unique<Whisper>(description_, fetch(), compute, cancellation);
    }

private:
    std::unique_ptr<ModelFiles> files_;
    std::shared_ptr<const Description> description_;
};

}  // namespace

std::unique_ptr<RecogniserSource> open(std::unique_ptr<ModelFiles> files,
                                       const Settings& settings) {
    return std::make_unique<Source>(std::move(files), settings);
}

}  // namespace earful::whisper
