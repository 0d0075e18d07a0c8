#include "app/desktop/files/files_page.h"

#include <QListView>
#include <QStackedWidget>

#include "app/desktop/files/file_row.h"
#include "app/desktop/review/export_button.h"
#include "app/desktop/review/exports.h"
#include "app/desktop/settings.h"
#include "app/desktop/strings.h"
#include "app/desktop/widgets/banner.h"
#include "support/error.h"

namespace earful::desktop {
namespace {

using State = QueuedFile::State;

QString summary_of(const FileQueue& queue) {
    QStringList parts;
    const auto add = [&](auto count, const char* word) {
        if (count > 0) parts.append(QString::number(count) + ' ' + word);
    };
    add(std::ranges::count_if(queue.files(), &QueuedFile::is_active),
        queue.is_held() ? "waiting for Live to end" : "to do");
    for (const auto& [state, word] :
         {std::pair{State::done, "done"}, {State::stopped, "stopped"}, {State::failed, "failed"}})
        add(std::ranges::count(queue.files(), state, &QueuedFile::state), word);
    return parts.join(", ");
}

}  // namespace

FilesPage::FilesPage(const Settings& settings, UnderReview under_review)
    : settings_(settings),
      under_review_(std::move(under_review)),
      queue_(settings),
      banner_(new Banner),
      body_(new QStackedWidget),
      list_(new QListView),
      detail_(make_paragraph()),
      summary_(new ElidedLabel),
      review_(make_button(
          "Review", [this] { review(); }, "primary")),
      export_(make_export_button([this](const TranscriptFormat& format) { export_as(format); })),
      cancel_(make_button("Cancel", [this] { queue_.cancel(selected_rows()); })),
      resume_(make_button("Resume", [this] { resume(); })),
      remove_(make_button("Remove", [this] { remove(); })) {
    QPushButton* add_files = make_button("Add files…", [this] {
        choose_files(this, "Add audio or video", [this](const Paths& paths) { add(paths); });
    });
    QPushButton* add_folder = make_button("Add folder…", [this] {
        choose_folder(this, "Add a folder", {}, [this](const auto& folder) { add({folder}); });
    });
    QPushButton* show_folder = make_button("Show results", [this] {
        std::error_code ignored;
        std::filesystem::create_directories(settings_->folder, ignored);
        show_in_file_manager(settings_->folder);
    });
    body_->addWidget(make_empty_state(
        Symbol::files, "Drop audio, video or folders here",
        "They are transcribed one after another. You can stop at any time, and resume later."));
    body_->addWidget(build_list());
    QHBoxLayout* heading = make_row({make_title("Files"), add_files, add_folder, show_folder});
    lay_out_column(this, page_margins, {{heading}, {banner_}, {body_, 1}});
    set_first_focus(this, add_files);

    add_shortcut(this, QKeySequence::Open, [add_files] { add_files->click(); });
    add_shortcut(list_, QKeySequence::Delete, [this] { remove_->click(); });
    connect(list_, &QListView::activated, this, &FilesPage::review);
    connect(list_->selectionModel(), &QItemSelectionModel::selectionChanged, this,
            &FilesPage::show_state);
    connect(&queue_, &FileQueue::dataChanged, this, &FilesPage::show_state);
    connect(&queue_, &FileQueue::modelReset, this, &FilesPage::show_state);
    connect(&queue_, &FileQueue::rowsInserted, this,
            [this](const QModelIndex&, int first) { list_->setCurrentIndex(queue_.index(first)); });
    if (!queue_.files().empty()) list_->setCurrentIndex(queue_.index(queue_.rowCount({}) - 1));
    show_state();
    offer_to_resume();
}

QWidget* FilesPage::build_list() {
    make_card(list_);
    list_->setAccessibleName("Queue");
    list_->setModel(&queue_);
    list_->setItemDelegate(new FileRow(queue_, this));
    list_->setUniformItemSizes(true);
    list_->setSelectionMode(QAbstractItemView::ExtendedSelection);
    list_->setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);
    detail_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    remove_->setToolTip("Take it off this list. Its transcript stays on the disk.");
    export_->setToolTip("Write the selected files in another format, beside their transcripts");
    set_tone(summary_, "muted");

    auto* holder = new QWidget;
    QHBoxLayout* actions = make_row({summary_, remove_, cancel_, resume_, export_, review_});
    lay_out_column(holder, {}, {{list_, 1}, {detail_}, {actions}});
    return holder;
}

void FilesPage::add(const Paths& paths) {
    listings_.remove_if([](const Work& work) { return !work.is_running(); });
    listings_.emplace_back().start(
        [this, typed = std::vector<std::string>(paths.begin(), paths.end())](Work::Link& link) {
            link.post([this, list = list_inputs(typed)] { add_listed(list); });
        },
        [this](const Work::Outcome& outcome) { banner_->warn(outcome.error); });
}

void FilesPage::add_listed(const InputList& list) {
    if (list.inputs.empty()) banner_->tell("There is no audio or video in that folder.");
    if (!list.problems.empty()) banner_->warn(sentence_of(list.problems.front()));
    queue_.add(list.inputs);
    if (!list.inputs.empty() && !settings_->has_model()) Q_EMIT needs_model();
}

