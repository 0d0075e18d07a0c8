#include "app/desktop/setup/model_panel.h"

#include <QComboBox>
#include <QMenu>
#include <QMessageBox>
#include <QProgressBar>

#include "app/desktop/settings.h"
#include "app/desktop/strings.h"
#include "app/desktop/widgets/controls.h"
#include "models/store/store.h"
#include "support/error.h"
#include "support/platform/machine.h"

namespace earful::desktop {
namespace {

QString size_of(double megabytes) {
    return megabytes < 1000 ? QString::number(megabytes, 'f', 0) + " MB"
                            : QString::number(megabytes / 1000, 'f', 1) + " GB";
}

/// The best default that leaves most of the memory free.
std::string recommended_model() {
    const auto& names = default_recognisers(Use::live);
    for (const std::string& name : names) {
        if (find_in_catalogue(name)->memory * 3e6 <= static_cast<double>(usable_memory()))
            return name;
    }
    return names.back();
}

bool is_downloaded(const QString& model) {
    Preferences trial;
    trial.model = model;
    return trial.has_model();
}

QList<std::pair<QString, QString>> model_items(const QString& chosen) {
    const std::string recommended = recommended_model();
    QList<std::pair<QString, QString>> items;
    for (const CatalogueEntry& entry : catalogue()) {
        if (entry.role != Role::recogniser) continue;
        const QString name = to_qt(entry.name);
        const QString text =
            name + "  ·  " + (is_downloaded(name) ? "downloaded" : size_of(entry.megabytes));
        if (entry.name == recommended) items.prepend({text + "  ·  recommended", name});
        if (entry.name != recommended) items.append({text, name});
    }
    if (!chosen.isEmpty() && find_in_catalogue(chosen.toStdString()) == nullptr)
        items.append({chosen, chosen});
    return items;
}

QString description_of(const CatalogueEntry* entry) {
    if (entry == nullptr) return "A model in a folder of your own.";
    const Capabilities& can = entry->capabilities;
    QString text = can.languages.size() == 1
                       ? "Knows one language"
                       : "Knows " + count_of(std::ssize(can.languages), "language");
    text += can.translates ? ", and translates into English. " : ". ";
    if (entry->is_default())
        text += "For other languages, it downloads a second model when it first hears one. ";
    if (!can.times_words) text += "Gives times for sentences, not for words. ";
    text += "Takes about " + size_of(entry->memory) +
            " of memory. Licence: " + to_qt(entry->licence) + '.';
    return entry->has_run ? text : text + " Earful has not been tested on its published weights.";
}

class Meter final : public Observer {
public:
    explicit Meter(std::function<void(std::uint64_t, std::uint64_t)> report)
        : report_(std::move(report)) {}

