#include "models/kernels/cpu.h"
#include "support/error.h"
#include "support/text.h"

namespace earful {

const Kernels& preferred_kernels() {
    const auto tables = supported_kernels();
    const auto wanted = environment("EARFUL_KERNELS");
    if (!wanted) return *tables.back();

    std::vector<std::string> names;
    for (const Kernels* table : tables) {
        if (*wanted == table->name) return *table;
        names.emplace_back(table->name);
    }
    fail<UsageError>("this CPU cannot run EARFUL_KERNELS={}; unset it, or choose from {}", *wanted,
                     join(names, ", "));
}

}  // namespace earful
