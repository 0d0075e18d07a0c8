#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace earful {

/// HF_HOME, or its default.
std::filesystem::path hugging_face_home();

/// One repository in the Hugging Face cache, which Python's `huggingface_hub` shares:
/// https://huggingface.co/docs/hub/local-cache
class HubCache {
public:
    explicit HubCache(const std::string& repository);

    const std::filesystem::path& folder() const { return folder_; }

    /// At first, the one that `refs/main` names. All of a model's files come from this one commit.
    const std::optional<std::string>& commit() const { return commit_; }
    void use_commit(const std::string& commit) { commit_ = commit; }
    /// Makes `refs/main` name it.
    void save_commit();
    /// The commit's files of at most that size.
    std::vector<std::string> names_up_to(std::uint64_t bytes) const;

    std::optional<std::filesystem::path> find(const std::string& name) const;
    bool known_absent(const std::string& name) const;
    /// Needs a commit.
    void mark_absent(const std::string& name) const;

    std::filesystem::path blob(const std::string& hash) const { return folder_ / "blobs" / hash; }
    std::filesystem::path lock(const std::string& hash) const;
    /// Makes a whole blob appear under `name`, and returns that path. Needs a commit.
    std::filesystem::path link(const std::string& name, const std::string& hash) const;

    /// Deletes every revision. Returns whether there was anything to delete.
    bool remove();

private:
    std::filesystem::path in_revision(const char* area, const std::string& name) const;

    std::filesystem::path folder_;
    std::optional<std::string> commit_;
    std::optional<std::string> saved_commit_;
};

/// Whether `text` is exactly `digits` lower-case hexadecimal digits.
bool is_hex(const std::string& text, std::size_t digits);

}  // namespace earful
