#pragma once

#include <QScrollArea>

class QCheckBox;
class QComboBox;
class QFormLayout;
class QLabel;
class QLineEdit;
class QSlider;

namespace earful::desktop {

class ModelPanel;
class Settings;

/// Until there is a model, this is the welcome, and shows nothing but the model's panel.
class SettingsPage : public QScrollArea {
public:
    explicit SettingsPage(Settings& settings);

    ModelPanel& model_panel() { return *model_panel_; }
    /// Call it also when the model may have been deleted.
    void show_settings();

private:
    void add_speech_rows(QFormLayout* form);
    void add_application_rows(QFormLayout* form);
    void show_languages();

    Settings& settings_;
    QLabel* title_;
    QLabel* welcome_;
    ModelPanel* model_panel_;
    QWidget* details_;
    QComboBox* language_ = nullptr;
    QCheckBox* translate_ = nullptr;
    QLineEdit* hints_ = nullptr;
    QLabel* folder_ = nullptr;
    QSlider* caption_size_ = nullptr;
    QComboBox* caption_contrast_ = nullptr;
};

}  // namespace earful::desktop
