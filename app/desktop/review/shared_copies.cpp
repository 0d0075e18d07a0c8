#include "app/desktop/review/shared_copies.h"

#include <fmt/format.h>

#include <set>

#include "app/desktop/review/exports.h"
#include "app/desktop/strings.h"
#include "app/desktop/widgets/banner.h"
#include "support/platform/file.h"
#include "support/text.h"

namespace earful::desktop {
namespace fs = std::filesystem;
namespace {

std::string some_of(const std::set<std::string>& all) {
    constexpr std::size_t most_shown = 4;
    std::vector<std::string> names(all.begin(), all.end());
    if (names.size() > most_shown) {
        names.resize(most_shown);
        names.emplace_back("another");
    }
    return join(names, " or ");
}

}  // namespace

void SharedCopies::turn_to(const fs::path& transcript) {
    made_ = &all_made_[real_path(transcript).replace_extension()];
    export_again_ = nullptr;
    checking_.drop();
}

void SharedCopies::export_to(const fs::path& path, const TranscriptFormat& format, bool listens) {
    const auto warnings = std::make_shared<Warnings>();
    Original original = original_(*warnings);
    if (listens && format.plays_sound && !original.tracks.empty())
        banner_.tell(
            "Listening again, so that the page is silent at names that you changed. This takes as "
            "long as transcribing.",
            "Keep their sound", [this, path, &format] { export_to(path, format, false); });
    export_again_ = [this, path, &format] { export_to(path, format, true); };
    made_->exports.push_back(path);
    exporting_.start(
        [path, &format, listens, warnings, own = std::move(original)](Work::Link& link) {
            own.file.warn_of_other_corrections(own.transcript, *warnings);
            export_copy(own.transcript, own.file.opened(), path, format,
                        {{}, path.stem(), own.tracks, &link.cancellation()}, listens, *warnings);
        },
        [this, path, warnings](const Work::Outcome& outcome) {
            banner_.tell_of_export(path, outcome.error, warnings->text(), warnings->notices());
        });
}

void SharedCopies::restart_export() {
    if (const auto again = export_again_; again && exporting_.is_running()) again();
}

void SharedCopies::note_redaction(const fs::path& folder, const QString& text) {
    made_->redactions[folder] = text;
}

void SharedCopies::warn_of_outdated_redactions(const QString& text, Observer& observer) const {
    for (const auto& [folder, redacted] : made_->redactions) {
        if (redacted != text)
            observer.warning(
                fmt::format("the redacted copy in {} lacks your latest changes; redact again "
                            "before you share it",
                            folder.string()));
    }
}

void SharedCopies::warn_of_changed_names(const QString& told, std::function<void()> if_none) {
    checking_.start(
        [this, told, if_none = std::move(if_none), own = original_(Observer::nobody()),
         exports = made_->exports](Work::Link& link) {
            QStringList names;
            const StaleCopies stale = copies_with_changed_names(own.transcript, own.file.opened(),
                                                                exports, link.cancellation());
            for (const fs::path& path : stale.paths) names += text_of(path.filename());
            const QString changed = to_qt(some_of(stale.names));
            link.post([this, told, names, changed, if_none] {
                if (names.empty()) return if_none();
                banner_.tell_with("A name that you changed (" + changed + ") is still in " +
                                      names.join(", ") + '.',
                                  told);
            });
        },
        [this](const Work::Outcome& outcome) { banner_.warn(outcome.error); });
}

}  // namespace earful::desktop
