#pragma once

#include <QWidget>

#include "app/desktop/widgets/dialogs.h"

class QListWidget;
class QStackedWidget;

namespace earful::desktop {

class Banner;
class FilesPage;
class LivePage;
class ReviewPage;
class SegmentsPage;
class Settings;
class SettingsPage;

/// The pages, and the ways between them.
class MainWindow : public QWidget {
public:
    explicit MainWindow(Settings& settings);
    ~MainWindow() override;

    /// A transcript goes to review, and anything else to the queue.
    void open(const Paths& paths);

protected:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void build_layout();
    void connect_pages();
    void show_page(QWidget* page);
    void review(const std::filesystem::path& transcript);
    void ask_for_model();
    void ask_to_stop_recording();

    Settings& settings_;
    QListWidget* sidebar_;
    QStackedWidget* pages_;
    Banner* banner_;
    LivePage* live_;
    FilesPage* files_;
    ReviewPage* review_;
    SegmentsPage* segments_;
    SettingsPage* settings_page_;
    QWidget* after_download_ = nullptr;
};

}  // namespace earful::desktop
