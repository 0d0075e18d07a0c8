#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "pipeline/text/marks.h"
#include "support/platform/file.h"

namespace earful {

/// The number of each named speaker of a document.
using SpeakerNumbers = std::map<std::string, std::size_t>;

/// What goes into each fingerprint of a name that is kept for `folder`: the path that it first had.
/// Throws Error.
std::string salt_of_names(const std::filesystem::path& folder);
/// The same for records wherever they lie. Empty if they do not say.
std::string salt_in(const std::filesystem::path& records);

/// One number for each person in the results of one folder, whichever run wrote them. Only
/// fingerprints of the names are kept, with the user's records. While this lives, other runs for
/// the folder wait. Calls throw Error.
class Pseudonyms {
public:
    Pseudonyms(const std::filesystem::path& folder, Observer& observer,
               const Cancellation& cancellation);

    /// Numbers the marks of people. A part of a name that several people have in a document, or in
    /// the others if nobody has it there, gets no number. `listed` are whole names, which may be
    /// said only in parts.
    std::vector<SpeakerNumbers> assign(std::span<const Document> documents,
                                       std::span<std::vector<Mark>> marks,
                                       std::span<const std::string> listed);

private:
    using Parts = std::set<std::string>;
    struct Person {
        Parts parts;
        std::size_t number = 0;
        Parts joined{};  ///< The name as one word, or with initials: "dianemiller", "dmiller".
        std::set<std::size_t> documents{};  ///< Those of this run that name them.
    };

    Parts parts_in(std::string_view name) const;
    Parts joined_forms_of(std::string_view name) const;
    /// Those of `people_` who may be meant, after adding one if nobody may.
    std::vector<std::size_t> meet(const Parts& name, std::size_t document);
    void load();
    void save() const;

    std::filesystem::path path_;
    File lock_;
    std::string salt_;
    std::vector<Person> people_;
};

}  // namespace earful
