#include "server/reading/fields.h"

#include <algorithm>
#include <charconv>

#include "server/reading/encodings.h"
#include "server/wire/refusal.h"
#include "support/text.h"

namespace earful::server {

Fields::Fields(std::string_view query) {
    for (std::string& pair : split(query, '&')) {
        std::ranges::replace(pair, '+', ' ');
        const std::size_t sign = std::min(pair.find('='), pair.size());
        add(percent_decoded(pair.substr(0, sign)),
            percent_decoded(pair.substr(std::min(sign + 1, pair.size()))));
    }
}

std::string& Fields::add(std::string name, std::string value) {
    if (name.ends_with("[]")) name.resize(name.size() - 2);
    return values_[name].emplace_back(std::move(value));
}

std::string Fields::one(const std::string& name) const {
    const auto found = values_.find(name);
    return found == values_.end() ? "" : valid_utf8(trim(found->second.back()));
}

std::vector<std::string> Fields::all(const std::string& name) const {
    const auto found = values_.find(name);
    return found == values_.end() ? std::vector<std::string>() : found->second;
}

bool Fields::is_on(const std::string& name) const {
    const std::string value = ascii_lowercase(one(name));
    if (value == "true" || value == "1" || value == "yes" || value == "on") return true;
    if (!value.empty() && value != "false" && value != "0" && value != "no" && value != "off")
        refuse(400, "\"{}\" is neither true nor false; give one of those", name);
    return false;
}

std::string Fields::choice(const std::string& name, const std::vector<std::string>& choices) const {
    const std::string value = one(name);
    if (!value.empty() && std::ranges::count(choices, value) == 0)
        refuse(400, "{} is unknown; give one of {}", name, join(choices, ", "));
    return value.empty() ? choices.front() : value;
}

int Fields::whole_number(const std::string& name) const {
    const std::string value = one(name);
    const char* end = value.data() + value.size();
    int number = 0;
    const auto [stop, error] = std::from_chars(value.data(), end, number);
    if (!value.empty() && (stop != end || error != std::errc() || number < 0))
        refuse(400, "\"{}\" is not a whole number; give one from 0 up", name);
    return number;
}

}  // namespace earful::server
