#pragma once

#include <QTimer>
#include <QWidget>
#include <optional>
#include <set>

#include "app/desktop/review/shared_copies.h"
#include "app/desktop/review/transcript_file.h"
#include "app/desktop/stored_file.h"
#include "app/desktop/widgets/dialogs.h"
#include "app/desktop/work.h"

class QLabel;
class QPushButton;
class QStackedWidget;

namespace earful::desktop {

class AudioPanel;
class Banner;
class Settings;
class TextPanel;
class TranscriptEditor;

/// One transcript, to hear, correct and export. Edits that are not saved yet are kept aside within
/// a second, and come back at the next start.
class ReviewPage : public QWidget {
    Q_OBJECT
public:
    explicit ReviewPage(const Settings& settings);
    ~ReviewPage() override;

    /// `audio` serves if the transcript does not lead to its own.
    void open(const std::filesystem::path& path, const std::filesystem::path& audio = {});
    bool has_unsaved_edits() const;
    bool has_unsaved_edits_of(const std::filesystem::path& transcript) const;
    /// If that transcript is open, and has a name that was changed only in places.
    void warn_of_names_left_in(const std::filesystem::path& transcript, Observer& observer) const;
    /// Calls `proceed` once any edits are given up by the user, or saved with no warning.
    void settle_edits(std::function<void()> proceed);
    const StoredFile& stored() const { return unsaved_; }

Q_SIGNALS:
    void edited_changed(bool has_unsaved_edits);

protected:
    void showEvent(QShowEvent* event) override;

private:
    QWidget* build_body();
    QPushButton* build_panel_button();
    void show_transcript(TranscriptFile file, Transcript transcript);
    void load_audio(const Paths& tracks);
    void locate_audio();
    void show_marks();
    void show_state();
    void find_uncertain();
    void find_gap();

    Transcript corrected(Observer& observer = Observer::nobody()) const;
    /// The same, with the warnings that only a copy needs.
    Transcript to_share(Observer& observer) const;
    void copy();
    /// Calls `proceed` later, unless it fails or has a warning that the user must see.
    void save(std::function<void()> proceed = {});
    void export_as(const TranscriptFormat& format);
    void keep_edits_aside();
    void restore_edits();

    const Settings& settings_;
    StoredFile unsaved_;
    std::optional<TranscriptFile> file_;
    /// What the unsaved edits belong to, while that cannot be read.
    std::optional<TranscriptFile> missing_;
    std::filesystem::path located_;  ///< The audio, if the user has pointed it out.
    Paths tracks_;
    std::set<std::string> earlier_speakers_;  ///< All that it has had when opened or saved.
    QLabel* title_;
    Banner* banner_;
    QStackedWidget* body_;
    QLabel* facts_;
    AudioPanel* audio_;
    TranscriptEditor* editor_;
    QPushButton* copy_;
    QPushButton* export_;
    QPushButton* save_;
    QPushButton* uncertain_;
    QPushButton* gap_;
    TextPanel* panel_;
    QTimer aside_;
    Work reading_;
    Work decoding_;
    SharedCopies copies_;
};

}  // namespace earful::desktop
