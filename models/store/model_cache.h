#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "models/kernels/compute.h"
#include "support/cancellation.h"

// One copy of each model, however many jobs and streams use it.
namespace earful {

/// Remembers each model by its names and by its files, for as long as anything holds it. For any
/// thread.
class ModelCache {
public:
    /// `compute` must outlive this object, and this object every handle and model.
    explicit ModelCache(Compute& compute) : compute_(compute) {}

    Compute& compute() const { return compute_; }
    Precision precision() const { return compute_.precision(); }

    /// One user's hold on a model. `Source` is a ModelSource. One thread at a time.
    template <class Source>
    class Handle {
    public:
        /// Calls `find` unless the model is held already.
        Handle(ModelCache& cache, std::string name,
               const std::function<std::unique_ptr<Source>()>& find)
            : cache_(&cache), name_(std::move(name)) {
            if (!share(name_)) entry_ = std::make_shared<Entry>(find());
        }

        const Source& source() const { return *entry_->source; }

        /// Downloads the weights if need be. Only then can others be given this copy.
        std::string identity() {
            share(entry_->source->identity());
            share(name_);
            return entry_->source->identity();
        }

        /// The result is a hold of its own.
        std::shared_ptr<const typename Source::Model> load(const Cancellation& cancellation) {
            identity();
            const std::scoped_lock lock(entry_->loading);
            if (!entry_->model)
                entry_->model = entry_->source->load(cache_->compute_, cancellation);
            return {entry_, entry_->model.get()};
        }

    private:
        struct Entry {
            explicit Entry(std::unique_ptr<Source> found) : source(std::move(found)) {}

            std::unique_ptr<Source> source;
            std::mutex loading;
            std::unique_ptr<const typename Source::Model> model;
        };

        /// Takes the cache's entry if it has one, or else gives it ours. Returns whether it had.
        bool share(const std::string& key) {
            const std::scoped_lock lock(cache_->mutex_);
            std::weak_ptr<void>& kept = cache_->entries_[typeid(Source).name() + key];
            const auto theirs = std::static_pointer_cast<Entry>(kept.lock());
            if (theirs && theirs != entry_) entry_ = theirs;
            kept = entry_;
            return theirs != nullptr;
        }

        ModelCache* cache_;
        std::string name_;
        std::shared_ptr<Entry> entry_;
    };

private:
    Compute& compute_;
    std::mutex mutex_;
    std::map<std::string, std::weak_ptr<void>> entries_;
};

}  // namespace earful
