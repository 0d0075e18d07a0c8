#include "app/desktop/files/file_row.h"

#include <QPainter>

#include "app/desktop/files/file_queue.h"
#include "app/desktop/look/icons.h"

namespace earful::desktop {
namespace {

using State = QueuedFile::State;

QIcon icon_for(const QueuedFile& file) {
    switch (file.state) {
        case State::waiting:
            return icon_of(Symbol::waveform, &Colours::muted);
        case State::running:
            return icon_of(Symbol::waveform, &Colours::accent);
        case State::stopped:
            return icon_of(Symbol::pause, &Colours::muted);
        case State::failed:
            return icon_of(Symbol::close, &Colours::danger);
        case State::done:
            break;
    }
    return icon_of(file.input.path.empty() ? Symbol::microphone : Symbol::text, &Colours::accent);
}

QColor status_colour(const QueuedFile& file) {
    if (file.state == State::failed) return colours().danger;
    return file.state == State::done && !file.note.isEmpty() ? colours().warning : colours().muted;
}

void paint_bar(QPainter& painter, QRectF bar, const QueuedFile& file) {
    painter.setPen(Qt::NoPen);
    painter.setBrush(colours().border);
    painter.drawRoundedRect(bar, 3, 3);
    bar.setWidth(bar.width() * file.share);
    painter.setBrush(file.state == State::running ? colours().accent : colours().muted);
    painter.drawRoundedRect(bar, 3, 3);
}

}  // namespace

void FileRow::paint(QPainter* painter, const QStyleOptionViewItem& option,
                    const QModelIndex& index) const {
    const QueuedFile& file = queue_.at(index.row());
    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    painter->setPen(option.state.testFlag(QStyle::State_HasFocus) ? QPen(colours().accent)
                                                                  : Qt::NoPen);
    painter->setBrush(
        faded(colours().accent, option.state.testFlag(QStyle::State_Selected) ? 0.13F : 0));
    painter->drawRoundedRect(QRectF(option.rect).adjusted(0.5, 1.5, -0.5, -1.5), 6, 6);

    icon_for(file).paint(painter, {option.rect.left() + 12, option.rect.center().y() - 10, 20, 20});
    QRect text = option.rect.adjusted(44, 9, -12, -9);
    if (file.state == State::running || (file.share > 0 && file.share < 1)) {
        const int width = std::min(180, text.width() / 3);
        paint_bar(*painter, QRect(text.right() - width, text.center().y() - 3, width, 6), file);
        text.adjust(0, 0, -width - 12, 0);
    }
    painter->setPen(colours().text);
    painter->drawText(text, Qt::AlignTop,
                      option.fontMetrics.elidedText(file.title(), Qt::ElideMiddle, text.width()));
    painter->setPen(status_colour(file));
    painter->drawText(text, Qt::AlignBottom,
                      option.fontMetrics.elidedText(file.status(), Qt::ElideRight, text.width()));
    painter->restore();
}

QSize FileRow::sizeHint(const QStyleOptionViewItem& option, const QModelIndex& /*index*/) const {
    return {100, 2 * option.fontMetrics.height() + 21};
}

}  // namespace earful::desktop
