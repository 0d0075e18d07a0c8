#pragma once

#include <memory>
#include <utility>

#include "models/checkpoint/settings.h"
#include "models/hub/model_files.h"
#include "models/speech_model.h"
#include "support/error.h"
#include "support/profile.h"

// What every family needs in order to be a SpeechModelSource.
namespace earful {

inline std::vector<Token> within_hint_limit(std::vector<Token> tokens, std::size_t most) {
    if (tokens.size() > most) {
        fail<UsageError>(
            "the hints are {} tokens long, and this model takes {}; keep only the terms that it "
            "gets wrong",
            tokens.size(), most);
    }
    return tokens;
}

/// A `Description` is all that the small files say: it has `capabilities`, a `config` that counts
/// its parameters, and `encode_hints` if the family takes any. A `Loaded` is a SpeechModel.
template <class Description, class Loaded>
class FamilySource final : public SpeechModelSource {
public:
    FamilySource(std::unique_ptr<ModelFiles> found, const Settings& settings)
        : SpeechModelSource(std::move(found)),
          description_(std::make_shared<Description>(files(), settings)) {}

    const Capabilities& capabilities() const override { return description_->capabilities; }
    std::size_t parameters() const override { return description_->config.parameters(); }
    std::vector<Token> encode_hints([[maybe_unused]] std::string_view text) const override {
        if constexpr (requires { description_->encode_hints(text); }) {
            return description_->encode_hints(text);
        } else {
            return {};
        }
    }
    std::unique_ptr<const SpeechModel> load(Compute& compute,
                                            const Cancellation& cancellation) override {
        const StageScope stage(Stage::loading);
        return std::make_unique<Loaded>(description_, fetch(), compute, cancellation);
    }

private:
    std::shared_ptr<const Description> description_;
};

}  // namespace earful
