#include "app/desktop/text/ask_tab.h"

#include <QLineEdit>

#include "app/desktop/strings.h"
#include "app/desktop/widgets/controls.h"
#include "models/hub/catalogue.h"
#include "pipeline/text/questions.h"
#include "pipeline/transcript/formats/speaker_label.h"
#include "support/text.h"

namespace earful::desktop {

AskTab::AskTab(std::function<Subject()> subject)
    : TextTab("Answers", default_for(Duty::reader), std::move(subject)) {
    auto* field = new QLineEdit;
    field->setAccessibleName("Question");
    field->setPlaceholderText("Type a question, and press Enter");
    connect(field, &QLineEdit::returnPressed, this, [this, field] { ask(field->text()); });
    lay_out_column(this, {0, 10, 0, 0}, {{field}, {status()}, {&results(), 1}});
    set_first_focus(this, field);
}

void AskTab::ask(const QString& question) {
    results().clear();
    run("Reading…", [this, document = subject().document, text = question.toStdString()](
                        Observer& observer, const Cancellation& cancellation) {
        warn_unless_english(*document, observer);
        Compute compute(Precision::int8);
        const auto reader = load_reader(default_for(Duty::reader), compute, observer, cancellation);
        return [this, document,
                answers = answer_question(*reader, {document.get(), 1}, {text}, cancellation)] {
            for (const FoundAnswer& answer : answers)
                results().add(*document, answer.span,
                              to_qt(speaker_label(document->speaker_at(answer.span))) + "“" +
                                  to_qt(single_line(trim(answer.passage.in(document->text())))) +
                                  "”");
            tell(answers.empty() ? "No good answer. Try the words that the speaker would use."
                                 : "Best first. Click one to hear whether it is right.");
        };
    });
}

}  // namespace earful::desktop
