#pragma once

#include <condition_variable>
#include <list>
#include <mutex>

#include "pipeline/engine/engine.h"

namespace earful::server {

/// What a client asks for, in whatever protocol.
struct Wish {
    std::string model;     ///< By one of its names on this server.
    std::string language;  ///< As in TranscriberOptions.
    bool translates = false;
    std::vector<std::string> terms{};
    std::string prompt{};  ///< Free text, whose short phrases are terms if they look like names.
    Style style = Style::written;
    bool needs_word_times = false;
    bool is_for_subtitles = false;
    std::optional<SpeakerOptions> speakers{};
    bool accepts_omissions =
        false;  ///< Even if most speech is in a language that no model here has.

    /// The terms and the prompt's, as lists of hints.
    std::vector<std::string> hints() const;
    void warn_of_unused_parts(Observer& observer) const;
};

/// The models that the server's owner chose. No request can name another. For any thread.
class ServedModels {
public:
    struct Model {
        std::string id;      ///< What clients call it. It is no path.
        std::string option;  ///< What the engine calls it. Empty for its default.
    };

    /// `engine` must outlive this object. Throws UsageError if two would have the same id.
    ServedModels(Engine& engine, const std::vector<std::string>& names);

    /// Downloads what is missing, and loads them. Throws Error or Cancelled.
    void load(Observer& observer, const Cancellation& cancellation);
    /// Whether they are loaded, or become so within `patience`.
    bool are_ready(std::chrono::milliseconds patience = {}) const;

    const std::vector<Model>& all() const { return models_; }
    /// OpenAI's names, and no name, stand for the first. Throws Refusal.
    const Model& find(const std::string& name) const;
    /// Those that it can write without a download. Of a folder's model, none until it is loaded.
    std::vector<std::string> languages_of(const Model& model) const;

    /// Once they are ready. Throws Error if the wish cannot be met.
    std::shared_ptr<FilePlan> plan(const Wish& wish, bool overtakes,
                                   const Cancellation& cancellation);
    std::unique_ptr<LiveSession> listen(const Wish& wish, std::unique_ptr<Producer> audio);
    /// What clients call the model that a transcript names.
    std::string id_of(const std::string& name) const;

private:
    std::string translator() const;
    std::shared_ptr<FilePlan> plan_for(const TranscriberOptions& options,
                                       const Cancellation& cancellation);

    Engine& engine_;
    std::vector<Model> models_;
    mutable std::mutex mutex_;
    mutable std::condition_variable loaded_;
    /// One for each model, which keeps it in memory. They never change once they are there.
    std::vector<std::shared_ptr<FilePlan>> keepers_;
    std::list<std::pair<std::string, std::shared_ptr<FilePlan>>> recent_;  ///< The latest first.
};

}  // namespace earful::server
