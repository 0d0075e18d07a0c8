#include "app/desktop/look/icons.h"

#include <QIconEngine>
#include <QPainter>
#include <QPainterPath>
#include <functional>

namespace earful::desktop {
namespace {

/// Shapes lie on a square grid of this size.
constexpr double grid = 24;

using Drawing = std::function<void(QPainter&)>;

class DrawnIcon final : public QIconEngine {
public:
    explicit DrawnIcon(Drawing drawing) : drawing_(std::move(drawing)) {}

    QIconEngine* clone() const override { return new DrawnIcon(drawing_); }

    void paint(QPainter* painter, const QRect& area, QIcon::Mode mode, QIcon::State) override {
        const double side = std::min(area.width(), area.height());
        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        painter->setOpacity(mode == QIcon::Disabled ? 0.4 : 1);
        painter->translate(QRectF(area).center() - QPointF(side, side) / 2);
        painter->scale(side / grid, side / grid);
        drawing_(*painter);
        painter->restore();
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
        QPixmap picture(size);
        picture.fill(Qt::transparent);
        QPainter painter(&picture);
        paint(&painter, picture.rect(), mode, state);
        return picture;
    }

private:
    Drawing drawing_;
};

void draw(QPainter& painter, Symbol symbol) {
    const auto lines = [&](const QList<QLine>& all) { painter.drawLines(all); };
    const auto fill = [&] { painter.setBrush(painter.pen().color()); };
    constexpr int half_turn = 180 * 16;
    switch (symbol) {
        case Symbol::microphone:
            painter.drawRoundedRect(9, 2, 6, 12, 3, 3);
            painter.drawArc(5, 4, 14, 14, half_turn, half_turn);
            return lines({{12, 18, 12, 22}});
        case Symbol::files:
            return painter.drawPolygon(
                QPolygon({{3, 5}, {9, 5}, {12, 8}, {21, 8}, {21, 19}, {3, 19}}));
        case Symbol::text:
            return lines({{4, 6, 20, 6}, {4, 12, 20, 12}, {4, 18, 13, 18}});
        case Symbol::waveform:
            return lines({{3, 10, 3, 14},
                          {7, 6, 7, 18},
                          {12, 3, 12, 21},
                          {17, 8, 17, 16},
                          {21, 11, 21, 13}});
        case Symbol::sliders:
            return lines({{3, 7, 21, 7}, {3, 17, 21, 17}, {9, 4, 9, 10}, {15, 14, 15, 20}});
        case Symbol::play:
            fill();
            return painter.drawPolygon(QPolygon({{7, 5}, {19, 12}, {7, 19}}));
        case Symbol::pause:
            fill();
            return painter.drawRects(QList<QRect>{{7, 5, 2, 14}, {15, 5, 2, 14}});
        case Symbol::stop:
            fill();
            return painter.drawRect(6, 6, 12, 12);
        case Symbol::captions:
            painter.drawRoundedRect(2, 5, 20, 15, 3, 3);
            return lines({{6, 11, 18, 11}, {6, 15, 13, 15}});
        case Symbol::plus:
            return lines({{5, 12, 19, 12}, {12, 5, 12, 19}});
        case Symbol::minus:
            return lines({{5, 12, 19, 12}});
        case Symbol::fit:
            painter.drawPolyline(QPolygon({{7, 8}, {3, 12}, {7, 16}}));
            painter.drawPolyline(QPolygon({{17, 8}, {21, 12}, {17, 16}}));
            return lines({{3, 12, 21, 12}});
        case Symbol::contrast:
            painter.drawEllipse(4, 4, 16, 16);
            fill();
            return painter.drawChord(4, 4, 16, 16, half_turn / 2, half_turn);
        case Symbol::close:
            return lines({{6, 6, 18, 18}, {6, 18, 18, 6}});
        case Symbol::up:
            return painter.drawPolyline(QPolygon({{6, 15}, {12, 9}, {18, 15}}));
        case Symbol::down:
            return painter.drawPolyline(QPolygon({{6, 9}, {12, 15}, {18, 9}}));
    }
}

}  // namespace

QIcon icon_of(Symbol symbol, QColor Colours::*ink) {
    return QIcon(new DrawnIcon([=](QPainter& painter) {
        painter.setPen(QPen(colours().*ink, 2, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
        draw(painter, symbol);
    }));
}

QIcon application_icon() {
    const QIcon drawn(new DrawnIcon([](QPainter& painter) {
        painter.setPen(Qt::NoPen);
        painter.setBrush(QColor(12, 116, 128));
        painter.drawRoundedRect(1, 1, 22, 22, 5, 5);
        painter.setPen(QPen(Qt::white, 1.6, Qt::SolidLine, Qt::RoundCap));
        painter.drawLines(QList<QLine>{{5, 10, 5, 14},
                                       {8, 7, 8, 17},
                                       {11, 9, 11, 15},
                                       {14, 9, 19, 9},
                                       {14, 12, 19, 12},
                                       {14, 15, 17, 15}});
    }));
    QIcon icon;  // Window managers take pictures of set sizes.
    for (const int side : {16, 32, 64, 128}) icon.addPixmap(drawn.pixmap(side));
    return icon;
}

}  // namespace earful::desktop
