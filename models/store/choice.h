#pragma once

#include <string>
#include <vector>

#include "models/hub/catalogue.h"
#include "support/modes.h"

// Matches a request with a model, before anything large is downloaded.
namespace earful {

struct Needs {
    Use use = Use::files;
    std::vector<std::string> languages;  ///< Codes; empty for any.
    bool translation = false;
    bool hints = false;
    bool beams = false;
};

/// The best of the defaults that can serve the request, or else the first.
std::string default_recogniser(const Needs& needs);

/// Those of the first default, with the languages of the models that help it.
const Capabilities& default_capabilities();

/// What a model that can serve those is to choose among; empty for any. A model that must be left
/// to itself gets one language, whose code is empty.
std::vector<std::string> languages_for(const Capabilities& can, std::vector<std::string> codes);

/// Throws UsageError if `model` cannot serve the request, naming one that can.
void check_needs(const Needs& needs, const Capabilities& can, const std::string& model);

/// Throws Error if the weights would not fit in so many bytes, naming what would.
void check_memory(std::size_t parameters, Precision precision, std::uint64_t memory,
                  const std::string& model);

}  // namespace earful
