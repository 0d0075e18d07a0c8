#pragma once

#include <string>

#include "models/layers/feed_forward.h"
#include "models/layers/linear_source.h"
#include "models/whisper/config.h"

// Where the encoder's and the decoder's common parts lie in a `transformers` checkpoint.
namespace earful::whisper {

/// `projection` is one of "q", "k", "v" and "out". Keys have no bias.
LinearSource attention_source(const Checkpoint& checkpoint, const std::string& attention,
                              const std::string& projection, std::size_t width);

/// Queries, keys and values side by side.
LinearSource self_attention_source(const Checkpoint& checkpoint, const std::string& block,
                                   std::size_t width);

FeedForward load_feed_forward(const Checkpoint& checkpoint, const std::string& block,
                              const StackConfig& config, Compute& compute);

/// The name of each block in `stack`. Throws Error if the checkpoint has more than `config` says.
std::vector<std::string> block_names(const Checkpoint& checkpoint, const std::string& stack,
                                     const StackConfig& config);

}  // namespace earful::whisper
