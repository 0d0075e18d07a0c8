#pragma once

#include <functional>
#include <map>
#include <memory>
#include <typeindex>

#include "support/cancellation.h"
#include "support/observer.h"

// All that changes while a model runs. Models are immutable, so each thread that runs one has this.
namespace earful {

/// One worker's scratch memory, and whom it is working for. One thread at a time.
class Context {
public:
    Context() = default;
    Context(const Cancellation& cancellation, Observer& observer) { serve(cancellation, observer); }

    /// Both must live for as long as this works for them.
    void serve(const Cancellation& cancellation, Observer& observer) {
        cancellation_ = &cancellation;
        observer_ = &observer;
    }
    /// `give_way` is called at each checkpoint, and may block while more urgent work runs.
    void give_way_by(std::function<void()> give_way) { give_way_ = std::move(give_way); }
    const Cancellation& cancellation() const { return *cancellation_; }
    Observer& observer() const { return *observer_; }

    /// Models call it between layers, holding no lock. Throws Cancelled.
    void checkpoint() const {
        if (give_way_) give_way_();
        cancellation_->throw_if_requested();
    }

    /// The one object of that type. It keeps its memory from call to call, and from model to model.
    template <class Scratch>
    Scratch& scratch() {
        std::shared_ptr<void>& kept = scratches_[typeid(Scratch)];
        if (!kept) kept = std::make_shared<Scratch>();
        return *static_cast<Scratch*>(kept.get());
    }

private:
    std::function<void()> give_way_;
    const Cancellation* cancellation_ = &Cancellation::never();
    Observer* observer_ = &Observer::nobody();
    std::map<std::type_index, std::shared_ptr<void>> scratches_;
};

}  // namespace earful
