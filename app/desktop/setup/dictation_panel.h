#pragma once

#include <QFrame>

#include "app/desktop/work.h"

class QCheckBox;
class QLabel;
class QPushButton;

namespace earful::desktop {

class Settings;

/// Starts and ends dictation's resident program, and holds the settings that only it uses.
class DictationPanel : public QFrame {
public:
    explicit DictationPanel(Settings& settings);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void set_running(bool on);
    void set_starting_at_login(bool on);
    void delete_history();
    void show_failure(const QString& failure);
    void show_state();

    QCheckBox* running_;
    QCheckBox* at_login_;
    QPushButton* open_history_;
    QPushButton* delete_history_;
    QLabel* failure_;
    Work asking_;
};

}  // namespace earful::desktop
