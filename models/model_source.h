#pragma once

#include <memory>
#include <string>
#include <utility>

#include "models/checkpoint/checkpoint.h"
#include "models/hub/model_files.h"
#include "models/kernels/compute.h"

// A model that has been found, but not yet loaded.
namespace earful {

/// Only the small files have been read, so a request that the model cannot serve is refused before
/// its weights are downloaded. Once those have been fetched it never changes again, and no longer
/// needs the observer and the cancellation that it was found with.
template <class Loaded>
class ModelSource {
public:
    using Model = Loaded;

    explicit ModelSource(std::unique_ptr<ModelFiles> files) : files_(std::move(files)) {}
    virtual ~ModelSource() = default;

    /// About how many weights it has.
    virtual std::size_t parameters() const = 0;
    /// Fetches if need be. `compute` must outlive the result.
    virtual std::unique_ptr<const Model> load(Compute& compute,
                                              const Cancellation& cancellation) = 0;

    /// Changes whenever the model's files do. Fetches if need be.
    const std::string& identity() {
        if (files_) {
            weights_ = require_weights(*files_);
            identity_ = std::exchange(files_, nullptr)->identity();
        }
        return identity_;
    }
    /// Puts the weights on this machine, and checks that their files are whole.
    Checkpoint fetch() {
        identity();
        return Checkpoint(weights_);
    }

protected:
    /// For the constructor.
    ModelFiles& files() { return *files_; }

private:
    std::unique_ptr<ModelFiles> files_;  ///< Null once the weights are here.
    std::vector<std::filesystem::path> weights_;
    std::string identity_;
};

}  // namespace earful
