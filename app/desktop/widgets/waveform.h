#pragma once

#include <QAbstractScrollArea>
#include <memory>
#include <vector>

#include "audio/audio_store.h"

namespace earful::desktop {

/// A stretch of audio that can be scrolled and zoomed, with its segments, gaps and playhead.
class Waveform : public QAbstractScrollArea {
    Q_OBJECT
public:
    Waveform();

    /// Forgets all else. The store may still be growing.
    void set_audio(std::shared_ptr<const AudioStore> audio);
    /// Call it also when the store has grown.
    void set_duration(Samples duration);
    Samples duration() const { return duration_; }
    void set_marks(std::vector<Interval> segments, std::vector<Interval> gaps);
    /// One for each 10 ms. They get a lane of their own.
    void set_probabilities(std::vector<float> probabilities);
    void set_threshold(float threshold);

    Samples playhead() const { return playhead_; }
    /// Scrolls to it if need be.
    void set_playhead(Samples position);
    /// Multiplies the time in view, about the playhead.
    void zoom(double factor);

Q_SIGNALS:
    void sought(earful::Samples position);
    void toggled();

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    Interval view() const;
    double x_of(Samples position) const;
    Samples position_at(double x) const;
    void zoom_about(Samples anchor, double factor);
    void fit_scroll_bar();

    void paint_ruler(QPainter& painter, const QRectF& lane) const;
    void paint_marks(QPainter& painter, const QRectF& lane) const;
    void paint_peaks(QPainter& painter, const QRectF& lane) const;
    void paint_probabilities(QPainter& painter, const QRectF& lane) const;

    std::shared_ptr<const AudioStore> audio_;
    Samples duration_ = 0;
    Samples span_ = 0;  ///< The time in view, if there is so much.
    Samples playhead_ = 0;
    std::vector<Interval> segments_;
    std::vector<Interval> gaps_;
    std::vector<float> probabilities_;
    float threshold_ = 0;
};

}  // namespace earful::desktop
