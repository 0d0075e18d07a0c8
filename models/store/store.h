#pragma once

#include <string>

#include "models/hub/catalogue.h"
#include "support/cancellation.h"
#include "support/observer.h"

// Which models are on this machine, whatever their kind.
namespace earful {

/// Whether the model would load without the network.
bool is_on_this_machine(const CatalogueEntry& entry);

/// Downloads whatever is missing of a model, and with the default its listener.
void pull_model(const std::string& model, Observer& observer, const Cancellation& cancellation);

/// Deletes the model's whole repository from the Hugging Face cache, and returns its id.
/// Folders of the user's own are never touched. Throws Error if it is not there.
std::string remove_model(const std::string& model);

}  // namespace earful
