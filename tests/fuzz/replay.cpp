// Stands in for libFuzzer's own main, and runs each file once.

#include <span>

#include "support/platform/file.h"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer names it.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);

int main(int count, char** arguments) {  // NOLINT(bugprone-exception-escape): that is a finding.
    for (const char* path : std::span(arguments + 1, arguments + count)) {
        const std::string bytes = earful::read_file(path, 1U << 24U);
        LLVMFuzzerTestOneInput(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
    }
}
