#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "models/speech_model.h"
#include "support/observer.h"

// The models that routing may ask.
namespace earful::routing {

/// A model that is loaded when it is first needed.
class Member {
public:
    struct Access {
        std::function<bool()> is_here;  ///< Whether loading needs no download.
        std::function<std::shared_ptr<const SpeechModel>(const Context&)> load;  ///< Throws Error.
    };

    Member(std::string name, Capabilities capabilities, Access access)
        : name_(std::move(name)),
          capabilities_(std::move(capabilities)),
          access_(std::move(access)) {}
    /// One that is loaded already.
    Member(std::string name, Capabilities capabilities, std::shared_ptr<const SpeechModel> model)
        : name_(std::move(name)),
          capabilities_(std::move(capabilities)),
          model_(std::move(model)) {}

    const std::string& name() const { return name_; }
    const Capabilities& capabilities() const { return capabilities_; }
    bool knows(const std::string& language) const;
    bool is_here() const { return model_ || (!is_broken_ && access_.is_here()); }
    /// Only once it is loaded.
    const SpeechModel& model() const { return *model_; }
    /// Whether it is loaded, or now could be. A failure gets a warning that names its
    /// `consequence`. The only try after it is when something else has downloaded the model.
    bool try_to_load(const Context& context, std::string_view consequence);

private:
    std::string name_;
    Capabilities capabilities_;
    Access access_;
    std::shared_ptr<const SpeechModel> model_;
    bool has_failed_ = false;
    bool is_broken_ = false;  ///< It failed although it was here.
};

/// The consequence of a listener's failure to load.
inline constexpr std::string_view without_listener =
    "speech in a language that the model lacks may come out as nonsense";

/// The models that share one job's speech. One thread at a time.
class Team {
public:
    enum class Fetching : bool { forbidden, allowed };

    /// The first two are loaded already. `seconds` has the best first.
    Team(Member first, std::optional<Member> listener, std::vector<Member> seconds)
        : first_(std::move(first)), listener_(std::move(listener)), seconds_(std::move(seconds)) {}

    /// It writes all that it can.
    Member& first() { return first_; }
    /// A small model that tells languages apart, and speech from noise. Null if there is none.
    Member* listener() { return listener_ ? &*listener_ : nullptr; }
    /// For what the first cannot write; one that is here comes before a better one that is not.
    /// `language` may be empty. Null if there is none.
    Member* second(const std::string& language, Fetching fetching, const Context& context);
    /// The reason of a gap in that language, for want of a second.
    std::string reason_for_omitting(const std::string& language) const;

private:
    Member first_;
    std::optional<Member> listener_;
    std::vector<Member> seconds_;
};

/// As in "language: Japanese (ja); " and then the remedy.
std::string language_gap(const std::string& language, const std::string& remedy);

}  // namespace earful::routing
