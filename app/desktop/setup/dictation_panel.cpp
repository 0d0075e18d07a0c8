#include "app/desktop/setup/dictation_panel.h"

#include <QApplication>
#include <QCheckBox>
#include <QComboBox>
#include <QDesktopServices>
#include <QFormLayout>
#include <QProcess>
#include <QRegularExpression>
#include <QThread>
#include <QUrl>

#include "app/desktop/dictation/kept_text.h"
#include "app/desktop/resident.h"
#include "app/desktop/settings.h"
#include "app/desktop/setup/style_choice.h"
#include "app/desktop/strings.h"
#include "app/desktop/widgets/controls.h"
#include "pipeline/dictation/orders.h"
#include "support/platform/file.h"

namespace earful::desktop {
namespace {

std::filesystem::path login_entry() {
    return config_folder().parent_path() / "autostart" / "earful-dictation.desktop";
}

/// An argument of a desktop entry's command, which is unescaped twice.
QString quoted_for_entry(QString argument) {
    static const QRegularExpression reserved(R"((["`$\\]))");
    argument.replace(reserved, R"(\\1)")
        .replace('\\', R"(\\)")
        .replace('%', "%%")
        .replace('\n', R"(\n)");
    return '"' + argument + '"';
}

QComboBox* make_key_choice(Settings& settings) {
    QList<std::pair<QString, QString>> keys;
    for (const char* name :
         {"Ctrl+Alt+Space", "Ctrl+Shift+Space", "Super+Z", "F9", "Pause", "Menu"})
        keys.emplace_back(name, name);
    keys.emplace_back("None; I use the desktop's own shortcuts", "none");
    if (std::ranges::count(keys, settings->dictation_key, &std::pair<QString, QString>::second) ==
        0)
        keys.append({settings->dictation_key, settings->dictation_key});
    QComboBox* choice = make_choice("Key to hold", keys, [&settings](const QString& name) {
        settings.set(&Preferences::dictation_key, name);
    });
    show_choice(choice, settings->dictation_key);
    return choice;
}

}  // namespace

DictationPanel::DictationPanel(Settings& settings)
    : running_(new QCheckBox("Dictate into other programs")),
      at_login_(new QCheckBox("Start dictation at login")),
      open_history_(make_button("Open the history",
                                [] {
                                    QDesktopServices::openUrl(
                                        QUrl::fromLocalFile(text_of(dictation_history_file())));
                                })),
      delete_history_(make_button("Delete the history", [this] { delete_history(); })),
      failure_(make_paragraph({}, "danger")) {
    make_card(this);
    auto* history = new QCheckBox("Keep a history of dictations");
    history->setChecked(settings->dictation_history);
    connect(history, &QCheckBox::toggled, this,
            [&settings](bool on) { settings.set(&Preferences::dictation_history, on); });
    connect(running_, &QCheckBox::toggled, this, &DictationPanel::set_running);
    connect(at_login_, &QCheckBox::toggled, this, &DictationPanel::set_starting_at_login);
    connect(qApp, &QApplication::applicationStateChanged, this, [this] {
        if (isVisible()) show_state();
    });

    auto* form = new QFormLayout;
    form->addRow("Key to hold", make_key_choice(settings));
    form->addRow("Style of dictation",
                 make_style_choice("Style of dictation", settings, &Preferences::dictation_style));
    QLabel* advice = make_paragraph(
        "Hold the key and speak, or tap it to start and again to stop. The text is typed where the "
        "cursor is. "
        "If the key does nothing, give the command “earful dictate toggle” a shortcut in your "
        "desktop's settings.");
    lay_out_column(this, {14, 14, 14, 14},
                   {{running_},
                    {advice},
                    {form},
                    {at_login_},
                    {make_row({history, nullptr, open_history_, delete_history_})},
                    {failure_}});
    failure_->hide();
}

void DictationPanel::showEvent(QShowEvent* /*event*/) {
    show_state();
}

void DictationPanel::set_running(bool on) {
    asking_.drop();
    if (!on)
        return asking_.start([](Work::Link&) { dictation::give(dictation::Order::quit); },
                             [this](const Work::Outcome& outcome) { show_failure(outcome.error); });
    show_failure({});
    QProcess::startDetached(QApplication::applicationFilePath(), {resident_flag});
    const auto wait_until_ready = [](Work::Link& link) {
        constexpr int milliseconds_to_start = 10'000;
        for (const QDeadlineTimer starting(milliseconds_to_start);; QThread::msleep(200)) {
            link.cancellation().throw_if_requested();
            const auto status = dictation::give(dictation::Order::status);
            if (status && status != "loading") return;
            if (!status && starting.hasExpired())
                fail("dictation did not start; run `earful dictate` to see why");
        }
    };
    asking_.start(wait_until_ready, [this](const Work::Outcome& outcome) {
        show_failure(outcome.error);
        show_state();
    });
}

void DictationPanel::set_starting_at_login(bool on) {
    const QString entry =
        "[Desktop Entry]\nType=Application\nName=Earful dictation\nIcon=earful\nExec=" +
        quoted_for_entry(QApplication::applicationFilePath()) + ' ' + resident_flag + '\n';
    show_failure(outcome_of([&] {
                     create_folder(login_entry().parent_path());
                     on ? write_file_atomically(login_entry(), entry.toStdString(), {})
                        : static_cast<void>(std::filesystem::remove(login_entry()));
                 }).error);
    show_tick(at_login_, is_there(login_entry()));
}

void DictationPanel::delete_history() {
    show_failure(outcome_of([] { std::filesystem::remove(dictation_history_file()); }).error);
    show_state();
}

void DictationPanel::show_failure(const QString& failure) {
    failure_->setText(failure);
    failure_->setHidden(failure.isEmpty());
}

void DictationPanel::show_state() {
    show_tick(at_login_, is_there(login_entry()));
    for (QPushButton* button : {open_history_, delete_history_})
        button->setVisible(is_there(dictation_history_file()));
    if (asking_.is_running()) return;
    asking_.start(
        [this](Work::Link& link) {
            link.post([this, is_running = dictation::give(dictation::Order::status).has_value()] {
                show_tick(running_, is_running);
            });
        },
        [](const Work::Outcome&) {});
}

}  // namespace earful::desktop
