#pragma once

#include <QAbstractListModel>
#include <QElapsedTimer>
#include <optional>
#include <span>

#include "app/desktop/stored_file.h"
#include "app/desktop/work.h"
#include "pipeline/jobs/input_list.h"
#include "support/clock.h"

namespace earful::desktop {

class FileTranscriber;

class Settings;

struct QueuedFile {
    enum class State : std::uint8_t { waiting, running, stopped, failed, done };

    Input input;  ///< A live recording has no path.
    State state = State::waiting;
    double share = 0;  ///< How much is done, if that is known.
    QString note{};    ///< Why it failed, a warning, or how far it is.
    std::filesystem::path transcript{};

    QString title() const;
    QString status() const;
    bool is_active() const { return state == State::waiting || state == State::running; }
};

/// Files that are transcribed one after another, and stay listed between runs.
class FileQueue : public QAbstractListModel {
    Q_OBJECT
public:
    explicit FileQueue(const Settings& settings);
    ~FileQueue() override;

    int rowCount(const QModelIndex& parent) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    const QueuedFile& at(int row) const { return files_.at(static_cast<std::size_t>(row)); }
    std::span<const QueuedFile> files() const { return files_; }
    const StoredFile& stored() const { return stored_; }

    /// One that is listed already is tried again.
    void add(const std::vector<Input>& inputs);
    void add_recording(const std::filesystem::path& transcript);
    /// Adds the audio of that live recording as a file. Its live transcript stays.
    void transcribe_again(const std::filesystem::path& transcript);
    void cancel(const std::vector<int>& rows);
    void resume(const std::vector<int>& rows);
    /// Leaves their transcripts on the disk.
    void remove(std::vector<int> rows);

    /// While it is held, the cores are left to other work.
    void set_held(bool held);
    bool is_held() const { return is_held_; }
    /// Starts the next file, if it can.
    void advance();

private:
    QueuedFile& file(int row) { return files_.at(static_cast<std::size_t>(row)); }
    std::optional<int> first_row(QueuedFile::State state) const;
    void append(std::vector<QueuedFile> fresh);
    void start(int row);
    void show_progress(Samples done, std::optional<Samples> total);
    void finish(const Work::Outcome& outcome);
    /// Ends the running job, and gives its file that state.
    void interrupt(QueuedFile::State state);
    void load();
    void save();
    void save_and_advance();

    const Settings& settings_;
    StoredFile stored_;
    std::vector<QueuedFile> files_;
    bool is_held_ = false;
    std::shared_ptr<FileTranscriber> transcriber_;  ///< Keeps the model loaded while files wait.
    QStringList transcriber_settings_;
    // Of the running job.
    QString warnings_;
    std::filesystem::path result_;
    QElapsedTimer since_first_progress_;
    Samples first_progress_ = 0;
    Work work_;
};

}  // namespace earful::desktop
