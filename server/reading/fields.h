#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace earful::server {

/// The named values of a query or a form. A name is the same with or without "[]".
class Fields {
public:
    /// From what follows a target's question mark.
    explicit Fields(std::string_view query = "");

    /// The value may be added to until the next call.
    std::string& add(std::string name, std::string value = "");
    /// The last of that name, trimmed, or else empty.
    std::string one(const std::string& name) const;
    std::vector<std::string> all(const std::string& name) const;
    // These throw Refusal for another kind of value.
    bool is_on(const std::string& name) const;
    /// The first of `choices` if it is absent.
    std::string choice(const std::string& name, const std::vector<std::string>& choices) const;
    /// Zero if it is absent.
    int whole_number(const std::string& name) const;

private:
    std::map<std::string, std::vector<std::string>> values_;
};

}  // namespace earful::server
