#include "app/desktop/text/names_tab.h"

#include <QCheckBox>
#include <QLineEdit>

#include "app/desktop/strings.h"
#include "app/desktop/widgets/controls.h"
#include "app/desktop/widgets/dialogs.h"
#include "models/hub/catalogue.h"
#include "models/text/families.h"
#include "pipeline/text/earlier_removals.h"
#include "pipeline/text/redacted_copy.h"

namespace earful::desktop {

NamesTab::NamesTab(std::function<Subject()> subject)
    : TextTab("Names found", default_for(Duty::entities), std::move(subject)),
      labels_{{new QCheckBox("People"), "person"},
              {new QCheckBox("Places"), "place"},
              {new QCheckBox("Organisations"), "organisation"}},
      terms_(new QLineEdit),
      beeps_(new QCheckBox("Beep")),
      redact_(make_button(
          "Redact…",
          [this] {
              choose_folder(this, "Write the redacted copy in", {},
                            [this](const auto& folder) { redact(folder); });
          },
          "primary")) {
    terms_->setAccessibleName("Other words");
    terms_->setPlaceholderText("Other words, between commas");
    connect(terms_, &QLineEdit::returnPressed, this, &NamesTab::find_names);
    // The list must be what the controls ask for, or a word just typed would be left in.
    const auto outdate_list = [this] {
        if (redact_->isEnabled()) tell("Press Find to bring the list up to date.");
        redact_->setEnabled(false);
    };
    connect(terms_, &QLineEdit::textEdited, this, outdate_list);
    QHBoxLayout* kinds = make_row({});
    for (const auto& [box, label] : labels_) {
        box->setChecked(true);
        connect(box, &QCheckBox::toggled, this, outdate_list);
        kinds->addWidget(box);
    }
    redact_->setEnabled(false);
    QPushButton* find_button = make_button("Find", [this] { find_names(); });
    QHBoxLayout* search = make_row({terms_, find_button});
    QHBoxLayout* actions = make_row({beeps_, nullptr, redact_});
    lay_out_column(this, {0, 10, 0, 0},
                   {{kinds}, {search}, {status()}, {&results(), 1}, {actions}});
    set_first_focus(this, find_button);
}

void NamesTab::forget() {
    TextTab::forget();
    redact_->setEnabled(false);
}

void NamesTab::find_names() {
    RedactionRequest request{{}, terms_in(terms_->text().toStdString())};
    for (const auto& [box, label] : labels_) {
        if (box->isChecked()) request.entities.labels.push_back(label);
    }
    results().clear();
    redact_->setEnabled(false);
    run("Reading…", [this, document = subject().document, request](
                        Observer& observer, const Cancellation& cancellation) {
        Compute compute(Precision::int8);
        RedactionRequest found = request;
        const auto marks = find_marks({document.get(), 1}, found, default_for(Duty::entities),
                                      compute, observer, cancellation)
                               .front();
        return [this, document, found, marks] {
            marks_ = marks;
            listed_ = found;
            for (const Mark& mark : marks)
                results()
                    .add(
                        *document, mark.span,
                        mark.cause == Mark::Cause::term ? "your word" : to_qt(mark.label).toLower())
                    ->setCheckState(Qt::Checked);
            tell(QString::number(marks.size()) +
                 " found. It can miss things, so read the text too.");
            redact_->setEnabled(!marks.empty());
        };
    });
}

void NamesTab::redact(const std::filesystem::path& folder) {
    std::vector<Mark> ticked;
    for (int row = 0; row < results().count(); ++row) {
        if (results().item(row)->checkState() == Qt::Checked)
            ticked.push_back(marks_.at(static_cast<std::size_t>(row)));
    }
    run("Listening and writing…", [this, now = subject(), ticked, request = listed_, folder,
                                   beeps = beeps_->isChecked()](Observer& observer,
                                                                const Cancellation& cancellation) {
        RedactionOutput output{
            .folder = folder, .formats = {"json", "txt"}, .audio = {.beeps = beeps}};
        if (now.tracks.size() == 1) output.audio.recording = now.tracks.front();
        if (output.audio.recording.empty())
            observer.warning(now.tracks.empty()
                                 ? "the recording was not found, so only the text is redacted"
                                 : "a recording of two sources has only its text redacted");
        now.file.warn_of_other_corrections(*now.document->transcript(), observer);
        check_redaction_output(*now.document, output);
        std::array marks{ticked};
        Pseudonyms pseudonyms(folder, observer, cancellation);
        RedactionRequest whole = request;
        if (carry_over_removals(folder, {now.document.get(), 1}, marks, whole, observer))
            observer.warning(removals_carried_over);
        const auto speakers = pseudonyms.assign({now.document.get(), 1}, marks, whole.people);
        const RedactedCopy copy = write_redaction(*now.document, marks[0], speakers[0], whole,
                                                  output, observer, cancellation);
        if (copy.has_picture)
            observer.warning(
                "the video's picture is unchanged, with any faces, lips and names on screen");
        const auto further = std::ssize(copy.further);
        return [this, folder, further, note = now.note_redaction] {
            note(folder);
            tell("The redacted copy is in " + short_text_of(folder) +
                 (further > 0
                      ? ", with " + count_of(further, "more place") + " silenced after listening"
                      : QString()) +
                 ". Read it and listen before you share it.");
        };
    });
}

}  // namespace earful::desktop
