#include "app/desktop/segments/segments_page.h"

#include <QHeaderView>
#include <QMenu>
#include <QStackedWidget>
#include <QTableView>

#include "app/desktop/review/exports.h"
#include "app/desktop/segments/segment_controls.h"
#include "app/desktop/segments/segment_table.h"
#include "app/desktop/widgets/audio_panel.h"
#include "app/desktop/widgets/banner.h"
#include "app/desktop/widgets/dialogs.h"
#include "app/desktop/widgets/waveform.h"
#include "pipeline/segments/clip_folder.h"
#include "pipeline/segments/frame_scores.h"
#include "pipeline/text/share_folder.h"

namespace earful::desktop {
namespace fs = std::filesystem;
namespace {

QString title_of(const SegmentFormat& format) {
    static const QMap<QString, QString> titles{
        {"table", "&Readable table"},     {"json", "&JSON"},
        {"jsonl", "JSON &Lines"},         {"csv", "&CSV"},
        {"audacity", "&Audacity labels"}, {"rttm", "R&TTM"},
        {"textgrid", "&Praat TextGrid"},  {"kaldi", "&Kaldi segments"}};
    return titles.value(to_qt(format.name), to_qt(format.name)) + "…";
}

class WarningRelay final : public Observer {
public:
    WarningRelay(Work::Link& link, Banner* banner) : link_(link), banner_(banner) {}

