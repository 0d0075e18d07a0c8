#pragma once

#include <span>
#include <string>
#include <vector>

#include "models/speech_model.h"
#include "pipeline/files/window.h"
#include "pipeline/transcript/transcript.h"

namespace earful {

/// The words found in one window so far, each at home in one of its pieces. Times are on the
/// window's own clock until `segments`.
class WindowText {
public:
    /// Speech that no word accounts for.
    struct Hole {
        Interval time;
        Samples speech = 0;
    };

    /// Alignment puts at most this many words on the wrong side of a pause.
    static constexpr std::size_t most_strays = 3;

    /// `window` must outlive this object. Unless words are `timed`, a phrase is never divided.
    WindowText(const Window& window, bool timed);

    /// Puts what was recognised in a run of pieces, on that run's clock, in place of its words.
    void replace(PieceRun run, std::vector<Phrase> phrases, const std::string& language);
    std::vector<Word> words_in(PieceRun run) const;
    /// Whether any word is at home in the piece, or any phrase without word times reaches it.
    bool has_words(std::size_t piece) const;
    /// The least run around `run` that divides no phrase which must stay whole.
    PieceRun widened(PieceRun run) const;
    std::vector<Hole> holes() const;

    /// On the source's clock.
    std::vector<Transcript::Segment> segments() const;

private:
    struct Entry {
        Word word;
        PieceRun home;
        Authorship author;
        bool starts_phrase = false;
    };
    using Entries = std::vector<Entry>;

    PieceRun home_of(Interval time, PieceRun within) const;
    static void drop_doubles(Entries& before, const Entries& fresh, Entries& after);
    Interval source_time(const Entry& entry) const;

    const Window* window_;
    bool timed_;
    Entries entries_;
};

}  // namespace earful
