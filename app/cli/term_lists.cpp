#include "app/cli/term_lists.h"

#include <algorithm>
#include <array>
#include <filesystem>

#include "pipeline/speakers/known_voices.h"
#include "support/error.h"
#include "support/text.h"
#include "support/text_file.h"

namespace earful::cli {
namespace {

constexpr std::uint64_t largest_file = 1U << 16U;
constexpr std::array<std::string_view, 5> list_extensions{".txt", ".csv", ".tsv", ".lst", ".list"};

}  // namespace

std::vector<std::string> term_lists(const std::vector<std::string>& typed) {
    std::vector<std::string> lists;
    for (const std::string& value : typed) {
        std::error_code ignored;
        const auto status = std::filesystem::status(value, ignored);
        const bool is_file = exists(status) && !is_directory(status);
        const bool looks_like_one =
            std::ranges::count(list_extensions, extension_of_file(value)) > 0 ||
            value.starts_with('/') || value.starts_with("./") || value.starts_with("../") ||
            value.starts_with("~/");
        lists.push_back(is_file || looks_like_one ? read_text_file(value, largest_file) : value);
    }
    return lists;
}

std::vector<Replacement> replacements_in(const std::vector<std::string>& typed) {
    TermList list = parse_term_lists(term_lists(typed));
    if (!list.terms.empty() || (list.replacements.empty() && !typed.empty()))
        fail<UsageError>(
            R"(--replace has "{}", which is no replacement; write one as in: shiv on -> Siobhan, and put quotes around a name with a comma)",
            list.terms.empty() ? typed.front() : list.terms.front());
    return std::move(list.replacements);
}

Audience audience_of_lists(const std::vector<std::string>& typed) {
    Audience audience;
    for (const std::string& value : typed) audience = audience & Audience::of(value);
    return audience;
}

Audience audience_of_names(const std::vector<std::string>& hints,
                           const std::optional<SpeakerOptions>& speakers) {
    return audience_of_lists(hints) & speakers::audience_of_voices(speakers);
}

}  // namespace earful::cli
