#pragma once

#include <QAbstractTableModel>

#include "app/desktop/strings.h"

namespace earful::desktop {

/// A row for each segment: its start, end and length.
class SegmentTable : public QAbstractTableModel {
public:
    using QAbstractTableModel::QAbstractTableModel;

    void set_segments(std::vector<Interval> segments) {
        beginResetModel();
        segments_ = std::move(segments);
        endResetModel();
    }

    Interval at(const QModelIndex& index) const {
        return segments_.at(static_cast<std::size_t>(index.row()));
    }

    int rowCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : static_cast<int>(segments_.size());
    }
    int columnCount(const QModelIndex& parent) const override { return parent.isValid() ? 0 : 3; }

    QVariant data(const QModelIndex& index, int role) const override {
        if (role == Qt::TextAlignmentRole) return Qt::AlignCenter;
        if (role != Qt::DisplayRole || !index.isValid()) return {};
        const Interval time = at(index);
        if (index.column() == 2)
            return QString(QString::number(to_seconds(time.length()), 'f', 2) + " s");
        return clock_of(index.column() == 0 ? time.start : time.end, 2);
    }

    QVariant headerData(int section, Qt::Orientation orientation, int role) const override {
        if (role != Qt::DisplayRole) return {};
        if (orientation == Qt::Vertical) return section + 1;
        return QStringList{"Start", "End", "Length"}.value(section);
    }

private:
    std::vector<Interval> segments_;
};

}  // namespace earful::desktop
