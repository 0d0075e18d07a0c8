#pragma once

#include <nlohmann/json.hpp>

#include <string>
#include <string_view>
#include <vector>

#include "support/modes.h"
#include "support/word.h"

namespace earful {

/// An object in a transcript's JSON, and where it is for messages. Every call throws Error for a
/// value of the wrong kind. The value and the file's name must outlive it.
class JsonNode {
public:
    JsonNode(const nlohmann::json& value, const std::string& file, std::string place);
    /// Throws the parser's own exceptions too.
    static nlohmann::json parse(std::string_view text, const std::string& file);

    bool has(const char* key) const { return value_.contains(key) && !value_.at(key).is_null(); }
    std::vector<std::string> keys() const;
    /// Empty if it is absent or null.
    std::string text(const char* key) const;
    std::string required_text(const char* key) const;
    double number(const char* key) const;
    /// False if it is absent or null.
    bool flag(const char* key) const;
    /// `unit` is in seconds.
    Samples position(const char* key, double unit = 1) const;
    Interval time(const char* start = "start", const char* end = "end", double unit = 1) const;
    JsonNode child(const char* key) const;
    std::vector<JsonNode> list(const char* key) const;

    /// Its `words`, but for those that have no times.
    std::vector<Word> words() const;
    Precision precision() const;
    void check_version(int newest) const;

    [[noreturn]] void refuse(std::string_view fault) const;

private:
    std::string place_of(const char* key) const;

    const nlohmann::json& value_;
    const std::string& file_;
    std::string place_;
};

}  // namespace earful
