#include "app/desktop/files/file_queue.h"

#include <QJsonArray>
#include <QTextDocument>
#include <map>

#include "app/desktop/files/file_transcriber.h"
#include "app/desktop/settings.h"
#include "app/desktop/strings.h"
#include "support/text.h"

namespace earful::desktop {
namespace {

using State = QueuedFile::State;

constexpr qint64 shortest_estimate = 8000;  ///< In milliseconds.

TranscriberOptions options_of(const Preferences& preferences) {
    TranscriberOptions options;
    options.model = preferences.sole_model();
    options.language = preferences.usable_language();
    options.translate = preferences.translate && preferences.can_translate();
    options.hints = preferences.usable_hints(Use::files);
    options.style = preferences.usable_style();
    options.speakers = preferences.speaker_options();
    options.longest_cue = milliseconds(7000);  // Any transcript may be exported as subtitles.
    return options;
}

QStringList what_shapes_transcripts(const Preferences& preferences) {
    return {preferences.model,
            preferences.language,
            preferences.translate ? "translate" : "",
            preferences.speakers ? "speakers" : "",
            preferences.hints,
            preferences.style,
            text_of(preferences.folder)};
}

}  // namespace

QString QueuedFile::title() const {
    const std::string extension = std::filesystem::path(input.path).extension();
    const std::string name = input.name;
    if (extension == ".jsonl") return to_qt(single_line(name)) + ", transcribed again";
    return to_qt(single_line(name.ends_with(extension) ? name : name + extension));
}

QString QueuedFile::status() const {
    switch (state) {
        case State::waiting:
            return "Waiting";
        case State::running:
            return note.isEmpty() ? "Starting…" : note;
        case State::stopped:
            return share > 0 ? QString("Stopped at %1%").arg(static_cast<int>(share * 100))
                             : "Stopped";
        case State::failed:
            return "Failed: " + note;
        case State::done:
            break;
    }
    if (input.path.empty()) return "Recorded live";
    return note.isEmpty() ? "Done" : "Done. " + note;
}

FileQueue::FileQueue(const Settings& settings)
    : settings_(settings), stored_(data_folder() / "queue.json") {
    load();
}

FileQueue::~FileQueue() {
    work_.drop();
    interrupt(State::stopped);
    if (!files_.empty()) save();
}

int FileQueue::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(files_.size());
}

QVariant FileQueue::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) return {};
    const QueuedFile& shown = at(index.row());
    if (role == Qt::DisplayRole) return shown.title();
    if (role == Qt::ToolTipRole)
        return Qt::convertFromPlainText(text_of(
            shown.input.path.empty() ? shown.transcript : std::filesystem::path(shown.input.path)));
    if (role == Qt::AccessibleTextRole) return QString(shown.title() + ", " + shown.status());
    return {};
}

void FileQueue::add(const std::vector<Input>& inputs) {
    std::map<std::string, int> rows;
    for (int row = 0; const QueuedFile& listed : files_) rows[listed.input.path] = row++;
    std::vector<QueuedFile> fresh;
    std::vector<int> again;
    for (const Input& input : inputs) {
        const auto listed = rows.find(input.path);
        if (listed == rows.end()) fresh.push_back({input});
        if (listed != rows.end()) again.push_back(listed->second);
    }
    append(std::move(fresh));
    resume(again);
}

void FileQueue::add_recording(const std::filesystem::path& transcript) {
    if (std::ranges::count(files_, transcript, &QueuedFile::transcript) > 0) return;
    append({{{"", transcript.stem()}, State::done, 1, {}, transcript}});
    save_and_advance();
}

void FileQueue::transcribe_again(const std::filesystem::path& transcript) {
    add({{std::filesystem::path(transcript).replace_extension(".jsonl"), transcript.stem()}});
}

void FileQueue::append(std::vector<QueuedFile> fresh) {
    if (fresh.empty()) return;
    beginInsertRows({}, rowCount({}), rowCount({}) + static_cast<int>(fresh.size()) - 1);
    std::ranges::move(fresh, std::back_inserter(files_));
    endInsertRows();
}

void FileQueue::cancel(const std::vector<int>& rows) {
    for (const int row : rows) {
        if (at(row).state == State::running) interrupt(State::stopped);
        if (at(row).state == State::waiting) file(row).state = State::stopped;
    }
    save_and_advance();
}

void FileQueue::resume(const std::vector<int>& rows) {
    for (const int row : rows) {
        if (!at(row).is_active() && !at(row).input.path.empty()) file(row).state = State::waiting;
    }
    save_and_advance();
}

void FileQueue::remove(std::vector<int> rows) {
    std::ranges::sort(rows, std::greater());
    beginResetModel();
    for (const int row : rows) {
        if (at(row).state == State::running) interrupt(State::stopped);
        files_.erase(files_.begin() + row);
    }
    endResetModel();
    save_and_advance();
}