void FilesPage::offer_to_resume() {
    const auto stopped_rows = [this] {
        std::vector<int> rows;
        for (int row = 0; row < queue_.rowCount({}); ++row) {
            if (queue_.at(row).state == State::stopped) rows.push_back(row);
        }
        return rows;
    };
    if (const auto count = std::ssize(stopped_rows()); count > 0) {
        banner_->tell(count_of(count, "file") + (count == 1 ? " is" : " are") +
                          " unfinished. What was done has been kept.",
                      "Resume all", [this, stopped_rows] { queue_.resume(stopped_rows()); });
    }
}

std::vector<int> FilesPage::selected_rows() const {
    std::vector<int> rows;
    for (const QModelIndex& index : list_->selectionModel()->selectedIndexes())
        rows.push_back(index.row());
    return rows;
}

void FilesPage::review() {
    if (review_->isEnabled()) Q_EMIT review_wanted(queue_.at(selected_rows().front()).transcript);
}

void FilesPage::resume() {
    const std::vector<int> rows = selected_rows();
    if (!are_corrections_saved("Nothing was started.")) return;
    queue_.resume(rows);
    for (const int row : rows) {
        const QueuedFile chosen = queue_.at(row);
        if (chosen.input.path.empty()) queue_.transcribe_again(chosen.transcript);
    }
}

void FilesPage::remove() {
    const std::vector<int> rows = selected_rows();
    queue_.remove(rows);
    list_->setCurrentIndex(queue_.index(std::min(std::ranges::min(rows), queue_.rowCount({}) - 1)));
}

Paths FilesPage::selected_transcripts() const {
    Paths transcripts;
    for (const int row : selected_rows()) {
        if (!queue_.at(row).transcript.empty()) transcripts.push_back(queue_.at(row).transcript);
    }
    return transcripts;
}

bool FilesPage::are_corrections_saved(const QString& refusal) {
    const Paths transcripts = selected_transcripts();
    const auto edited = std::ranges::find_if(transcripts, under_review_.has_unsaved_edits);
    if (edited == transcripts.end()) return true;
    banner_->tell(refusal + " Save your corrections to " + text_of(edited->stem()) + " first.",
                  "Go to them", [this, path = *edited] { Q_EMIT review_wanted(path); });
    return false;
}

void FilesPage::export_as(const TranscriptFormat& format) {
    if (!are_corrections_saved("Nothing was exported.")) return;
    const Paths transcripts = selected_transcripts();
    if (format.plays_sound)
        banner_->tell(
            "Exporting. The page of a corrected transcript takes as long as transcribing it.");
    const auto warnings = std::make_shared<Warnings>();
    for (const auto& transcript : transcripts)
        under_review_.warn_of_names_left(transcript, *warnings);
    exporting_.start(
        [transcripts, &format, warnings, hints = settings_->hints.toStdString()](Work::Link& link) {
            std::string failure;
            for (CorrectionsBeside corrections; const auto& transcript : transcripts) {
                try {
                    export_beside(transcript, format, hints, corrections, *warnings,
                                  link.cancellation());
                } catch (const Error& error) {
                    failure = error.what();
                }
            }
            if (!failure.empty()) fail("not all were exported: {}", failure);
        },
        [this, warnings, folder = transcripts.at(0).parent_path(),
         count = std::ssize(transcripts)](const Work::Outcome& outcome) {
            banner_->tell_with(
                warnings->text(),
                ("Exported " + count_of(count, "file") + ". " + warnings->notices()).trimmed(),
                "Show", [folder] { show_in_file_manager(folder); });
            banner_->warn(outcome.error);
        });
}

void FilesPage::show_state() {
    const std::vector<int> rows = selected_rows();
    const auto any = [&](auto has) {
        return std::ranges::any_of(rows, [&](int row) { return has(queue_.at(row)); });
    };
    const QueuedFile* only = rows.size() == 1 ? &queue_.at(rows.front()) : nullptr;
    body_->setCurrentIndex(queue_.files().empty() ? 0 : 1);
    summary_->setText(summary_of(queue_));
    review_->setEnabled(only != nullptr && !only->transcript.empty());
    export_->setEnabled(any([](const QueuedFile& file) { return !file.transcript.empty(); }));
    cancel_->setEnabled(any([](const QueuedFile& file) { return file.is_active(); }));
    resume_->setEnabled(any([](const QueuedFile& file) { return !file.is_active(); }));
    const bool has_recording = any([](const QueuedFile& file) { return file.input.path.empty(); });
    const bool has_stopped =
        any([](const QueuedFile& file) { return file.state == State::stopped; });
    resume_->setText(has_stopped || !resume_->isEnabled() ? "Resume" : "Run again");
    if (has_recording) resume_->setText("Transcribe again");
    remove_->setEnabled(!rows.empty());

    // The row has one line for it.
    const bool has_ended =
        only != nullptr && (only->state == State::failed || only->state == State::done);
    detail_->setText(has_ended ? only->note : QString());
    detail_->setHidden(detail_->text().isEmpty());
}

}  // namespace earful::desktop
