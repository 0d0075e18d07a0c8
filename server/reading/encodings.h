#pragma once

#include <nlohmann/json.hpp>

#include <string>
#include <string_view>

// Text that stands for other bytes. Calls throw Refusal.
namespace earful::server {

using Json = nlohmann::json;

std::string percent_decoded(std::string_view text);
std::string base64_decoded(std::string_view text);

/// `text` must be a JSON object.
Json object_in(std::string_view text);
/// Bytes that are not UTF-8 are replaced.
std::string json_text(const Json& value);

/// The string at that key, or an empty one if it is absent or null.
std::string text_at(const Json& object, const char* key);
/// The same for a list of strings.
std::vector<std::string> texts_at(const Json& object, const char* key);
/// The same for an object.
const Json& object_at(const Json& object, const char* key);
/// The same for a whole number in that range.
int number_at(const Json& object, const char* key, int usual, int least, int most);

}  // namespace earful::server
