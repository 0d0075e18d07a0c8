#pragma once

#include <QWidget>
#include <functional>
#include <string>
#include <vector>

class QMenu;
class QPushButton;

namespace earful::desktop {

class TranscriptEditor;

/// The editor's speakers in their colours, and the ways to name them, to merge them and to give
/// them lines. It is hidden while there are none.
class SpeakerBar : public QWidget {
public:
    explicit SpeakerBar(TranscriptEditor& editor);

private:
    void show_speakers();
    /// For the line at the cursor.
    void fill_menu();
    void rename(const std::string& speaker);
    void ask_for_name(const QString& question, const std::string& offered,
                      std::function<void(const std::string&)> named);

    TranscriptEditor& editor_;
    QMenu* menu_;
    std::vector<QPushButton*> buttons_;
    std::vector<std::string> shown_;
};

}  // namespace earful::desktop
