#pragma once

#include <filesystem>
#include <functional>
#include <map>

#include "app/desktop/review/transcript_file.h"
#include "app/desktop/widgets/dialogs.h"
#include "app/desktop/work.h"
#include "pipeline/transcript/formats/transcript_formats.h"

namespace earful::desktop {

class Banner;

/// Exports the open transcript, and remembers its exports and redactions, which later edits
/// outdate.
class SharedCopies {
public:
    /// The transcript as it is at the moment.
    struct Original {
        Transcript transcript;
        TranscriptFile file;
        Paths tracks;
    };

    /// `banner` must outlive this object. `original` tells the observer of names that were missed.
    SharedCopies(Banner& banner, std::function<Original(Observer&)> original)
        : banner_(banner), original_(std::move(original)) {}

    /// Call it whenever one is opened, and before all else. An export that is running goes on.
    void turn_to(const std::filesystem::path& transcript);

    /// See `export_copy` for `listens`.
    void export_to(const std::filesystem::path& path, const TranscriptFormat& format, bool listens);
    /// An export that ended after a save would bring back the old text.
    void restart_export();

    /// `text` is the editor's, in both.
    void note_redaction(const std::filesystem::path& folder, const QString& text);
    void warn_of_outdated_redactions(const QString& text, Observer& observer) const;

    /// Looks for names that were changed, and shows what it finds after `told`. Calls `if_none`
    /// later, if it finds nothing.
    void warn_of_changed_names(const QString& told, std::function<void()> if_none);

private:
    struct Made {
        Paths exports;
        std::map<std::filesystem::path, QString> redactions;
    };

    Banner& banner_;
    std::function<Original(Observer&)> original_;
    std::map<std::filesystem::path, Made> all_made_;  ///< By transcript, without its extension.
    Made* made_ = nullptr;                            ///< From the open one.
    std::function<void()> export_again_;
    Work exporting_;
    Work checking_;
};

}  // namespace earful::desktop