void FileQueue::set_held(bool held) {
    is_held_ = held;
    if (held) interrupt(State::waiting);
    save_and_advance();
}

std::optional<int> FileQueue::first_row(State state) const {
    const auto found = std::ranges::find(files_, state, &QueuedFile::state);
    if (found == files_.end()) return std::nullopt;
    return static_cast<int>(found - files_.begin());
}

void FileQueue::advance() {
    if (!work_.is_running()) {  // One that was interrupted still holds its record.
        const auto next =
            is_held_ || !settings_->has_model() ? std::nullopt : first_row(State::waiting);
        if (!next || transcriber_settings_ != what_shapes_transcripts(*settings_))
            Work::dispose_of(std::move(transcriber_));
        if (next) start(*next);
    }
    if (!files_.empty()) Q_EMIT dataChanged(index(0), index(rowCount({}) - 1));
}

void FileQueue::start(int row) {
    if (!transcriber_)
        transcriber_ = std::make_shared<FileTranscriber>(options_of(*settings_), settings_->folder);
    transcriber_settings_ = what_shapes_transcripts(*settings_);
    file(row) = {at(row).input,
                 State::running,
                 at(row).share < 1 ? at(row).share : 0,
                 {},
                 at(row).transcript};
    warnings_.clear();
    since_first_progress_.invalidate();
    work_.start(
        [this, transcriber = transcriber_, input = at(row).input](Work::Link& link) {
            Pace pace;
            const auto progress = [&](Samples done, std::optional<Samples> total) {
                if (pace.is_due()) link.post([=, this] { show_progress(done, total); });
            };
            const auto warning = [&](std::string_view message) {
                link.post([this, text = sentence_of(message)] { warnings_ += text + ' '; });
            };
            link.post([this, path = transcriber->transcribe(input, {progress, warning})] {
                result_ = path;
            });
        },
        [this](const Work::Outcome& outcome) { finish(outcome); });
}

void FileQueue::show_progress(Samples done, std::optional<Samples> total) {
    const auto row = first_row(State::running);
    if (!row) return;
    QueuedFile& running = file(*row);
    running.note = clock_of(done);
    if (total > 0) {
        running.share = std::min(0.99, static_cast<double>(done) / static_cast<double>(*total));
        running.note += " of " + clock_of(*total);
    }
    if (!since_first_progress_.isValid() || first_progress_ == 0) {
        since_first_progress_.start();
        first_progress_ = done;
    } else if (total > done && done > first_progress_ &&
               since_first_progress_.elapsed() > shortest_estimate) {
        const qint64 seconds =
            since_first_progress_.elapsed() * (*total - done) / (done - first_progress_) / 1000;
        running.note += seconds < 60
                            ? "  ·  under a minute left"
                            : "  ·  about " + count_of((seconds + 30) / 60, "minute") + " left";
    }
    Q_EMIT dataChanged(index(*row), index(*row));
}

void FileQueue::finish(const Work::Outcome& outcome) {
    if (const auto row = first_row(State::running)) {
        QueuedFile& ended = file(*row);
        const bool has_failed = !outcome.error.isEmpty();
        ended = {ended.input, has_failed ? State::failed : State::done, has_failed ? 0.0 : 1.0,
                 has_failed ? outcome.error : warnings_.trimmed(),
                 has_failed ? ended.transcript : result_};
        ended.note.replace(text_of(ended.input.path),
                           text_of(std::filesystem::path(ended.input.path).filename()));
    }
    save_and_advance();
}

void FileQueue::interrupt(State state) {
    const auto row = first_row(State::running);
    if (!row) return;
    file(*row).state = state;
    transcriber_->cancel();
    Work::dispose_of(std::move(transcriber_));
}

void FileQueue::load() {
    for (const auto& entry : stored_.read().value("files").toArray()) {
        const QJsonObject object = entry.toObject();
        State state = object["state"] == "done" ? State::done : State::stopped;
        if (object["state"] == "failed") state = State::failed;
        files_.push_back({{stored_path(object["path"]), stored_path(object["name"])},
                          state,
                          std::clamp(object["share"].toDouble(), 0.0, 1.0),
                          object["note"].toString(),
                          stored_path(object["transcript"])});
    }
}

void FileQueue::save() {
    QJsonArray list;
    for (const QueuedFile& listed : files_) {
        const char* state = listed.state == State::done ? "done" : "unfinished";
        list.append(QJsonObject{{"path", to_stored(listed.input.path)},
                                {"name", to_stored(listed.input.name)},
                                {"state", listed.state == State::failed ? "failed" : state},
                                {"share", listed.share},
                                {"note", listed.note},
                                {"transcript", to_stored(listed.transcript)}});
    }
    stored_.write({{"files", list}});
}

void FileQueue::save_and_advance() {
    save();
    advance();
}

}  // namespace earful::desktop
