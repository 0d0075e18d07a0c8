#include "app/desktop/review/transcript_editor.h"

#include <QApplication>
#include <QPainter>
#include <QTextBlock>

#include "app/desktop/strings.h"
#include "app/desktop/widgets/controls.h"
#include "pipeline/transcript/spread_words.h"
#include "support/colours.h"
#include "support/text.h"

namespace earful::desktop {
namespace {

constexpr int paragraph_spacing = 9;
constexpr int margin_padding = 12;
constexpr int stripe_width = 4;
constexpr int widest_name = 140;
constexpr int typing_pause = 3000;  ///< In milliseconds.
/// Word times are a little late or early, and a clipped first sound is hard to make out.
constexpr Samples lead_in = milliseconds(80);

/// Words below it are marked. Some models are surer than others even when they are wrong, so it
/// rises as far as the least likely twentieth of the words.
float least_certain_in(const Transcript& transcript) {
    constexpr float lowest = 0.6F;
    constexpr float highest = 0.8F;
    std::vector<float> all;
    for (const Transcript::Segment& segment : transcript.segments) {
        for (const Word& word : segment.words) all.push_back(word.probability);
    }
    if (all.empty()) return lowest;
    std::ranges::sort(all);
    return std::clamp(all[all.size() / 20], lowest, highest);
}

class SpacedLayout final : public QPlainTextDocumentLayout {
public:
    using QPlainTextDocumentLayout::QPlainTextDocumentLayout;

