#include "support/platform/resident.h"

namespace earful {

bool is_own_user_at(int /*socket*/) {
    return false;
}

std::optional<std::string> ask_resident(const std::filesystem::path& /*socket*/,
                                        std::string_view /*line*/) {
    return std::nullopt;
}

void become_program(const std::string& /*name*/, const std::vector<std::string>& /*arguments*/,
                    const std::map<std::string, std::string>& /*variables*/) {}

}  // namespace earful
