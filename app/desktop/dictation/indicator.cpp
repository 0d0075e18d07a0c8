#include "app/desktop/dictation/indicator.h"

#include <QGuiApplication>
#include <QPainterPath>
#include <QScreen>

#include "app/desktop/dictation/talk_key.h"
#include "app/desktop/widgets/controls.h"
#include "app/desktop/work.h"

namespace earful::desktop {
namespace {

constexpr int height_above_edge = 64;
constexpr int width_for_state = 230;
constexpr int width_for_trouble = 460;

}  // namespace

Indicator::Indicator()
    : QWidget(nullptr, Qt::ToolTip | Qt::WindowDoesNotAcceptFocus | Qt::WindowTransparentForInput),
      text_(make_paragraph({}, "")),
      meter_(new LevelMeter("Level")) {
    setAccessibleName("Dictation");
    setAttribute(Qt::WA_ShowWithoutActivating);
    meter_->setStyleSheet("min-height: 14px; max-height: 14px");
    auto* card = new QFrame;
    make_card(card);
    QHBoxLayout* row = make_row({text_, meter_});
    row->setStretch(0, 1);
    lay_out_column(card, {14, 10, 14, 10}, {{row}});
    lay_out_column(this, {}, {{card}});
    if (is_on_wayland())
        outcome_of([this] { has_overlays_ = screen::WaylandOverlay::is_possible(); });
}

void Indicator::show_sign(const Sign& sign) {
    if (sign.text.isEmpty()) {
        overlay_.reset();
        return hide();
    }
    meter_->show_level(sign.level.value_or(0), sign.in_speech);
    if (sign.text != text_->text() || meter_->isHidden() == sign.level.has_value()) {
        text_->setText(sign.text);
        set_tone(text_, sign.is_trouble ? "danger" : "");
        meter_->setVisible(sign.level.has_value());
        const int wide = sign.is_trouble ? width_for_trouble : width_for_state;
        setFixedSize(wide, heightForWidth(wide));
        QPainterPath outline;  // The card's. Without a compositor, nothing is see-through.
        outline.addRoundedRect(rect(), 7, 7);
        if (!has_overlays_) setMask(outline.toFillPolygon().toPolygon());
    }
    if (has_overlays_) {
        has_overlays_ = outcome_of([this] { show_picture(); }).error.isEmpty();
    } else if (QGuiApplication::platformName() == "xcb" && !isVisible()) {
        show();
    }
    const QRect area = QGuiApplication::primaryScreen()->availableGeometry();
    move(area.center().x() - width() / 2, area.bottom() - height_above_edge - height());
}

void Indicator::show_picture() {
    constexpr int scale = screen::WaylandOverlay::scale;
    QImage picture(size() * scale, QImage::Format_ARGB32_Premultiplied);
    picture.setDevicePixelRatio(scale);
    picture.fill(Qt::transparent);
    render(&picture, {}, {}, DrawChildren);
    if (overlay_ && picture == picture_) return;
    if (!overlay_ || picture.size() != picture_.size())
        overlay_ = std::make_unique<screen::WaylandOverlay>(width(), height(), height_above_edge);
    picture_ = picture;
    overlay_->show({reinterpret_cast<const char*>(picture.constBits()),
                    static_cast<std::size_t>(picture.sizeInBytes())});
}

}  // namespace earful::desktop
