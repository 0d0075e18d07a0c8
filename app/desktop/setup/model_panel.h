#pragma once

#include <QFrame>

#include "app/desktop/work.h"

class QComboBox;
class QLabel;
class QProgressBar;
class QPushButton;

namespace earful::desktop {

class Settings;

/// Chooses the recogniser, and downloads it when asked. The one in use changes only when the new
/// one is here.
class ModelPanel : public QFrame {
    Q_OBJECT
public:
    explicit ModelPanel(Settings& settings);

Q_SIGNALS:
    /// The settings now name a model that is here.
    void ready();

private:
    void choose();
    void act();
    void download(const std::string& model);
    void show_progress(std::uint64_t received, std::uint64_t total);
    void adopt();
    void show_state();
    bool is_here() const;

    Settings& settings_;
    QComboBox* models_;
    QPushButton* button_;
    QLabel* description_;
    QProgressBar* progress_;
    QLabel* status_;
    Work download_;
};

}  // namespace earful::desktop