    void download_progress(std::string_view /*file*/, std::uint64_t received,
                           std::uint64_t total) override {
        if (total >= smallest_announced_download && pace_.is_due()) report_(received, total);
    }

private:
    std::function<void(std::uint64_t, std::uint64_t)> report_;
    Pace pace_;
};

/// The small models that work beside it. A job goes on without any that is missing, and warns.
void pull_helpers(const Cancellation& cancellation) {
    for (const Duty duty : {Duty::gate, Duty::live_gate, Duty::speaker_turns, Duty::voice_prints})
        try {
            pull_model(default_for(duty), Observer::nobody(), cancellation);
        } catch (const Error&) {
            continue;
        }
}

}  // namespace

ModelPanel::ModelPanel(Settings& settings)
    : settings_(settings),
      models_(
          make_choice("Model", model_items(settings->model), [this](const QString&) { choose(); })),
      button_(make_button({}, [this] { act(); })),
      description_(make_paragraph()),
      progress_(new QProgressBar),
      status_(make_paragraph()) {
    make_card(this);
    models_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    show_choice(models_, settings->model);
    progress_->setAccessibleName("Download");
    progress_->setRange(0, 1000);
    progress_->setTextVisible(false);
    auto* deletions = new QMenu(this);
    connect(deletions, &QMenu::aboutToShow, this,
            [this, deletions] { offer_deletions(*deletions); });
    QHBoxLayout* row = make_row({models_, button_, make_menu_button("Delete a model", deletions)});
    row->setStretch(0, 1);
    lay_out_column(this, {14, 14, 14, 14}, {{row}, {description_}, {progress_}, {status_}});
    set_first_focus(this, button_);
    show_state();
}

bool ModelPanel::is_here() const {
    return is_downloaded(models_->currentData().toString());
}

void ModelPanel::choose() {
    if (settings_->has_model() && is_here()) adopt();
    show_state();
}

void ModelPanel::act() {
    if (download_.is_running()) return download_.stop();
    if (!is_here()) return download(models_->currentData().toString().toStdString());
    adopt();
    show_state();
}

void ModelPanel::download(const std::string& model) {
    download_.start(
        [this, model](Work::Link& link) {
            Meter meter([&](std::uint64_t received, std::uint64_t total) {
                link.post([=, this] { show_progress(received, total); });
            });
            pull_model(model, meter, link.cancellation());
            pull_helpers(link.cancellation());
        },
        [this](const Work::Outcome& outcome) {
            if (!outcome.was_cancelled && outcome.error.isEmpty()) adopt();
            show_outcome(outcome,
                         outcome.was_cancelled
                             ? "Cancelled. Another download goes on from where this one stopped."
                             : "");
        });
    progress_->setValue(0);
    show_state();
}

void ModelPanel::show_progress(std::uint64_t received, std::uint64_t total) {
    progress_->setValue(static_cast<int>(received * 1000 / total));
    status_->setText(size_of(static_cast<double>(received) / 1e6) + " of " +
                     size_of(static_cast<double>(total) / 1e6));
}

void ModelPanel::offer_deletions(QMenu& menu) {
    menu.clear();
    for (const CatalogueEntry& entry : catalogue()) {
        if (entry.megabytes > 0 && is_downloaded(to_qt(entry.name)))
            menu.addAction(to_qt(entry.name) + "  ·  " + size_of(entry.megabytes), this,
                           [this, &entry] { ask_to_delete(entry); });
    }
    if (menu.isEmpty()) menu.addAction("None is downloaded")->setEnabled(false);
}

void ModelPanel::ask_to_delete(const CatalogueEntry& entry) {
    auto* question = new QMessageBox(QMessageBox::NoIcon, "Delete a model",
                                     "Delete " + to_qt(entry.name) +
                                         "? Other programs that share the Hugging Face cache lose "
                                         "it too. It can be downloaded again.",
                                     QMessageBox::Cancel, this);
    question->setAttribute(Qt::WA_DeleteOnClose);
    connect(question->addButton("Delete", QMessageBox::DestructiveRole), &QPushButton::clicked,
            this, [this, &entry] { delete_model(entry.name); });
    question->open();
}

void ModelPanel::delete_model(const std::string& model) {
    deletion_.start([model](Work::Link&) { remove_model(model); },
                    [this, model](const Work::Outcome& outcome) {
                        rename_items();
                        show_outcome(outcome, to_qt(model) + " is deleted.");
                        Q_EMIT deleted();
                    });
}

void ModelPanel::show_outcome(const Work::Outcome& outcome, const QString& news) {
    show_state();
    if (!news.isEmpty()) status_->setText(news);
    if (!outcome.error.isEmpty()) status_->setText(outcome.error);
    set_tone(status_, outcome.error.isEmpty() ? "muted" : "danger");
    status_->setHidden(status_->text().isEmpty());
}

void ModelPanel::rename_items() {
    for (const auto& [text, name] : model_items({}))
        models_->setItemText(models_->findData(name), text);
}

void ModelPanel::adopt() {
    rename_items();
    settings_.set(&Preferences::model, models_->currentData().toString());
    Q_EMIT ready();
}

void ModelPanel::show_state() {
    const QString model = models_->currentData().toString();
    const CatalogueEntry* entry = find_in_catalogue(model.toStdString());
    const bool is_busy = download_.is_running();
    const bool is_present = is_here();
    const bool is_in_use = is_present && model == settings_->model;
    QString action = entry != nullptr ? "Download " + size_of(entry->megabytes) : "Not found";
    if (is_present) action = is_in_use ? "In use" : "Use this model";
    button_->setText(is_busy ? "Cancel download" : action);
    button_->setEnabled(is_busy || (!is_in_use && (is_present || entry != nullptr)));
    set_tone(button_, is_busy || is_in_use ? "" : "primary");
    models_->setEnabled(!is_busy);
    description_->setText(description_of(entry));
    progress_->setVisible(is_busy);

    QString status;
    if (!is_in_use && settings_->has_model())
        status = settings_->model + " stays in use until this one is here.";
    status_->setText(is_busy ? "Connecting…" : status);
    status_->setHidden(status_->text().isEmpty());
    set_tone(status_, "muted");
}

}  // namespace earful::desktop
