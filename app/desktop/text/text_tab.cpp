#include "app/desktop/text/text_tab.h"

#include "app/desktop/strings.h"
#include "app/desktop/widgets/controls.h"
#include "models/store/store.h"
#include "support/error.h"
#include "support/text.h"

namespace earful::desktop {
namespace {

class Relay final : public Observer {
public:
    Relay(Work::Link& link, QLabel* status, QString* warnings)
        : link_(link), status_(status), warnings_(warnings) {}

    void warning(std::string_view message) override {
        link_.post(
            [warnings = warnings_, text = sentence_of(message)] { *warnings += text + ' '; });
    }
    void download_progress(std::string_view /*file*/, std::uint64_t received,
                           std::uint64_t total) override {
        if (total < smallest_announced_download || (received < total && !pace_.is_due())) return;
        link_.post([=, status = status_] {
            status->setText(received < total
                                ? QString("Downloading the model: %1%").arg(100 * received / total)
                                : "Reading…");
        });
    }

private:
    Work::Link& link_;
    QLabel* status_;
    QString* warnings_;
    Pace pace_;
};

QString download_notice(const std::string& model) try {
    const CatalogueEntry& entry = *find_in_catalogue(model);
    return is_on_this_machine(entry)
               ? ""
               : QString(" The first use downloads a model of %1 MB.").arg(entry.megabytes);
} catch (const Error&) {
    return {};  // Using it will name the cause.
}

}  // namespace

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

TextTab::TextTab(const QString& results_name, const std::string& model,
                 std::function<Subject()> subject)
    : subject_(std::move(subject)),
      status_(make_paragraph("For English." + download_notice(model))),
      results_(new ResultList(results_name)) {}

void TextTab::forget() {
    if (!work_.is_running() && results_->count() == 0) return;
    warnings_.clear();
    tell(work_.is_running() ? "Stopped, because the text has changed." : "The text has changed.");
    work_.drop();
    results_->clear();
}

void TextTab::run(const QString& activity, Job job) {
    warnings_.clear();
    tell(activity);
    work_.start(
        [job = std::move(job), status = status_, warnings = &warnings_](Work::Link& link) {
            Relay relay(link, status, warnings);
            link.post(job(relay, link.cancellation()));
        },
        [this](const Work::Outcome& outcome) {
            if (outcome.error.isEmpty()) return;
            status_->setText(outcome.error);
            set_tone(status_, "danger");
        });
}

void TextTab::tell(const QString& message) {
    status_->setText(warnings_ + message);
    set_tone(status_, warnings_.isEmpty() ? "muted" : "danger");
}

}  // namespace earful::desktop
