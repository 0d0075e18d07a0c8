#include "app/desktop/main_window.h"

#include <QCloseEvent>
#include <QListWidget>
#include <QMessageBox>
#include <QMimeData>
#include <QStackedWidget>

#include "app/desktop/files/files_page.h"
#include "app/desktop/live/live_page.h"
#include "app/desktop/review/review_page.h"
#include "app/desktop/segments/segments_page.h"
#include "app/desktop/settings.h"
#include "app/desktop/setup/model_panel.h"
#include "app/desktop/setup/settings_page.h"
#include "app/desktop/strings.h"
#include "app/desktop/widgets/banner.h"

namespace earful::desktop {
namespace {

Paths local_paths(const QMimeData& dropped) {
    Paths paths;
    for (const QUrl& url : dropped.urls()) {
        // Its encoded form keeps the bytes of a name that is not UTF-8.
        if (url.isLocalFile())
            paths.emplace_back(
                QByteArray::fromPercentEncoding(url.path(QUrl::FullyEncoded).toUtf8())
                    .toStdString());
    }
    return paths;
}

}  // namespace

MainWindow::MainWindow(Settings& settings)
    : settings_(settings),
      sidebar_(new QListWidget),
      pages_(new QStackedWidget),
      banner_(new Banner),
      live_(new LivePage(settings)),
      files_(new FilesPage(
          settings, {[this](const auto& path) { return review_->has_unsaved_edits_of(path); },
                     [this](const auto& path, Observer& observer) {
                         review_->warn_of_names_left_in(path, observer);
                     }})),
      review_(new ReviewPage(settings)),
      segments_(new SegmentsPage),
      settings_page_(new SettingsPage(settings)) {
    setWindowTitle("Earful[*]");
    setAcceptDrops(true);
    build_layout();
    connect_pages();
    resize(settings->window_size);
    setWindowModified(review_->has_unsaved_edits());

    const auto files = files_->queue().files();
    show_page(live_);
    if (std::ranges::count(files, QueuedFile::State::stopped, &QueuedFile::state) > 0)
        show_page(files_);
    if (!settings->has_model()) ask_for_model();
    if (review_->has_unsaved_edits()) show_page(review_);
}

MainWindow::~MainWindow() {
    if (!isMaximized()) settings_.set(&Preferences::window_size, size());
}

void MainWindow::build_layout() {
    sidebar_->setObjectName("sidebar");
    sidebar_->setAccessibleName("Pages");
    sidebar_->ensurePolished();  // Or its rows are laid out without their padding.
    sidebar_->setIconSize({20, 20});
    sidebar_->setFocusPolicy(Qt::TabFocus);
    sidebar_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    sidebar_->setFixedWidth(fontMetrics().horizontalAdvance("Segments") + 84);
    const auto add_page = [this](QWidget* page, Symbol symbol, const QString& name) {
        page->setAccessibleName(name + " page");
        const int number = pages_->addWidget(page) + 1;
        sidebar_->addItem(new QListWidgetItem(icon_of(symbol), ' ' + name));
        add_shortcut(this, QKeySequence("Ctrl+" + QString::number(number)),
                     [this, page] { show_page(page); });
    };
    add_page(live_, Symbol::microphone, "Live");
    add_page(files_, Symbol::files, "Files");
    add_page(review_, Symbol::text, "Review");
    add_page(segments_, Symbol::waveform, "Segments");
    add_page(settings_page_, Symbol::sliders, "Settings");

    auto* column = new QVBoxLayout;
    column->addWidget(pages_, 1);
    column->addWidget(banner_);
    QHBoxLayout* row = make_row({sidebar_});
    row->addLayout(column, 1);
    row->setContentsMargins({});
    row->setSpacing(0);
    setLayout(row);
}

void MainWindow::connect_pages() {
    FileQueue* queue = &files_->queue();
    connect(sidebar_, &QListWidget::currentRowChanged, pages_, &QStackedWidget::setCurrentIndex);
    connect(live_, &LivePage::needs_model, this, &MainWindow::ask_for_model);
    connect(live_, &LivePage::running_changed, queue, &FileQueue::set_held);
    connect(live_, &LivePage::running_changed, this, [this](bool is_running) {
        setWindowTitle(is_running ? "Earful[*] – recording" : "Earful[*]");
        sidebar_->item(0)->setIcon(
            icon_of(Symbol::microphone, is_running ? &Colours::danger : &Colours::text));
    });
    connect(live_, &LivePage::recorded, queue, &FileQueue::add_recording);
    connect(live_, &LivePage::review_wanted, this, &MainWindow::review);
    connect(files_, &FilesPage::needs_model, this, &MainWindow::ask_for_model);
    connect(files_, &FilesPage::review_wanted, this, &MainWindow::review);
    connect(review_, &ReviewPage::edited_changed, this, [this] {
        if (review_->has_unsaved_edits_of(live_->shown_transcript())) live_->drop_text();
    });
    connect(review_, &ReviewPage::edited_changed, this, &QWidget::setWindowModified);
    connect(&settings_page_->model_panel(), &ModelPanel::ready, this, [this, queue] {
        queue->advance();
        QWidget* waiting = std::exchange(after_download_, nullptr);
        if (waiting != nullptr && settings_page_->isVisible()) show_page(waiting);
    });
    for (const StoredFile* file : {&settings_.file(), &queue->stored(), &review_->stored()})
        connect(file, &StoredFile::failed, banner_, &Banner::warn);

    add_shortcut(this, Qt::CTRL | Qt::Key_Q, [this] { close(); });
    add_shortcut(this, Qt::CTRL | Qt::Key_R, [this] {
        show_page(live_);
        live_->toggle();
    });
}

void MainWindow::show_page(QWidget* page) {
    sidebar_->setCurrentRow(pages_->indexOf(page));
    focus_first_in(page);
}

void MainWindow::review(const std::filesystem::path& transcript) {
    show_page(review_);
    const auto files = files_->queue().files();
    const auto listed = std::ranges::find(files, transcript, &QueuedFile::transcript);
    review_->open(transcript, listed != files.end() ? listed->input.path : "");
}

void MainWindow::ask_for_model() {
    after_download_ = pages_->currentWidget();
    settings_page_->show_settings();
    show_page(settings_page_);
}

void MainWindow::open(const Paths& paths) {
    Paths media;
    for (const auto& path : paths) {
        if (is_transcript(path)) {
            review(path);
        } else {
            media.push_back(path);
        }
    }
    if (media.empty()) return;
    show_page(files_);
    files_->add(media);
}

void MainWindow::ask_to_stop_recording() {
    auto* question =
        new QMessageBox(QMessageBox::NoIcon, "Still recording",
                        "Stop recording, save it and close?", QMessageBox::Cancel, this);
    question->setAttribute(Qt::WA_DeleteOnClose);
    QPushButton* stop = question->addButton("Stop and close", QMessageBox::AcceptRole);
    question->setDefaultButton(stop);
    connect(question, &QMessageBox::finished, this, [this, question, stop] {
        if (question->clickedButton() != stop) return;
        if (!live_->run().is_running()) return static_cast<void>(close());
        connect(live_, &LivePage::running_changed, this, &QWidget::close, Qt::SingleShotConnection);
        live_->toggle();
    });
    question->open();
}

void MainWindow::closeEvent(QCloseEvent* event) {
    event->ignore();
    if (live_->run().is_running()) return ask_to_stop_recording();
    if (!review_->has_unsaved_edits()) return event->accept();
    show_page(review_);
    review_->settle_edits([this] { close(); });
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (local_paths(*event->mimeData()).empty()) return;
    event->setDropAction(Qt::CopyAction);  // After a move, the file manager would delete the file.
    event->accept();
}

void MainWindow::dropEvent(QDropEvent* event) {
    const Paths paths = local_paths(*event->mimeData());
    event->setDropAction(Qt::CopyAction);
    event->accept();
    if (pages_->currentWidget() == segments_ && paths.size() == 1)
        return segments_->open(paths.front());
    open(paths);
}

}  // namespace earful::desktop
