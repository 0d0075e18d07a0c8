#include "app/desktop/segments/segment_controls.h"

#include <QComboBox>
#include <QSlider>

#include "app/desktop/widgets/controls.h"

namespace earful::desktop {

SegmentControls::SegmentControls() : grid_(new QGridLayout(this)) {
    grid_->setContentsMargins({});
    grid_->setHorizontalSpacing(10);
    grid_->setVerticalSpacing(8);
    grid_->setColumnStretch(1, 1);
    grid_->addWidget(make_label("Preset"), 0, 0);
    grid_->addWidget(
        make_choice("Preset",
                    {{"For a recogniser", "asr"}, {"Tight", "tight"}, {"Meeting", "meeting"}},
                    [this](const QString& preset) { choose_preset(preset); }),
        0, 1, 1, 2);
    threshold_ = add_slider("Threshold", 1, 99, "");
    pad_before_ = add_slider("Padding before", 0, 200, " s");
    pad_after_ = add_slider("Padding after", 0, 200, " s");
    shortest_silence_ = add_slider("Shortest silence", 1, 300, " s");
    shortest_speech_ = add_slider("Shortest speech", 1, 200, " s");
    grid_->setRowStretch(grid_->rowCount(), 1);
    choose_preset("asr");
}

QSlider* SegmentControls::add_slider(const QString& name, int least, int most,
                                     const QString& unit) {
    auto* slider = new QSlider(Qt::Horizontal);
    slider->setAccessibleName(name);
    slider->setRange(least, most);
    QLabel* shown = make_label({}, "muted");
    shown->setMinimumWidth(shown->fontMetrics().horizontalAdvance("0.00 s"));
    const auto show_value = [=] {
        shown->setText(QString::number(slider->value() / 100.0, 'f', 2) + unit);
    };
    show_value();
    connect(slider, &QSlider::valueChanged, this, show_value);
    connect(slider, &QSlider::valueChanged, this, &SegmentControls::changed);
    const int row = grid_->rowCount();
    grid_->addWidget(make_label(name), row, 0);
    grid_->addWidget(slider, row, 1);
    grid_->addWidget(shown, row, 2);
    return slider;
}

void SegmentControls::choose_preset(const QString& preset) {
    preset_ = preset.toStdString();
    const SegmentLimits limits = limits_of({.preset = preset_}, Label::speech);
    {
        const QSignalBlocker until_all_are_set(this);
        threshold_->setValue(qRound(limits.threshold * 100));
        pad_before_->setValue(static_cast<int>(limits.pad_before));
        pad_after_->setValue(static_cast<int>(limits.pad_after));
        shortest_silence_->setValue(static_cast<int>(limits.shortest_silence));
        shortest_speech_->setValue(static_cast<int>(limits.shortest_speech));
    }
    Q_EMIT changed();
}

SegmentOptions SegmentControls::options() const {
    const auto length = [](const QSlider* slider) { return slider->value() * milliseconds(10); };
    return {.preset = preset_,
            .threshold = static_cast<float>(threshold_->value()) / 100,
            .shortest_speech = length(shortest_speech_),
            .shortest_silence = length(shortest_silence_),
            .pad_before = length(pad_before_),
            .pad_after = length(pad_after_)};
}

}  // namespace earful::desktop
