#include "support/json_depth.h"

namespace earful {

bool is_nested_too_deeply(std::string_view json) {
    int depth = 0;
    bool in_string = false;
    for (std::size_t place = 0; place < json.size(); ++place) {
        const char letter = json[place];
        if (letter == '"') in_string = !in_string;
        if (in_string) {
            if (letter == '\\') ++place;
        } else if (letter == '[' || letter == '{') {
            if (++depth > deepest_json) return true;
        } else if ((letter == ']' || letter == '}') && depth > 0) {
            --depth;
        }
    }
    return false;
}

}  // namespace earful
