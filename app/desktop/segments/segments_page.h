#pragma once

#include <QWidget>
#include <filesystem>

#include "app/desktop/work.h"
#include "pipeline/segments/segment_formats.h"

class QLabel;
class QPushButton;
class QStackedWidget;

namespace earful {
class FrameScores;
}

namespace earful::desktop {

class AudioPanel;
class Banner;
class SegmentControls;
class SegmentTable;

/// Finds the speech in one file. It is judged once, and the segments then follow the sliders.
class SegmentsPage : public QWidget {
public:
    SegmentsPage();

    void open(const std::filesystem::path& path);

private:
    QWidget* build_body();
    void show_segments();
    void export_labels(const SegmentFormat& format);
    void export_clips(const std::filesystem::path& parent);
    void show_state();

    std::filesystem::path path_;
    std::shared_ptr<const FrameScores> scores_;
    Segmentation found_;
    QLabel* title_;
    Banner* banner_;
    QStackedWidget* body_;
    QLabel* summary_;
    AudioPanel* audio_;
    SegmentControls* controls_;
    SegmentTable* table_;
    QPushButton* labels_ = nullptr;
    QPushButton* clips_;
    Work judging_;
    Work exporting_;
};

}  // namespace earful::desktop
