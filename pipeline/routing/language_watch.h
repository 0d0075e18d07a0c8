#pragma once

#include "pipeline/routing/passage.h"
#include "pipeline/routing/team.h"

// For a model that the user chose, and that would spell a language which it lacks as nonsense.
namespace earful::routing {

/// Turns such nonsense into an omission that names the language. One thread at a time.
class LanguageWatch {
public:
    /// `listener` writes nothing, and is fetched only once the words are in doubt.
    LanguageWatch(Member watched, Member listener)
        : watched_(std::move(watched)), listener_(std::move(listener)) {}

    void review(const Passage& clip, Recognition& recognition, Context& context);

private:
    Member watched_;
    Member listener_;
};

}  // namespace earful::routing
