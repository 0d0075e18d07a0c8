#pragma once

#include <QListWidget>
#include <filesystem>

#include "app/desktop/review/transcript_file.h"
#include "app/desktop/work.h"
#include "pipeline/text/document.h"

class QLabel;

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

/// The transcript under review, as it is now.
struct Subject {
    std::shared_ptr<const Document> document;
    std::vector<std::filesystem::path> tracks;
    /// To call on the window's thread, once a redacted copy of it is in that folder.
    std::function<void(const std::filesystem::path&)> note_redaction;
    TranscriptFile file;
};

/// What the side panel's tabs share: a job at a time, a line about it, and its results.
class TextTab : public QWidget {
public:
    TextTab(const QString& results_name, const std::string& model,
            std::function<Subject()> subject);

    ResultList& results() { return *results_; }
    /// The text has changed, so results no longer fit it.
    virtual void forget();

protected:
    /// It returns what the window then does with its result.
    using Job = std::function<std::function<void()>(Observer&, const Cancellation&)>;

    Subject subject() const { return subject_(); }
    QLabel* status() { return status_; }
    void run(const QString& activity, Job job);
    /// After any warnings of the latest job.
    void tell(const QString& message);

private:
    std::function<Subject()> subject_;
    QLabel* status_;
    ResultList* results_;
    QString warnings_;
    Work work_;
};

}  // namespace earful::desktop
