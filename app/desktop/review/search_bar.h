#pragma once

#include <QWidget>

class QLabel;
class QLineEdit;

namespace earful::desktop {

class TranscriptEditor;

/// Finds text in an editor as it is typed.
class SearchBar : public QWidget {
public:
    explicit SearchBar(TranscriptEditor& editor);

private:
    void step(bool backwards);
    void show_count();

    TranscriptEditor& editor_;
    QLineEdit* field_;
    QLabel* count_;
};

}  // namespace earful::desktop
