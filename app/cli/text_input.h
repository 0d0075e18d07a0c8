#pragma once

#include "app/cli/commands.h"
#include "pipeline/text/document.h"

// The inputs of the commands that read text: ask, entities and redact.
namespace earful::cli {

/// Reads text files, and transcribes anything else. An input that fails is reported and left out.
/// Corrections that lie unused beside one get a warning.
std::vector<Document> read_inputs(const TextInputOptions& options, const ComputeOptions& compute,
                                  const Invocation& context);

/// Trimmed and without repeats. Throws UsageError for one that is empty.
std::vector<std::string> checked_labels(const std::vector<std::string>& typed);

}  // namespace earful::cli
