#include "app/desktop/setup/settings_page.h"

#include <QCheckBox>
#include <QComboBox>
#include <QCoreApplication>
#include <QFormLayout>
#include <QLineEdit>
#include <QLocale>
#include <QSlider>

#include "app/desktop/live/captions.h"
#include "app/desktop/settings.h"
#include "app/desktop/setup/dictation_panel.h"
#include "app/desktop/setup/model_panel.h"
#include "app/desktop/setup/style_choice.h"
#include "app/desktop/strings.h"
#include "app/desktop/widgets/controls.h"
#include "app/desktop/widgets/dialogs.h"

namespace earful::desktop {
namespace {

constexpr int widest_column = 720;

QString language_name(const QString& code) {
    const QLocale::Language language = QLocale::codeToLanguage(code);
    return language == QLocale::AnyLanguage ? code : QLocale::languageToString(language);
}

}  // namespace

SettingsPage::SettingsPage(Settings& settings)
    : settings_(settings),
      title_(make_title({})),
      welcome_(make_paragraph(
          "Earful turns speech into text on this computer. Your audio and transcripts "
          "never leave it. It needs a speech model, which it downloads once from "
          "huggingface.co, with a small one for voices from modelscope.cn.",
          "")),
      model_panel_(new ModelPanel(settings)),
      details_(new QWidget) {
    auto* form = new QFormLayout(details_);
    form->setContentsMargins(0, 8, 0, 0);
    form->setHorizontalSpacing(20);
    form->setVerticalSpacing(10);
    add_speech_rows(form);
    form->addRow(new DictationPanel(settings));
    add_application_rows(form);

    auto* column = new QWidget;
    column->setMaximumWidth(widest_column);
    QLabel* version = make_label("Earful " + QCoreApplication::applicationVersion(), "muted");
    lay_out_column(column, page_margins,
                   {{title_}, {welcome_}, {model_panel_}, {details_}, {nullptr}, {version}});
    setWidget(column);
    setWidgetResizable(true);
    setFrameShape(QFrame::NoFrame);
    set_first_focus(this, model_panel_);

    connect(&settings, &Settings::changed, this, &SettingsPage::show_settings);
    connect(model_panel_, &ModelPanel::ready, this, &SettingsPage::show_settings);
    connect(model_panel_, &ModelPanel::deleted, this, &SettingsPage::show_settings);
    show_settings();
}

void SettingsPage::add_speech_rows(QFormLayout* form) {
    language_ = make_choice("Language", {}, [this](const QString& code) {
        settings_.set(&Preferences::language, code);
    });
    translate_ = new QCheckBox;
    connect(translate_, &QCheckBox::toggled, this,
            [this](bool on) { settings_.set(&Preferences::translate, on); });
    hints_ = new QLineEdit(settings_->hints);
    hints_->setAccessibleName("Names and terms");
    connect(hints_, &QLineEdit::textEdited, this,
            [this](const QString& text) { settings_.set(&Preferences::hints, text); });
    form->addRow("Language", language_);
    form->addRow("Names and terms", hints_);
    form->addRow("Style", make_style_choice("Style", settings_, &Preferences::style));
    form->addRow("", translate_);
    auto* speakers = new QCheckBox("Tell speakers apart");
    speakers->setChecked(settings_->speakers);
    connect(speakers, &QCheckBox::toggled, this,
            [this](bool on) { settings_.set(&Preferences::speakers, on); });
    form->addRow("", speakers);
}

void SettingsPage::add_application_rows(QFormLayout* form) {
    folder_ = new ElidedLabel;
    QPushButton* change = make_button("Change…", [this] {
        choose_folder(this, "Save transcripts and recordings in", settings_->folder,
                      [this](const auto& folder) { settings_.set(&Preferences::folder, folder); });
    });
    change->setAccessibleName("Change the folder");
    form->addRow("Save in", make_row({folder_, change}));

    QComboBox* theme = make_choice(
        "Theme", {{"Follow the system", "system"}, {"Light", "light"}, {"Dark", "dark"}},
        [this](const QString& name) { settings_.set(&Preferences::theme, name); });
    show_choice(theme, settings_->theme);
    form->addRow("Theme", theme);

    QList<std::pair<QString, QString>> contrasts;
    for (const CaptionContrast& contrast : caption_contrasts)
        contrasts.emplace_back(contrast.title, contrast.name);
    caption_contrast_ = make_choice("Caption contrast", contrasts, [this](const QString& name) {
        settings_.set(&Preferences::caption_contrast, name);
    });
    form->addRow("Caption contrast", caption_contrast_);

    caption_size_ = new QSlider(Qt::Horizontal);
    caption_size_->setAccessibleName("Caption size");
    caption_size_->setRange(Preferences::smallest_captions, Preferences::largest_captions);
    caption_size_->setValue(settings_->caption_size);
    connect(caption_size_, &QSlider::valueChanged, this,
            [this](int size) { settings_.set(&Preferences::caption_size, size); });
    form->addRow("Caption size", caption_size_);
}

void SettingsPage::show_languages() {
    QList<std::pair<QString, QString>> items;
    if (const Capabilities* can = settings_->capabilities()) {
        for (const std::string& code : can->languages)
            items.append({language_name(to_qt(code)), to_qt(code)});
    } else if (!settings_->language.isEmpty()) {
        items.append({language_name(settings_->language), settings_->language});
    }
    std::ranges::sort(items);
    language_->clear();
    language_->addItem("Detect automatically", QString(""));
    for (const auto& [name, code] : items) language_->addItem(name, code);
    show_choice(language_, settings_->language);
}

void SettingsPage::show_settings() {
    const bool has_model = settings_->has_model();
    title_->setText(has_model ? "Settings" : "Welcome to Earful");
    welcome_->setHidden(has_model);
    details_->setVisible(has_model);
    show_languages();
    translate_->setEnabled(settings_->can_translate());
    show_tick(translate_, settings_->can_translate() && settings_->translate);
    translate_->setText(settings_->can_translate() ? "Translate files into English"
                                                   : "This model does not translate");
    hints_->setPlaceholderText(settings_->takes_hints()
                                   ? "Between commas: Grafana, shiv on -> Siobhan"
                                   : "This model takes only replacements: shiv on -> Siobhan");
    folder_->setText(short_text_of(settings_->folder));
    caption_size_->setValue(settings_->caption_size);
    show_choice(caption_contrast_, settings_->caption_contrast);
}

}  // namespace earful::desktop
