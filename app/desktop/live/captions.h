#pragma once

#include <QTimer>
#include <QWidget>
#include <array>
#include <map>

#include "pipeline/transcript/formats/live_text.h"

class QTextLayout;

namespace earful::desktop {

class Settings;

struct CaptionContrast {
    const char* name;
    const char* title;
    QRgb text;
    QRgb background;
};

inline constexpr std::array<CaptionContrast, 4> caption_contrasts{{
    {"high", "White on black", 0xFFFFFFFF, 0xFF000000},
    {"soft", "White on see-through grey", 0xFFFFFFFF, 0xC0202020},
    {"yellow", "Yellow on black", 0xFFFFE840, 0xFF000000},
    {"light", "Black on white", 0xFF000000, 0xFFFFFFFF},
}};

/// The last two lines of live text, in a frameless window above all others. A line that is full
/// never wraps again, so that the eye can keep its place.
class Captions : public QWidget {
    Q_OBJECT
public:
    explicit Captions(Settings& settings);

    void add(const LiveEvent& event);
    /// Clears the text, and shows `placeholder` until there is more.
    void start_anew(const QString& placeholder);

Q_SIGNALS:
    void closed();

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    const CaptionContrast& contrast() const;
    void change_size(int points);
    void change_contrast();
    void apply_settings();
    void lay_out(QTextLayout& layout) const;
    QString draft() const;
    void forget_old_lines();

    Settings& settings_;
    QWidget* tools_;
    LiveText lines_{milliseconds(2000)};
    QString committed_;  ///< It starts where a line does.
    std::map<std::string, std::string> drafts_;
    QString placeholder_;
    QTimer settled_;
};

}  // namespace earful::desktop