    QRectF blockBoundingRect(const QTextBlock& block) const override {
        return QPlainTextDocumentLayout::blockBoundingRect(block).adjusted(0, 0, 0,
                                                                           paragraph_spacing);
    }
};

/// Where the characters from `from` to `to` of a paragraph lie: an area for each line.
std::vector<QRectF> areas_of(const QTextLayout& layout, int from, int to) {
    std::vector<QRectF> areas;
    for (int index = 0; index < layout.lineCount(); ++index) {
        const QTextLine line = layout.lineAt(index);
        const int first = std::max(from, line.textStart());
        const int last = std::min(to, line.textStart() + line.textLength());
        if (first >= last) continue;
        areas.push_back(QRectF(QPointF(line.cursorToX(first), line.y()),
                               QPointF(line.cursorToX(last), line.y() + line.height()))
                            .normalized());
    }
    return areas;
}

}  // namespace

TranscriptEditor::TranscriptEditor() : margin_(new QWidget(this)) {
    auto* text = new QTextDocument(this);
    text->setDocumentLayout(new SpacedLayout(text));
    text->setDocumentMargin(10);
    setDocument(text);
    make_card(this);
    setAccessibleName("Transcript");
    setTabChangesFocus(true);
    setAcceptDrops(false);
    viewport()->setAcceptDrops(false);
    setFont(scaled(font(), 1.2));
    text->setDefaultFont(font());
    margin_->installEventFilter(this);
    connect(this, &QPlainTextEdit::updateRequest, margin_, [this] { margin_->update(); });
    connect(this, &QPlainTextEdit::textChanged, this, &TranscriptEditor::retime);
}

void TranscriptEditor::load(Transcript transcript) {
    correction_ = Correction(std::move(transcript));
    speaker_edits_.clear();
    saved_edits_.clear();
    certain_ = least_certain_in(original());
    const QString text = to_qt(join(correction_.original_lines(), "\n"));
    QTextOption option = document()->defaultTextOption();
    option.setAlignment(Qt::AlignAbsolute |
                        (text.isRightToLeft() ? Qt::AlignRight : Qt::AlignLeft));
    document()->setDefaultTextOption(option);
    setPlainText(text);
    for (QTextBlock block = document()->begin(); block.isValid(); block = block.next())
        block.setUserState(block.blockNumber());
    fit_margin();
}

void TranscriptEditor::restore(const QString& text) {
    QTextCursor all(document());
    all.select(QTextCursor::Document);
    all.insertText(text);
    moveCursor(QTextCursor::Start);
}

std::vector<std::string> TranscriptEditor::lines() const {
    std::vector<std::string> all;
    for (QTextBlock block = document()->begin(); block.isValid(); block = block.next())
        all.push_back(block.text().replace(QChar::LineSeparator, ' ').toStdString());
    return all;
}

std::vector<int> TranscriptEditor::origins() const {
    std::vector<int> all;
    for (QTextBlock block = document()->begin(); block.isValid(); block = block.next())
        all.push_back(block.userState());
    return all;
}

Transcript TranscriptEditor::corrected() const {
    Transcript transcript = correction_.transcript_for(lines(), origins());
    apply_edits(speaker_edits_, transcript.segments);
    apply_edits(speaker_edits_, transcript.gaps);
    return transcript;
}

void TranscriptEditor::retime() {
    segments_ = correction_.segments_for(lines(), origins());
    apply_edits(speaker_edits_, segments_);
    const std::vector<std::string> before = std::exchange(speakers_, {});
    for (const Transcript::Segment& segment : segments_) {
        if (!segment.text.empty() && !segment.speaker.empty() &&
            std::ranges::count(speakers_, segment.speaker) == 0)
            speakers_.push_back(segment.speaker);
    }
    if (speakers_ != before) fit_margin();
    margin_->update();
    current_.reset();
    find_matches();
    Q_EMIT retimed();
}

std::vector<TranscriptEditor::Span> TranscriptEditor::spans_of(const QTextBlock& block) const {
    const auto number = static_cast<std::size_t>(block.blockNumber());
    if (number >= segments_.size() || segments_[number].text.empty()) return {};
    const Transcript::Segment& segment = segments_[number];
    const int start = block.position();
    if (!original().timed_words) return {{start, start + block.length() - 1, segment.time}};

    std::vector<Span> spans;
    const QString text = block.text();
    qsizetype done = 0;
    for (const Word& word : spread_words(segment.text, segment.time, segment.words)) {
        const QString shown = to_qt(trim(word.text));
        const qsizetype place = text.indexOf(shown, done);
        if (place < 0) continue;
        done = place + shown.size();
        spans.push_back({start + static_cast<int>(place), start + static_cast<int>(done), word.time,
                         is_uncertain(word)});
    }
    return spans;
}

QTextCursor TranscriptEditor::cursor_over(int from, int to) const {
    QTextCursor cursor(document());
    cursor.setPosition(from);
    cursor.setPosition(to, QTextCursor::KeepAnchor);
    return cursor;
}

void TranscriptEditor::show_moment(Samples position) {
    position += lead_in;
    // People may talk at once. The paragraph that was playing keeps its turn until it ends.
    const auto holds = [&](const Transcript::Segment& one) {
        return one.time.start <= position && position < one.time.end;
    };
    QTextBlock block = current_ ? document()->findBlock(current_->from) : textCursor().block();
    if (!holds(segments_.at(static_cast<std::size_t>(block.blockNumber())))) {
        const auto found = std::ranges::find_if(segments_, holds);
        if (found == segments_.end()) return;
        block = document()->findBlockByNumber(static_cast<int>(found - segments_.begin()));
    }
    std::optional<Span> spoken;
    for (const Span& span : spans_of(block)) {
        if (!spoken || span.time.start <= position) spoken = span;
    }
    if (!spoken || (current_ && current_->from == spoken->from)) return;
    current_ = spoken;
    viewport()->update();
    const QTextCursor place = cursor_over(spoken->from, spoken->from);
    if (typing_.hasExpired() && !viewport()->rect().contains(cursorRect(place))) {
        setTextCursor(place);
        centerCursor();
    }
}

void TranscriptEditor::play_at_cursor() {
    const QTextCursor cursor = textCursor();
    const auto spans = spans_of(cursor.block());
    if (spans.empty()) return;
    const auto under = std::ranges::find_if(
        spans, [&](const Span& span) { return cursor.selectionStart() <= span.to; });
    current_ = under != spans.end() ? *under : spans.back();
    viewport()->update();
    Q_EMIT play_wanted(
        {std::max<Samples>(0, current_->time.start - lead_in), spans.back().time.end + lead_in});
}

bool TranscriptEditor::find_uncertain() {
    const int after = textCursor().selectionEnd();
    QTextBlock block = textCursor().block();
    for (int step = 0; step <= blockCount(); ++step) {
        for (const Span& span : spans_of(block)) {
            if (!span.is_uncertain || (step == 0 && span.from < after)) continue;
            setTextCursor(cursor_over(span.from, span.to));
            play_at_cursor();
            return true;
        }
        block = block.next().isValid() ? block.next() : document()->begin();
    }
    return false;
}

void TranscriptEditor::set_search(const QString& text) {
    search_ = text;
    find_matches();
    const int start = textCursor().selectionStart();
    setTextCursor(cursor_over(start, start));
    find_match(false);
    viewport()->update();
}

void TranscriptEditor::find_matches() {
    matches_.clear();
    if (search_.isEmpty()) return;
    const QString text = toPlainText().replace('\n', ' ');  // A phrase may span two segments.
    for (qsizetype place = 0; (place = text.indexOf(search_, place, Qt::CaseInsensitive)) >= 0;
         place += search_.size())
        matches_.push_back(static_cast<int>(place));
}

void TranscriptEditor::find_match(bool backwards) {
    if (matches_.empty()) return;
    const QTextCursor cursor = textCursor();
    const auto next = std::ranges::lower_bound(
        matches_, backwards ? cursor.selectionStart() : cursor.selectionEnd());
    const auto index = (next - matches_.begin() + std::ssize(matches_) - (backwards ? 1 : 0)) %
                       std::ssize(matches_);
    const int start = matches_[static_cast<std::size_t>(index)];
    setTextCursor(cursor_over(start, start + static_cast<int>(search_.size())));
}

std::pair<int, int> TranscriptEditor::match_count() const {
    const auto found = std::ranges::find(matches_, textCursor().selectionStart());
    return {found == matches_.end() ? 0 : static_cast<int>(found - matches_.begin()) + 1,
            static_cast<int>(matches_.size())};
}

std::vector<QTextBlock> TranscriptEditor::blocks_in_view() const {
    std::vector<QTextBlock> blocks;
    for (QTextBlock block = firstVisibleBlock(); block.isValid(); block = block.next()) {
        if (blockBoundingGeometry(block).translated(contentOffset()).top() > viewport()->height())
            break;
        blocks.push_back(block);
    }
    return blocks;
}

void TranscriptEditor::paintEvent(QPaintEvent* event) {
    {
        QPainter painter(viewport());
        painter.setRenderHint(QPainter::Antialiasing);
        for (const QTextBlock& block : blocks_in_view()) paint_marks(painter, block);
    }
    QPlainTextEdit::paintEvent(event);
}

void TranscriptEditor::paint_marks(QPainter& painter, const QTextBlock& block) const {
    const QPointF origin = blockBoundingGeometry(block).translated(contentOffset()).topLeft();
    const auto areas = [&](int from, int to) {
        auto found = areas_of(*block.layout(), from - block.position(), to - block.position());
        for (QRectF& area : found) area.translate(origin);
        return found;
    };
    const auto tint = [&](int from, int to, const QColor& colour) {
        painter.setPen(Qt::NoPen);
        painter.setBrush(colour);
        for (const QRectF& area : areas(from, to))
            painter.drawRoundedRect(area.adjusted(-2, 0, 2, 0), 3, 3);
    };
    const auto length = static_cast<int>(search_.size());
    for (auto match = std::ranges::upper_bound(matches_, block.position() - length);
         match != matches_.end() && *match < block.position() + block.length(); ++match)
        tint(*match, *match + length, QColor(255, 200, 0, 90));
    if (current_) tint(current_->from, current_->to, faded(colours().accent, 0.3F));
    painter.setPen(QPen(colours().warning, 2, Qt::DotLine, Qt::FlatCap));
    for (const Span& span : spans_of(block)) {
        if (!span.is_uncertain) continue;
        for (const QRectF& area : areas(span.from, span.to))
            painter.drawLine(QLineF(area.left(), std::round(area.bottom()) - 1, area.right(),
                                    std::round(area.bottom()) - 1));
    }
}

void TranscriptEditor::paint_margin() {
    QPainter painter(margin_);
    painter.setFont(QApplication::font());
    painter.setPen(colours().muted);
    for (const QTextBlock& block : blocks_in_view()) {
        const auto number = static_cast<std::size_t>(block.blockNumber());
        if (number >= segments_.size() || segments_[number].text.empty()) continue;
        const Transcript::Segment& segment = segments_[number];
        const double baseline =
            blockBoundingGeometry(block).translated(contentOffset()).top() + fontMetrics().ascent();
        painter.drawText(QPointF(margin_padding, baseline), clock_of(segment.time.start));
        if (segment.speaker.empty()) continue;
        const auto index = std::ranges::find(speakers_, segment.speaker) - speakers_.begin();
        const QRectF area = blockBoundingGeometry(block).translated(contentOffset());
        const int right = margin_->width() - stripe_width;
        painter.fillRect(QRectF(right, area.top(), stripe_width, area.height() - 3),
                         QColor(distinct_colour(static_cast<std::size_t>(index))));
        if (block != firstVisibleBlock() && segments_[number - 1].speaker == segment.speaker)
            continue;
        const QFontMetrics metrics = painter.fontMetrics();
        const QString name =
            metrics.elidedText(to_qt(single_line(segment.speaker)), Qt::ElideRight, widest_name);
        painter.drawText(QPointF(right - 6 - metrics.horizontalAdvance(name), baseline), name);
    }
}

void TranscriptEditor::fit_margin() {
    const QFontMetrics metrics(QApplication::font());
    int names = 0;
    for (const std::string& speaker : speakers_)
        names =
            std::max(names, 2 * margin_padding +
                                std::min(widest_name, metrics.horizontalAdvance(to_qt(speaker))));
    const int width =
        margin_padding + metrics.horizontalAdvance(clock_of(original().duration)) + 4 + names;
    setViewportMargins(width, 0, 0, 0);
    margin_->setGeometry(viewport()->x() - width, viewport()->y(), width, viewport()->height());
}

bool TranscriptEditor::eventFilter(QObject* watched, QEvent* event) {
    if (watched == margin_ && event->type() == QEvent::Paint) paint_margin();
    if (const auto* mouse = dynamic_cast<QMouseEvent*>(event);
        watched == margin_ && mouse != nullptr && mouse->type() == QEvent::MouseButtonPress) {
        click_margin(*mouse);
        return true;
    }
    return QPlainTextEdit::eventFilter(watched, event);
}

void TranscriptEditor::resizeEvent(QResizeEvent* event) {
    QPlainTextEdit::resizeEvent(event);
    margin_->setGeometry(viewport()->x() - margin_->width(), viewport()->y(), margin_->width(),
                         viewport()->height());
}

void TranscriptEditor::mouseReleaseEvent(QMouseEvent* event) {
    QPlainTextEdit::mouseReleaseEvent(event);
    last_click_ = event->position();
    if (event->button() == Qt::LeftButton && !textCursor().hasSelection()) play_at_cursor();
}

void TranscriptEditor::mouseDoubleClickEvent(QMouseEvent* event) {
    // If the first click could not play, its banner has moved the text under the pointer.
    QMouseEvent at_first_click(event->type(), last_click_, event->globalPosition(), event->button(),
                               event->buttons(), event->modifiers());
    QPlainTextEdit::mouseDoubleClickEvent(&at_first_click);
}

void TranscriptEditor::keyPressEvent(QKeyEvent* event) {
    typing_.setRemainingTime(typing_pause);
    QPlainTextEdit::keyPressEvent(event);
}

}  // namespace earful::desktop
