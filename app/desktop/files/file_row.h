#pragma once

#include <QStyledItemDelegate>

namespace earful::desktop {

class FileQueue;

/// Draws a queued file: its name, its status below, and a bar while it is unfinished.
class FileRow : public QStyledItemDelegate {
public:
    FileRow(const FileQueue& queue, QObject* parent) : QStyledItemDelegate(parent), queue_(queue) {}

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override;
    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override;

private:
    const FileQueue& queue_;
};

}  // namespace earful::desktop
