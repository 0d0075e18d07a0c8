#pragma once

#include <filesystem>
#include <optional>
#include <vector>

namespace earful {

/// Who may read a file that is made from others: nobody who cannot read those. By default, whoever
/// the umask allows, or on Windows the folder.
class Audience {
public:
    /// `source` is "-" for standard input. A shell's pipe may carry a private file, and is its
    /// owner's alone. A device says nothing of who may hear it.
    static Audience of(const std::filesystem::path& source);
    static Audience owner_only();

    /// Those who are in both.
    Audience operator&(const Audience& other) const;
    /// The most permissions that a new file in `folder` may have.
    unsigned mode_in(const std::filesystem::path& folder) const;

private:
    /// A folder around a source, which not everyone may enter. It guards a result within it too.
    struct Fence {
        std::filesystem::path folder;
        std::optional<unsigned> group;  ///< That may enter.
    };

    bool has_everyone_ = true;
    std::optional<unsigned> group_;  ///< Without everyone.
    std::vector<Fence> fences_;
};

}  // namespace earful
