#pragma once

#include <atomic>
#include <functional>
#include <list>
#include <map>

#include "pipeline/clips/clip_queue.h"
#include "pipeline/files/window_result.h"
#include "pipeline/files/window_review.h"
#include "pipeline/files/window_stream.h"

namespace earful {

/// Turns one recording's windows into results: picks each one's language, and sees its review
/// through the queue. It is used only within the client's tasks, unless a call says otherwise.
class RecordingDecoder {
public:
    /// A window that is among `stored` is not decoded again. `keep` is told of each that is.
    /// `languages` are those allowed, or empty for any. The references must outlive this object.
    RecordingDecoder(ClipQueue::Client& client, const DecodeSettings& settings,
                     const std::vector<std::string>& languages, std::vector<WindowResult> stored,
                     std::function<void(const WindowResult&)> keep);
    RecordingDecoder(const RecordingDecoder&) = delete;
    RecordingDecoder& operator=(const RecordingDecoder&) = delete;

    /// `encoded` is the window as a clip of the client's model, or null.
    void add(LaneWindow window, std::unique_ptr<ClipStream> encoded);
    /// Where the last stored window ends. For any thread.
    Samples stored_until() const { return stored_until_; }
    /// Says that no more windows will come.
    void finish() { release_held(); }
    /// Says that the recording has been read up to `position`, and its windows added.
    void reach(Samples position);
    /// About how much of the recording has its text. For any thread.
    Samples done() const { return done_; }
    /// In no order.
    std::vector<WindowResult> take_results() { return std::move(results_); }

private:
    /// The part of a window that is in one language.
    struct Part {
        std::unique_ptr<WindowReview> review;
        std::unique_ptr<ClipStream> encoded;  ///< If finding its language has made one.
        std::vector<Attempt> round;
        std::size_t unfinished = 0;
    };
    struct Open {
        WindowResult result;
        std::list<Part> parts;
        bool is_divided = false;
    };
    /// A window that waits for its language.
    struct Held {
        Open* open;
        Window window;
        std::unique_ptr<ClipStream> encoded;
        std::vector<LanguageScore> scores;
    };

    void count(const LanguageVote& vote);
    void hold(Open& open, Window window);
    void release_held();
    LanguageClip listen_to(const Window& window, PieceRun run) const;
    std::vector<LanguageClip> listen_to_pieces(const Window& window) const;
    /// Starts a finished window again, in parts, if it turns out to hold several languages.
    bool redo_if_mixed(Open& open);
    void divide_by_language(Open& open, const Window& window, std::span<const LanguageClip> clips,
                            const std::vector<std::string>& allowed);
    void start(Open& open, Window window, const std::string& language,
               std::unique_ptr<ClipStream> encoded = nullptr);
    void next_round(Open& open, Part& part);
    std::unique_ptr<ClipStream> open_clip(bool is_quick) const;
    std::unique_ptr<ClipStream> open_clip(Part& part, Attempt& attempt) const;
    void close_if_done(Open& open);
    void record(WindowResult result);

    ClipQueue::Client& client_;
    const DecodeSettings& settings_;
    const std::vector<std::string>& languages_;
    std::map<std::pair<std::size_t, Samples>, WindowResult> stored_;  ///< By lane and start.
    Samples stored_until_ = 0;
    std::function<void(const WindowResult&)> keep_;
    LanguageTally tally_{LanguageTally::forever};
    int votes_ = 0;
    std::map<std::size_t, LanguageTally> spoken_;  ///< By lane, in the results so far.
    std::vector<Held> held_;
    std::list<Open> open_;
    std::vector<WindowResult> results_;
    Samples reached_ = 0;
    std::atomic<Samples> done_ = 0;
};

}  // namespace earful
