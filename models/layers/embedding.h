#pragma once

#include "models/checkpoint/checkpoint.h"
#include "models/kernels/matrix.h"
#include "support/word.h"

namespace earful {

/// A vector for each token. Any text uses few of them, so they stay in the file. Immutable.
class Embedding {
public:
    Embedding(const Checkpoint& checkpoint, const std::string& name, std::size_t count,
              std::size_t width)
        : table_(checkpoint.tensor(name + ".weight", {count, width})) {}

    void look_up(std::span<const Token> tokens, MatrixView rows) const {
        for (std::size_t r = 0; r < tokens.size(); ++r)
            table_.read(tokens[r] * rows.columns(), rows.row(r));
    }

private:
    Tensor table_;
};

}  // namespace earful
