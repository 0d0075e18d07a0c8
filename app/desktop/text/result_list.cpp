#include "app/desktop/text/result_list.h"

#include "app/desktop/strings.h"
#include "app/desktop/widgets/controls.h"
#include "support/text.h"

namespace earful::desktop {

ResultList::ResultList(const QString& name) {
    make_card(this);
    setObjectName("results");
    setAccessibleName(name);
    setWordWrap(true);
    setTextElideMode(Qt::ElideNone);
    setResizeMode(QListView::Adjust);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);
    for (const auto signal : {&QListWidget::itemClicked, &QListWidget::itemActivated}) {
        connect(this, signal, this, [this](const QListWidgetItem* item) {
            Q_EMIT chosen(
                {item->data(Qt::UserRole).toLongLong(), item->data(Qt::UserRole + 1).toLongLong()});
        });
    }
}

QListWidgetItem* ResultList::add(const Document& document, TextSpan span, const QString& detail) {
    const Interval time = document.time_of(span).value_or(Interval{});
    auto* item = new QListWidgetItem(
        clock_of(time.start) + "  " + to_qt(single_line(span.in(document.text()))) + '\n' + detail,
        this);
    item->setData(Qt::UserRole, qlonglong{time.start});
    item->setData(Qt::UserRole + 1, qlonglong{time.end});
    return item;
}

}  // namespace earful::desktop
