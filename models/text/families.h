#pragma once

#include <memory>

#include "models/kernels/compute.h"
#include "models/text_model.h"
#include "support/observer.h"

// The models that read transcripts. Each is named as a recogniser is, and `compute` must outlive
// it.
namespace earful {

std::unique_ptr<Reader> load_reader(const std::string& model, Compute& compute, Observer& observer,
                                    const Cancellation& cancellation);

/// Throws UsageError, before any weights are downloaded, for a request that the model cannot serve.
std::unique_ptr<EntityFinder> load_entity_finder(const std::string& model,
                                                 const EntityRequest& request, Compute& compute,
                                                 Observer& observer,
                                                 const Cancellation& cancellation);

/// Downloads whatever is missing of either kind.
void fetch_text_model(const std::string& model, Observer& observer,
                      const Cancellation& cancellation);

}  // namespace earful
