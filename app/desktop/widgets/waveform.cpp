#include "app/desktop/widgets/waveform.h"

#include <QKeyEvent>
#include <QPainter>
#include <QScrollBar>
#include <array>
#include <numeric>

#include "app/desktop/strings.h"
#include "app/desktop/widgets/controls.h"

namespace earful::desktop {
namespace {

constexpr Samples frame = milliseconds(10);  ///< Of a probability, and of the scroll bar.
constexpr Samples first_span = milliseconds(90'000);
constexpr Samples shortest_span = milliseconds(2000);
constexpr Samples seek_step = milliseconds(2000);
constexpr double closest_ticks = 70;  ///< In pixels.

int frames_in(Samples length) {
    return static_cast<int>(length / frame);
}

}  // namespace

Waveform::Waveform() {
    make_card(this);
    setAccessibleName("Waveform");
    setAccessibleDescription("Space plays, the arrows move, plus and minus zoom");
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    horizontalScrollBar()->setAccessibleName("Time in view");
}

void Waveform::set_audio(std::shared_ptr<const AudioStore> audio) {
    audio_ = std::move(audio);
    span_ = first_span;
    playhead_ = 0;
    probabilities_.clear();
    set_marks({}, {});
    set_duration(0);
}

void Waveform::set_duration(Samples duration) {
    duration_ = duration;
    fit_scroll_bar();
}

void Waveform::set_marks(std::vector<Interval> segments, std::vector<Interval> gaps) {
    segments_ = std::move(segments);
    gaps_ = std::move(gaps);
    viewport()->update();
}

void Waveform::set_probabilities(std::vector<float> probabilities) {
    probabilities_ = std::move(probabilities);
    viewport()->update();
}

void Waveform::set_threshold(float threshold) {
    threshold_ = threshold;
    viewport()->update();
}

void Waveform::set_playhead(Samples position) {
    playhead_ = position;
    const Interval shown = view();
    if (position < shown.start || position > shown.end)
        horizontalScrollBar()->setValue(frames_in(position - shown.length() / 10));
    viewport()->update();
}

void Waveform::zoom(double factor) {
    zoom_about(std::clamp(playhead_, view().start, view().end), factor);
}

Interval Waveform::view() const {
    const Samples start = horizontalScrollBar()->value() * frame;
    return {start, start + std::max(frame, std::min(span_, duration_))};
}

double Waveform::x_of(Samples position) const {
    const Interval shown = view();
    return static_cast<double>(position - shown.start) * viewport()->width() /
           static_cast<double>(shown.length());
}

Samples Waveform::position_at(double x) const {
    return view().start +
           std::llround(x / viewport()->width() * static_cast<double>(view().length()));
}

void Waveform::zoom_about(Samples anchor, double factor) {
    const double share = x_of(anchor) / viewport()->width();
    span_ = std::clamp<Samples>(std::llround(static_cast<double>(view().length()) * factor),
                                shortest_span, std::max(shortest_span, duration_));
    fit_scroll_bar();
    horizontalScrollBar()->setValue(
        frames_in(anchor - std::llround(share * static_cast<double>(span_))));
}

void Waveform::fit_scroll_bar() {
    QScrollBar* bar = horizontalScrollBar();
    bar->setRange(0, frames_in(std::max<Samples>(0, duration_ - span_)));
    bar->setPageStep(frames_in(span_));
    bar->setSingleStep(frames_in(span_) / 30);
    bar->setEnabled(bar->maximum() > 0);
    viewport()->update();
}

void Waveform::paintEvent(QPaintEvent* /*event*/) {
    if (duration_ == 0) return;
    QPainter painter(viewport());
    painter.setFont(scaled(font(), 0.85));
    const QRectF whole = viewport()->rect();
    const QRectF ruler(0, 0, whole.width(), painter.fontMetrics().height() + 4);
    const QRectF body = whole.adjusted(0, ruler.height(), 0, 0);
    const double wave_height =
        probabilities_.empty() ? body.height() : std::floor(body.height() * 0.6);

    paint_ruler(painter, ruler);
    paint_marks(painter, body);
    paint_peaks(painter, {body.topLeft(), QSizeF(body.width(), wave_height)});
    if (!probabilities_.empty())
        paint_probabilities(painter, body.adjusted(0, wave_height + 4, 0, -2));
    painter.fillRect(QRectF(std::floor(x_of(playhead_)) - 1, body.top(), 2, body.height()),
                     colours().text);
}

void Waveform::paint_ruler(QPainter& painter, const QRectF& lane) const {
    constexpr std::array steps{1,   2,   5,   10,   15,   30,   60,   120,
                               300, 600, 900, 1800, 3600, 7200, 21600};
    Samples step = sample_rate;
    for (const Samples seconds : steps) {
        step = seconds * sample_rate;
        if (x_of(step) - x_of(0) >= closest_ticks) break;
    }
    painter.setPen(colours().muted);
    for (Samples tick = (view().start + step - 1) / step * step; tick < view().end; tick += step) {
        const double x = std::floor(x_of(tick));
        const QString text = clock_of(tick);
        painter.fillRect(QRectF(x, 2, 1, lane.height() - 2), colours().border);
        if (x + 4 + painter.fontMetrics().horizontalAdvance(text) <= lane.right())
            painter.drawText(lane.adjusted(x + 4, 0, 0, 0), Qt::AlignVCenter, text);
    }
}

void Waveform::paint_marks(QPainter& painter, const QRectF& lane) const {
    const Interval shown = view();
    const auto area_of = [&](Interval time) {
        const Interval inside = overlap_of(time, shown);
        if (inside.length() <= 0) return QRectF();
        const double left = std::round(x_of(inside.start));
        const double width = std::round(x_of(inside.end)) - left;
        // A pixel is left out, so that neighbours can be told apart.
        return QRectF(left, lane.top(), width > 3 ? width - 1 : std::max(1.0, width),
                      lane.height());
    };
    double covered = 0;
    for (const Interval segment : segments_) {
        QRectF area = area_of(segment);
        if (area.isNull() || area.right() <= covered) continue;
        area.setLeft(std::max(area.left(), covered));
        covered = area.right();
        painter.fillRect(area, faded(colours().accent, 0.13F));
        painter.fillRect(QRectF(area.topLeft(), QSizeF(area.width(), 3)), colours().accent);
    }
    for (const Interval gap : gaps_) {
        const QRectF area = area_of(gap);
        if (area.isNull()) continue;
        painter.fillRect(area, QBrush(faded(colours().danger, 0.6F), Qt::BDiagPattern));
        painter.fillRect(QRectF(area.topLeft(), QSizeF(area.width(), 3)), colours().danger);
    }
}

void Waveform::paint_peaks(QPainter& painter, const QRectF& lane) const {
    if (!audio_) return;
    const double pixel = 1 / devicePixelRatioF();
    const double scale = (lane.height() - 12) / std::max(0.02F, audio_->loudest());
    const QColor ink = faded(colours().accent, 0.85F);
    for (double x = 0;
         const float peak : audio_->peaks(view(), static_cast<std::size_t>(lane.width() / pixel))) {
        const double height = std::max(pixel, peak * scale);
        painter.fillRect(QRectF(x, lane.center().y() + 1 - height / 2, pixel, height), ink);
        x += pixel;
    }
}

void Waveform::paint_probabilities(QPainter& painter, const QRectF& lane) const {
    const auto frame_at = [&](int x) {
        return std::min<std::ptrdiff_t>(position_at(x) / frame, std::ssize(probabilities_) - 1);
    };
    const QColor ink = faded(colours().muted, 0.35F);
    for (int x = 0; x < viewport()->width(); ++x) {
        const auto first = probabilities_.begin() + frame_at(x);
        const auto count = std::max<std::ptrdiff_t>(1, frame_at(x + 1) - frame_at(x));
        const double height =
            std::reduce(first, first + count) / static_cast<float>(count) * lane.height();
        painter.fillRect(QRectF(x, lane.bottom() - height, 1, height), ink);
    }
    const double y = std::round(lane.bottom() - threshold_ * lane.height());
    painter.setPen(QPen(colours().warning, 1, Qt::DashLine));
    painter.drawLine(QLineF(lane.left(), y, lane.right(), y));
}

void Waveform::mousePressEvent(QMouseEvent* event) {
    if (event->button() == Qt::LeftButton)
        Q_EMIT sought(std::clamp<Samples>(position_at(event->position().x()), 0, duration_));
}

void Waveform::wheelEvent(QWheelEvent* event) {
    const QPoint turn = event->angleDelta();  // 120 for a notch.
    if (event->modifiers().testFlag(Qt::ControlModifier))
        return zoom_about(position_at(event->position().x()), std::exp2(-turn.y() / 240.0));
    QScrollBar* bar = horizontalScrollBar();
    bar->setValue(bar->value() - (turn.x() + turn.y()) * bar->singleStep() / 40);
}

void Waveform::keyPressEvent(QKeyEvent* event) {
    const auto seek = [this](Samples position) {
        Q_EMIT sought(std::clamp<Samples>(position, 0, duration_));
    };
    switch (event->key()) {
        case Qt::Key_Left:
            return seek(playhead_ - seek_step);
        case Qt::Key_Right:
            return seek(playhead_ + seek_step);
        case Qt::Key_Home:
            return seek(0);
        case Qt::Key_End:
            return seek(duration_);
        case Qt::Key_Plus:
        case Qt::Key_Equal:
            return zoom(0.5);
        case Qt::Key_Minus:
            return zoom(2);
        case Qt::Key_Space:
            return Q_EMIT toggled();
        default:
            return event->ignore();
    }
}

}  // namespace earful::desktop
