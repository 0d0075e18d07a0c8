#include "app/desktop/review/review_page.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QMessageBox>
#include <QStackedWidget>

#include "app/desktop/review/export_button.h"
#include "app/desktop/review/exports.h"
#include "app/desktop/review/search_bar.h"
#include "app/desktop/review/speaker_bar.h"
#include "app/desktop/review/transcript_editor.h"
#include "app/desktop/review/unsaved_edits.h"
#include "app/desktop/settings.h"
#include "app/desktop/strings.h"
#include "app/desktop/text/text_panel.h"
#include "app/desktop/widgets/audio_panel.h"
#include "app/desktop/widgets/banner.h"
#include "app/desktop/widgets/waveform.h"
#include "audio/mix.h"
#include "pipeline/live/recordings.h"
#include "pipeline/text/replaced_names.h"
#include "pipeline/text/stray_names.h"
#include "pipeline/transcript/formats/plain_text.h"
#include "pipeline/transcript/name_gaps.h"
#include "pipeline/transcript/speaker_turns.h"
#include "pipeline/transcript/wording.h"
#include "support/error.h"
#include "support/platform/file.h"
#include "support/text.h"

namespace earful::desktop {
namespace fs = std::filesystem;
namespace {

constexpr const char* transcript_filter = "Transcripts (*.json *.jsonl);;All files (*)";

/// An extension that the user types outweighs the menu.
const TranscriptFormat* format_for(const fs::path& path, const TranscriptFormat* chosen) {
    for (const TranscriptFormat& format : transcript_formats()) {
        if (path.extension() == '.' + std::string(format.name))
            return path.string().ends_with(chosen->name) ? chosen : &format;
    }
    return chosen;
}

QString facts_of(const Transcript& transcript) {
    QStringList facts{text_of(fs::path(transcript.model).filename()), to_qt(transcript.language)};
    facts.removeAll(QString());
    return facts.join("  ·  ");
}

}  // namespace

ReviewPage::ReviewPage(const Settings& settings)
    : settings_(settings),
      unsaved_(data_folder() / "unsaved.json"),
      title_(make_title("Review")),
      banner_(new Banner),
      body_(new QStackedWidget),
      facts_(new ElidedLabel),
      audio_(new AudioPanel(124, facts_)),
      editor_(new TranscriptEditor),
      copy_(make_button("Copy", [this] { copy(); })),
      export_(make_export_button([this](const TranscriptFormat& format) { export_as(format); })),
      save_(make_button(
          "Save", [this] { save(); }, "primary")),
      uncertain_(make_button({}, [this] { find_uncertain(); })),
      gap_(make_button({}, [this] { find_gap(); })),
      panel_(new TextPanel([this] {
          return Subject{std::make_shared<Document>(corrected(), file_->opened()), tracks_,
                         [this](const fs::path& folder) {
                             copies_.note_redaction(folder, editor_->toPlainText());
                         },
                         *file_};
      })),
      copies_(*banner_, [this](Observer& observer) {
          return SharedCopies::Original{to_share(observer), *file_, tracks_};
      }) {
    QPushButton* open_button = make_button("Open…", [this] {
        choose_file(this, "Open a transcript", settings_->folder, transcript_filter,
                    [this](const auto& path) { open(path); });
    });
    body_->addWidget(
        make_empty_state(Symbol::text, "No transcript is open",
                         "Choose a finished file under Files, or open a saved transcript.\n"
                         "You can then listen, correct and export."));
    body_->addWidget(build_body());
    QHBoxLayout* heading = make_row({title_, open_button, copy_, export_, save_});
    lay_out_column(this, page_margins, {{heading}, {banner_}, {body_, 1}});
    set_first_focus(this, open_button);

    add_shortcut(this, QKeySequence::Open, [open_button] { open_button->click(); });
    add_shortcut(this, QKeySequence::Save, [this] { save_->click(); });
    add_shortcut(this, Qt::CTRL | Qt::Key_E, [this] { export_->click(); });
    add_shortcut(editor_, Qt::CTRL | Qt::Key_Return, [this] { editor_->play_at_cursor(); });
    add_shortcut(editor_, Qt::Key_F8, [this] { find_uncertain(); });
    connect(editor_, &TranscriptEditor::play_wanted, audio_, &AudioPanel::play);
    connect(editor_, &TranscriptEditor::retimed, this, &ReviewPage::show_marks);
    connect(editor_, &TranscriptEditor::modificationChanged, this, &ReviewPage::show_state);
    connect(audio_, &AudioPanel::reached, editor_, &TranscriptEditor::show_moment);
    connect(audio_, &AudioPanel::failed, banner_, &Banner::warn);
    aside_.setSingleShot(true);
    aside_.setInterval(700);
    connect(&aside_, &QTimer::timeout, this, &ReviewPage::keep_edits_aside);
    show_state();
    restore_edits();
}

ReviewPage::~ReviewPage() {
    if (aside_.isActive()) keep_edits_aside();
    editor_->disconnect(this);
    editor_->disconnect(panel_);
}

QWidget* ReviewPage::build_body() {
    set_tone(facts_, "muted");
    uncertain_->setToolTip("Go to the next underlined word (F8)");
    gap_->setToolTip("Play the next stretch that has no text");
    editor_->setPlaceholderText("No speech was found.");
    QHBoxLayout* tools =
        make_row({new SearchBar(*editor_), gap_, uncertain_, build_panel_button()});
    tools->setStretch(0, 1);
    QHBoxLayout* middle = make_row({editor_, panel_});
    middle->setSpacing(14);
    auto* body = new QWidget;
    lay_out_column(body, {}, {{audio_}, {new SpeakerBar(*editor_)}, {middle, 1}, {tools}});
    return body;
}

QPushButton* ReviewPage::build_panel_button() {
    QPushButton* button = make_button("Ask or redact", [this] {
        panel_->setVisible(panel_->isHidden());
        focus_first_in(panel_->isHidden() ? editor_ : panel_->currentWidget());
    });
    button->setCheckable(true);
    button->setToolTip("Ctrl+K");
    add_shortcut(button, Qt::CTRL | Qt::Key_K, [button] { button->click(); });
    panel_->hide();
    connect(editor_, &TranscriptEditor::retimed, panel_, &TextPanel::forget);
    connect(panel_, &TextPanel::chosen, this, [this](Interval time) {
        constexpr Samples around = milliseconds(1000);
        editor_->show_moment(time.start);
        audio_->play({time.start, time.end + around});
    });
    return button;
}

void ReviewPage::open(const fs::path& path, const fs::path& audio) {
    if (has_unsaved_edits() && latest_form_of(path) == file_->opened()) return;
    reading_.start(
        [this, path, audio](Work::Link& link) {
            const auto read = std::make_shared<std::pair<TranscriptFile, Transcript>>(
                TranscriptFile::open(latest_form_of(path)));
            link.post([this, read, audio] {
                settle_edits([this, read, audio] {
                    show_transcript(read->first, std::move(read->second));
                    if (tracks_.empty() && is_file(audio)) {
                        banner_->hide();
                        load_audio({audio});
                    }
                });
            });
        },
        [this](const Work::Outcome& outcome) { banner_->warn(outcome.error); });
}

void ReviewPage::show_transcript(TranscriptFile file, Transcript transcript) {
    file_ = std::move(file);
    missing_.reset();
    located_.clear();
    copies_.turn_to(file_->opened());
    banner_->hide();
    title_->setText(short_text_of(file_->opened().stem()));
    facts_->setText(facts_of(transcript));
    earlier_speakers_ = speakers_in(transcript);
    editor_->load(std::move(transcript));
    body_->setCurrentIndex(1);
    set_first_focus(this, editor_);
    if (isVisible()) editor_->setFocus();
    load_audio(audio_of(editor_->original(), file_->opened()));
    Warnings warnings;
    for (const std::string& warning : file_->warnings()) warnings.warning(warning);
    banner_->warn(warnings.text());
    show_state();
}

void ReviewPage::load_audio(const Paths& tracks) {
    tracks_ = tracks;
    decoding_.drop();
    const auto store = audio_->start_audio(editor_->original().duration);
    show_marks();
    if (tracks.empty())
        return banner_->tell("The recording was not found, so it cannot be played.", "Locate…",
                             [this] { locate_audio(); });
    if (!store) return;
    decoding_.start(
        [this, tracks, store, number = editor_->original().track](Work::Link& link) {
            Pace pace;
            mix_files(tracks, number, link.cancellation(), [&](std::span<const float> samples) {
                store->append(samples);
                if (pace.is_due()) link.post([this] { audio_->refresh(); });
            });
        },
        [this](const Work::Outcome& outcome) {
            audio_->refresh();
            if (!outcome.error.isEmpty())
                banner_->tell(outcome.error, "Locate…", [this] { locate_audio(); });
        });
}

void ReviewPage::locate_audio() {
    choose_file(this, "Locate the recording", file_->opened().parent_path(), any_file,
                [this](const auto& path) {
                    located_ = path;
                    editor_->document()->setModified(true);  // So that it can be saved.
                    load_audio({path});
                });
}

void ReviewPage::show_marks() {
    std::vector<Interval> segments;
    qsizetype doubts = 0;
    for (const Transcript::Segment& segment : editor_->segments()) {
        segments.push_back(segment.time);
        doubts += std::ranges::count_if(
            segment.words, [this](const Word& word) { return editor_->is_uncertain(word); });
    }
    std::vector<Interval> gaps;
    for (const Transcript::Gap& gap : editor_->gaps()) gaps.push_back(gap.time);
    uncertain_->setText(count_of(doubts, "uncertain word"));
    uncertain_->setVisible(editor_->original().timed_words && doubts > 0);
    gap_->setText(count_of(std::ssize(gaps), "gap"));
    gap_->setHidden(gaps.empty());
    audio_->waveform().set_marks(std::move(segments), std::move(gaps));
    if (!aside_.isActive()) aside_.start();
}

void ReviewPage::show_state() {
    copy_->setEnabled(file_.has_value());
    export_->setEnabled(file_.has_value());
    save_->setEnabled(has_unsaved_edits());
    Q_EMIT edited_changed(has_unsaved_edits());
}

void ReviewPage::find_uncertain() {
    if (editor_->find_uncertain()) editor_->setFocus();
}

void ReviewPage::find_gap() {
    const auto gaps = editor_->gaps();
    const auto later = std::ranges::find_if(
        gaps, [&](const auto& gap) { return gap.time.start > audio_->waveform().playhead(); });
    const Transcript::Gap& gap = later != gaps.end() ? *later : gaps.front();
    banner_->tell("No text from " + clock_of(gap.time.start) + " to " + clock_of(gap.time.end) +
                  ": " + to_qt(gap.reason) + ". A new line that you type there gets those times.");
    audio_->play(gap.time);
}

bool ReviewPage::has_unsaved_edits() const {
    return file_ && editor_->document()->isModified();
}

bool ReviewPage::has_unsaved_edits_of(const fs::path& transcript) const {
    // A recording's events and its JSON are one transcript.
    return has_unsaved_edits() && real_path(file_->opened()).replace_extension() ==
                                      real_path(transcript).replace_extension();
}

void ReviewPage::warn_of_names_left_in(const fs::path& transcript, Observer& observer) const {
    if (file_ && real_path(file_->opened()) == real_path(transcript)) corrected(observer);
}

void ReviewPage::showEvent(QShowEvent* /*event*/) {
    // Files may have transcribed it again.
    if (file_ && !has_unsaved_edits() && !reading_.is_running() && file_->has_changed())
        open(file_->opened());
}

void ReviewPage::settle_edits(std::function<void()> proceed) {
    for (QMessageBox* earlier : findChildren<QMessageBox*>(Qt::FindDirectChildrenOnly))
        earlier->done(QMessageBox::Cancel);
    if (!has_unsaved_edits()) return proceed();
    auto* question =
        new QMessageBox(QMessageBox::NoIcon, "Unsaved corrections", {},
                        QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, this);
    question->setAttribute(Qt::WA_DeleteOnClose);
    question->setTextFormat(Qt::PlainText);
    question->setText("Save your corrections to " + title_->text() + '?');
    question->button(QMessageBox::Discard)->setText("Discard");
    question->setDefaultButton(QMessageBox::Save);
    connect(question, &QMessageBox::finished, this,
            [this, proceed = std::move(proceed)](int answer) {
                if (answer == QMessageBox::Save) return save(proceed);
                if (answer != QMessageBox::Discard) return;
                editor_->document()->setModified(false);
                keep_edits_aside();
                proceed();
            });
    question->open();
}

Transcript ReviewPage::corrected(Observer& observer) const {
    Transcript transcript = editor_->corrected();
    if (!located_.empty()) transcript.source = located_;
    const Transcript& original = editor_->original();
    find_names_changed_from(original.text(), earlier_speakers_, transcript, observer);
    std::ranges::copy(
        times_of_names_lost(transcript.edited_out, original.segments, transcript.text()),
        std::back_inserter(transcript.edited_out_at));
    leave_gaps_for_names(transcript.edited_out_at, transcript);
    warn_of_mentions_left(transcript, observer);
    return transcript;
}

Transcript ReviewPage::to_share(Observer& observer) const {
    Transcript transcript = corrected(observer);
    warn_of_later_replacements(transcript, settings_->hints.toStdString(), observer);
    return transcript;
}

void ReviewPage::copy() {
    Warnings warnings;
    const Transcript transcript = to_share(warnings);
    file_->warn_of_other_corrections(transcript, warnings);
    QGuiApplication::clipboard()->setText(to_qt(to_paragraphs(transcript)));
    banner_->tell_with(warnings.text(), "The whole transcript is on the clipboard.");
}

void ReviewPage::save(std::function<void()> proceed) try {
    Warnings warnings;
    Transcript transcript = corrected(warnings);
    std::string source = std::exchange(transcript.source, "");  // It stays, to find the recording.
    drop_stray_names(transcript, warnings);
    transcript.source = std::move(source);
    refuse_to_outdate_redaction(file_->opened(), file_->opened(), editor_->original(), transcript);
    file_->warn_of_names_it_lost(transcript, warnings);
    QStringList backups;
    for (const fs::path& kept : file_->save(transcript, warnings))
        backups += short_text_of(kept.filename());
    copies_.warn_of_outdated_redactions(editor_->toPlainText(), warnings);
    earlier_speakers_.merge(speakers_in(transcript));
    missing_.reset();
    editor_->mark_saved();
    keep_edits_aside();
    banner_->hide();
    copies_.restart_export();
    QString told =
        backups.empty() ? "Saved." : "Saved. Other changes are kept as " + backups.join(", ") + '.';
    told = (told + ' ' + warnings.notices()).trimmed();
    const bool has_news =
        !backups.empty() || !warnings.text().isEmpty() || !warnings.notices().isEmpty();
    if (has_news) banner_->tell_with(warnings.text(), told);
    copies_.warn_of_changed_names((told + ' ' + warnings.text()).trimmed(),
                                  [this, has_news, proceed = std::move(proceed)] {
                                      if (proceed && !has_news)
                                          settle_edits(proceed);  // There may be new ones.
                                  });
} catch (const Error& error) {
    banner_->warn(sentence_of(error) + " Export can save your corrections elsewhere.");
}

void ReviewPage::export_as(const TranscriptFormat& format) {
    const fs::path& opened = file_->opened();
    const fs::path suggestion =
        opened.parent_path() /
        fmt::format("{}.{}", title_for(opened.stem(), corrected()), format.name);
    choose_new_file(this, "Export", suggestion, [this, &format](const fs::path& path) {
        if (real_path(path) == real_path(file_->opened())) return save();
        const Work::Outcome check = outcome_of([&] {
            refuse_to_outdate_redaction(file_->opened(), path, editor_->original(), corrected());
        });
        if (!check.error.isEmpty()) return banner_->warn(check.error);
        copies_.export_to(path, *format_for(path, &format),
                          has_unsaved_edits() || !is_transcript_of(file_->opened(), tracks_));
    });
}

void ReviewPage::keep_edits_aside() {
    aside_.stop();
    if (!has_unsaved_edits()) return unsaved_.remove();
    unsaved_.write(UnsavedEdits{missing_.value_or(*file_), editor_->toPlainText(),
                                editor_->unsaved_speaker_edits()}
                       .to_json());
}

void ReviewPage::restore_edits() {
    const QJsonObject stored = unsaved_.read();
    if (stored.isEmpty()) return;
    const UnsavedEdits edits = UnsavedEdits::from_json(stored);
    const fs::path& path = edits.origin.opened();
    const auto restore = [&] {
        editor_->restore(edits.text);
        editor_->edit_speakers(edits.speakers);
    };
    try {
        show_transcript(edits.origin, TranscriptFile::open(path).second);
        restore();
        banner_->tell("Your unsaved corrections have been restored.");
    } catch (const Error&) {
        // The text has no times without its transcript, but it is still the user's work.
        show_transcript(
            TranscriptFile(settings_->folder / (path.stem().string() + " restored.json"), {}), {});
        missing_ = edits.origin;
        restore();
        QStringList names;
        for (const SpeakerEdit& edit : edits.speakers)
            names += to_qt(edit.from) + " to " + to_qt(edit.to);
        names.removeDuplicates();
        banner_->warn(
            "Your unsaved corrections have been restored, but without times or speakers, because " +
            short_text_of(path) + " cannot be read. Start again once it can, or save them as " +
            text_of(file_->opened()) + '.' +
            (names.empty() ? ""
                           : " Saving loses your changes of speakers: " + names.join(", ") + '.'));
    }
}

}  // namespace earful::desktop