    void warning(std::string_view message) override {
        link_.post([banner = banner_, text = sentence_of(message)] { banner->warn(text); });
    }

private:
    Work::Link& link_;
    Banner* banner_;
};

}  // namespace

SegmentsPage::SegmentsPage()
    : title_(make_title("Segments")),
      banner_(new Banner),
      body_(new QStackedWidget),
      summary_(new ElidedLabel),
      audio_(new AudioPanel(220, summary_)),
      controls_(new SegmentControls),
      table_(new SegmentTable(this)),
      clips_(make_button("Export clips…", [this] {
          choose_folder(this, "Make a folder of clips in", path_.parent_path(),
                        [this](const auto& parent) { export_clips(parent); });
      })) {
    QPushButton* open_button = make_button("Open…", [this] {
        choose_file(this, "Open audio or video", path_.parent_path(), any_file,
                    [this](const auto& path) { open(path); });
    });
    auto* menu = new QMenu(this);
    for (const SegmentFormat& format : segment_formats())
        menu->addAction(title_of(format), this, [this, &format] { export_labels(format); });
    labels_ = make_menu_button("Export labels…", menu);
    body_->addWidget(make_empty_state(
        Symbol::waveform, "Find where the speech is",
        "Open or drop a recording, adjust its segments, and export labels or clips.\n"
        "This needs no speech model."));
    body_->addWidget(build_body());
    QHBoxLayout* heading = make_row({title_, open_button, labels_, clips_});
    lay_out_column(this, page_margins, {{heading}, {banner_}, {body_, 1}});
    set_first_focus(this, open_button);

    add_shortcut(this, QKeySequence::Open, [open_button] { open_button->click(); });
    add_shortcut(this, Qt::CTRL | Qt::Key_E, [this] { labels_->click(); });
    connect(controls_, &SegmentControls::changed, this, &SegmentsPage::show_segments);
    connect(audio_, &AudioPanel::failed, banner_, &Banner::warn);
    show_state();
}

QWidget* SegmentsPage::build_body() {
    set_tone(summary_, "muted");
    auto* view = new QTableView;
    make_card(view);
    view->setAccessibleName("Segments found");
    view->setModel(table_);
    view->setShowGrid(false);
    view->setMinimumWidth(3 * view->fontMetrics().horizontalAdvance("0:00:00.00") + 44);
    view->setTabKeyNavigation(false);
    view->setSelectionBehavior(QAbstractItemView::SelectRows);
    view->setSelectionMode(QAbstractItemView::SingleSelection);
    view->verticalHeader()->hide();
    view->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    view->horizontalHeader()->setHighlightSections(false);
    for (const auto signal : {&QTableView::clicked, &QTableView::activated})
        connect(view, signal, this,
                [this](const QModelIndex& index) { audio_->play(table_->at(index)); });

    QHBoxLayout* lower = make_row({controls_, view});
    lower->setSpacing(16);
    lower->setStretch(0, 6);
    lower->setStretch(1, 5);
    auto* body = new QWidget;
    lay_out_column(body, {}, {{audio_}, {lower, 1}});
    return body;
}

void SegmentsPage::open(const fs::path& path) {
    banner_->hide();
    const auto store = audio_->start_audio(0);
    if (!store) return;
    path_ = path;
    scores_.reset();
    table_->set_segments({});
    title_->setText(short_text_of(path.filename()));
    summary_->setText("Listening for speech…");
    body_->setCurrentIndex(1);
    judging_.start(
        [this, path, store, banner = banner_](Work::Link& link) {
            WarningRelay relay(link, banner);
            Pace pace;
            const auto keep = [&](std::span<const float> samples) {
                store->append(samples);
                if (pace.is_due()) link.post([this] { audio_->refresh(); });
            };
            link.post([this, made = std::make_shared<const FrameScores>(
                                 path, relay, link.cancellation(), keep)] { scores_ = made; });
        },
        [this](const Work::Outcome& outcome) {
            banner_->warn(outcome.error);
            audio_->refresh();
            if (scores_) {
                audio_->waveform().set_probabilities(
                    {scores_->probabilities().begin(), scores_->probabilities().end()});
                return show_segments();
            }
            title_->setText("Segments");
            body_->setCurrentIndex(0);
        });
    show_state();
}

void SegmentsPage::show_segments() {
    if (!scores_) return;
    const SegmentOptions options = controls_->options();
    found_ = scores_->segments_for(options);  // The sliders cannot reach a contradiction.
    std::vector<Interval> times;
    Samples speech = 0;
    for (const LabelledSegment& segment : found_.segments) {
        times.push_back(segment.time);
        speech += segment.time.length();
    }
    summary_->setText(
        count_of(std::ssize(times), "segment") + "  ·  " + clock_of(speech) + " of speech (" +
        QString::number(100 * speech / std::max<Samples>(1, *found_.duration)) + "%)");
    table_->set_segments(times);
    audio_->waveform().set_marks(std::move(times), {});
    audio_->waveform().set_threshold(*options.threshold);
    show_state();
}

void SegmentsPage::export_labels(const SegmentFormat& format) {
    choose_new_file(
        this, "Export labels", fs::path(path_).replace_extension(format.extension),
        [this, &format](const fs::path& path) {
            exporting_.start(
                [path, source = path_,
                 content = std::string(format.heading) + format.body(found_)](Work::Link&) {
                    write_export(path, content, {&source, 1});
                },
                [this, path](const Work::Outcome& outcome) {
                    banner_->tell_of_export(path, outcome.error);
                    show_state();
                });
            show_state();
        });
}

void SegmentsPage::export_clips(const fs::path& parent) {
    const auto folder = std::make_shared<fs::path>();
    const auto warnings = std::make_shared<Warnings>();
    banner_->tell("Writing " + count_of(std::ssize(found_.segments), "clip") + "…", "Cancel",
                  [this] { exporting_.stop(); });
    exporting_.start(
        [found = found_, parent, folder, warnings](Work::Link& link) {
            warn_of_redacted_folder(parent, *warnings);
            *folder = write_clip_folder(
                found, parent, [](Samples) {}, link.cancellation());
        },
        [this, folder, warnings](const Work::Outcome& outcome) {
            if (!outcome.was_cancelled)
                banner_->tell_of_export(*folder, outcome.error, warnings->text());
            show_state();
        });
    show_state();
}

void SegmentsPage::show_state() {
    const bool can_export = scores_ && !exporting_.is_running();
    labels_->setEnabled(can_export);
    clips_->setEnabled(can_export && !found_.segments.empty());
}

}  // namespace earful::desktop
