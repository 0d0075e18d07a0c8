#pragma once

#include <mutex>
#include <optional>

#include "models/aligner.h"
#include "models/store/choice.h"
#include "models/store/model_cache.h"
#include "pipeline/clips/clip_queue.h"
#include "pipeline/routing/team.h"

// Which models serve a request. Files and live speech both start here.
namespace earful {

/// With no model named, that is the default, helped by others where it fails. Otherwise it is that
/// model alone. Calls throw Error. What the contexts serve must live until `identity` or `load` has
/// returned; from then on, any thread may call `load`.
class Lineup {
public:
    /// Checks the request before anything large is downloaded. `cache` must outlive this object.
    Lineup(Needs needs, const std::string& model, ModelCache& cache, const Context& context);

    /// Has that aligner time the words of a model that cannot.
    void add_aligner(const std::string& aligner, const Context& context);

    /// Of the model that is expected to write most.
    const std::string& name() const { return name_; }
    /// Of them all together.
    const Capabilities& capabilities() const { return capabilities_; }
    const SpeechModelSource& source() const { return first_.source(); }

    /// Changes with anything here that could change a transcript. Downloads what is missing.
    std::string identity(const Context& context);
    /// Downloads and loads what is missing. The result lives as long as this object.
    const Recogniser& load(const Context& context);

private:
    /// The checks of routing are made for the faults of a model that takes no language.
    bool is_routed() const { return !capabilities_.takes_language; }
    bool is_watched() const;
    bool has_listener(const Context& context);
    routing::Member member(const std::string& name) const;
    std::shared_ptr<const SpeechModel> load_router(routing::Member first, const Context& context);

    Needs needs_;
    ModelCache& cache_;
    bool is_alone_;
    std::string name_;
    ModelCache::Handle<SpeechModelSource> first_;
    std::optional<ModelCache::Handle<AlignerSource>> aligner_;
    Capabilities capabilities_;
    routing::Member listener_;
    std::mutex loading_;
    Recogniser recogniser_;
};

}  // namespace earful
