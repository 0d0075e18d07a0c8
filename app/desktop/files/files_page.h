#pragma once

#include <QWidget>
#include <list>

#include "app/desktop/files/file_queue.h"
#include "app/desktop/widgets/dialogs.h"
#include "pipeline/transcript/formats/transcript_formats.h"

class QLabel;
class QListView;
class QPushButton;
class QStackedWidget;

// The Files page: the queue of recordings, and the buttons that act on it.
namespace earful::desktop {

class Banner;

class FilesPage : public QWidget {
    Q_OBJECT
public:
    /// What only Review knows of a transcript.
    struct UnderReview {
        std::function<bool(const std::filesystem::path&)> has_unsaved_edits;
        std::function<void(const std::filesystem::path&, Observer&)> warn_of_names_left;
    };

    FilesPage(const Settings& settings, UnderReview under_review);

    /// Files, and the audio and video in folders.
    void add(const Paths& paths);
    FileQueue& queue() { return queue_; }

Q_SIGNALS:
    void needs_model();
    void review_wanted(const std::filesystem::path& transcript);

private:
    QWidget* build_list();
    void add_listed(const InputList& list);
    void offer_to_resume();
    std::vector<int> selected_rows() const;
    void review();
    void resume();
    void remove();
    Paths selected_transcripts() const;
    /// If one of those has unsaved ones, it shows the `refusal` and the way to them.
    bool are_corrections_saved(const QString& refusal);
    void export_as(const TranscriptFormat& format);
    void show_state();

    const Settings& settings_;
    UnderReview under_review_;
    FileQueue queue_;
    Banner* banner_;
    QStackedWidget* body_;
    QListView* list_;
    QLabel* detail_;
    QLabel* summary_;
    QPushButton* review_;
    QPushButton* export_;
    QPushButton* cancel_;
    QPushButton* resume_;
    QPushButton* remove_;
    std::list<Work> listings_;
    Work exporting_;
};

}  // namespace earful::desktop
