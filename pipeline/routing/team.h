#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "models/speech_model.h"
#include "support/observer.h"

namespace earful::routing {

/// A recogniser that is loaded when it is first needed.
class Member {
public:
    struct Access {
        std::function<bool()> is_here;                       ///< Whether loading needs no download.
        std::function<std::unique_ptr<SpeechModel>()> load;  ///< Throws Error.
    };

    Member(std::string name, std::vector<std::string> languages, Access access)
        : name_(std::move(name)), languages_(std::move(languages)), access_(std::move(access)) {}

    const std::string& name() const { return name_; }
    const std::vector<std::string>& languages() const { return languages_; }
    bool knows(const std::string& language) const;
    bool is_here() const { return recogniser_ || (!has_failed_ && access_.is_here()); }
    /// Throws Error.
    SpeechModel& recogniser();
    /// Whether it is loaded, or now could be. The first failure is the last try, and gets a warning
    /// that ends in its `consequence`.
    bool try_to_load(Observer& observer, std::string_view consequence);

private:
    std::string name_;
    std::vector<std::string> languages_;
    Access access_;
    std::unique_ptr<SpeechModel> recogniser_;
    bool has_failed_ = false;
};

/// The consequence of a listener's failure to load.
inline constexpr std::string_view without_listener =
    "speech in a language that the model lacks may come out as nonsense";

/// The models that share one job's speech.
class Team {
public:
    enum class Fetching : bool { forbidden, allowed };

    /// `listeners` holds one at most, and `seconds` has the best first. `observer` must outlive
    /// this.
    Team(Member first, std::vector<Member> listeners, std::vector<Member> seconds,
         Observer& observer)
        : first_(std::move(first)),
          listeners_(std::move(listeners)),
          seconds_(std::move(seconds)),
          observer_(&observer) {}

    /// It writes all that it can.
    Member& first() { return first_; }
    /// A small model that tells languages apart, and speech from noise. Null if there is none.
    Member* listener();
    /// For what the first cannot write; one that is here comes before a better one that is not.
    /// `language` may be empty. Null if there is none.
    Member* second(const std::string& language, Fetching fetching);
    /// The reason of a gap in that language, for want of a second.
    std::string reason_for_omitting(const std::string& language) const;

private:
    Member first_;
    std::vector<Member> listeners_;
    std::vector<Member> seconds_;
    Observer* observer_;
};

/// As in "language: Japanese (ja); " and then the remedy.
std::string language_gap(const std::string& language, const std::string& remedy);

}  // namespace earful::routing
