#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "support/cancellation.h"
#include "support/observer.h"

namespace earful {

/// One model's files, whether in a folder or on the Hub. Names are relative, with '/'.
class ModelFiles {
public:
    virtual ~ModelFiles() = default;

    /// The folder or the Hub id, for messages.
    virtual std::string origin() const = 0;
    /// The file if it is on this machine. Never uses the network.
    virtual std::optional<std::filesystem::path> local(const std::string& name) const = 0;

    /// The first of the alternatives that is on this machine, or else the first that can be
    /// downloaded. Throws Error if there is none.
    std::filesystem::path require(const std::vector<std::string>& alternatives);
    /// A file that not all models have. Weights are fetched last, so once they are here, a missing
    /// file is absent and the network is not asked.
    std::optional<std::filesystem::path> optional(const std::string& name);

    /// Stands for the contents of all the files that have been asked for.
    std::string identity() const;

protected:
    /// Comes before each file is asked for.
    virtual void prepare() {}
    /// Nothing if the model has no such file.
    virtual std::optional<std::filesystem::path> download(const std::string& name) = 0;

private:
    std::set<std::filesystem::path> used_;
};

/// `model` is a short name from the catalogue, a folder or a Hub id. The last is looked for under
/// EARFUL_MODEL_PATH, then in the Hugging Face cache, then on the Hub.
/// `observer` and `cancellation` must outlive the result.
std::unique_ptr<ModelFiles> locate_model(const std::string& model, Observer& observer,
                                         const Cancellation& cancellation);

/// Brings a model that is whole in the cache up to the Hub's latest. The cached one stays in use
/// until that is here, and if it cannot be had, which gets a warning.
void update_model(const std::string& model, Observer& observer, const Cancellation& cancellation);

/// The Hub id that a short name or a Hub id stands for. Throws UsageError for anything else.
std::string repository_of(const std::string& model);

/// Where a `transformers` model's weights are: one file, or all of its shards.
std::vector<std::filesystem::path> require_weights(ModelFiles& files);
/// Whether `require_weights` would need no network.
bool has_local_weights(const ModelFiles& files);

}  // namespace earful
