#pragma once

#include <QFrame>

#include "app/desktop/work.h"
#include "models/hub/catalogue.h"

class QComboBox;
class QLabel;
class QMenu;
class QProgressBar;
class QPushButton;

namespace earful::desktop {

class Settings;

/// Chooses the recogniser, and downloads or deletes models when asked. The one in use changes only
/// when the new one is here.
class ModelPanel : public QFrame {
    Q_OBJECT
public:
    explicit ModelPanel(Settings& settings);

Q_SIGNALS:
    /// The settings now name a model that is here.
    void ready();
    void deleted();

private:
    void choose();
    void act();
    void download(const std::string& model);
    void show_progress(std::uint64_t received, std::uint64_t total);
    void offer_deletions(QMenu& menu);
    void ask_to_delete(const CatalogueEntry& entry);
    void delete_model(const std::string& model);
    void show_outcome(const Work::Outcome& outcome, const QString& news);
    void rename_items();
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
    Work deletion_;
};

}  // namespace earful::desktop
