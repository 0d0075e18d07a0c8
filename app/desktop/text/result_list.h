#pragma once

#include <QListWidget>

#include "pipeline/text/document.h"

namespace earful::desktop {

/// Things found in a transcript, each of which leads to its moment.
class ResultList : public QListWidget {
    Q_OBJECT
public:
    explicit ResultList(const QString& name);

    /// Its time and words, with `detail` below.
    QListWidgetItem* add(const Document& document, TextSpan span, const QString& detail);

Q_SIGNALS:
    void chosen(earful::Interval time);
};

}  // namespace earful::desktop
