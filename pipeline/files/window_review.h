#pragma once

#include <string>
#include <vector>

#include "pipeline/files/hints.h"
#include "pipeline/files/window_text.h"
#include "pipeline/transcript/chinese_script.h"

namespace earful {

/// What every window of a job is decoded with.
struct DecodeSettings {
    Task task = Task::transcribe;
    std::size_t beams = 1;
    Hints hints;
    bool time_words = true;
    /// False if the gate passes everything, so that audio without words is suspect only
    /// where the model stopped short.
    bool checks_coverage = true;
    bool has_clock = true;  ///< False if a clip is always one phrase.
    /// False if the recogniser takes second opinions itself, so that asking again changes nothing.
    bool resamples = true;
    ChineseScript script = ChineseScript::simplified;
};

/// One clip to decode, and what came of it.
struct Attempt {
    PieceRun run;
    bool is_retry = false;
    DecodeRequest request;
    Recognition recognition{};
    float silence = 0;  ///< The model's probability that nobody speaks.
};

/// Decides which parts of a window's first text to believe, and which to decode again by
/// themselves. The result depends on nothing but the window, its languages and the settings.
class WindowReview {
public:
    /// `settings` must outlive this object. `usual_language` is that of the windows before.
    WindowReview(Window window, std::string language, const DecodeSettings& settings,
                 std::string usual_language = "");
    WindowReview(const WindowReview&) = delete;
    WindowReview& operator=(const WindowReview&) = delete;

    const Window& window() const { return window_; }
    const std::string& language() const { return language_; }
    /// The next round, which is at first the whole window. Empty when the review is over.
    std::vector<Attempt> plan();
    /// Takes all of that round, in its order.
    void apply(std::vector<Attempt> attempts);

    /// The runs of pieces whose words are in doubt, or no better than fairly likely.
    std::vector<PieceRun> weak_runs() const;

    // On the source's clock.
    std::vector<Transcript::Segment> segments() const { return text_.segments(); }
    std::vector<Transcript::Gap> gaps() const;

private:
    /// Why a piece is to be decoded again, from the least grave.
    enum class Doubt : std::uint8_t {
        none,
        thin,      ///< A little of its speech has no words.
        unsure,    ///< Its words have low probabilities.
        missing,   ///< Much of its speech has no words.
        unproven,  ///< Its words repeat, or are more than can be said in the time.
        echo,      ///< Its words may be the hints.
    };

    struct Piece {
        Doubt doubt = Doubt::none;
        bool is_silent = false;  ///< In the model's opinion.
        bool is_proven = false;  ///< Its words came from a clip of its own, or match those.
        bool was_alone = false;
        bool was_rewritten = false;  ///< Its words came from a retry.
        std::string omitted_for;     ///< The reason, if it was given no words on purpose.
    };

    enum class Verdict : std::uint8_t { keep_old, take_fresh, drop_both };

    Attempt attempt(PieceRun run, bool with_hints) const;
    Circumstances circumstances(PieceRun run) const;
    void note_omissions(const Attempt& attempt);
    /// Puts the attempt's phrases in order: times, cries, loops and script.
    void prepare(Attempt& attempt);
    void take_first_text(Attempt attempt);
    void take_retry(Attempt attempt);
    /// What a retry's `fresh` words are worth, against those that its pieces have.
    Verdict verdict_on(const Attempt& attempt, std::span<const Word> fresh) const;
    bool is_better(const Attempt& attempt, std::span<const Word> fresh) const;
    bool is_crowded(PieceRun run, std::span<const Word> words) const;
    void find_doubts();
    void doubt_words();
    /// Gives up a first text that is one doubtful phrase, so that its pieces can be heard apart.
    void start_again_in_parts();
    /// Whether its few words are also the nearest of a neighbour that was decoded again.
    bool is_doubled(PieceRun run, std::span<const Word> words) const;
    void raise(PieceRun run, Doubt doubt);
    Doubt gravest(PieceRun run) const;
    std::span<Piece> pieces_of(PieceRun run) {
        return std::span(pieces_).subspan(run.first, run.size());
    }

    Window window_;
    std::string language_;
    std::string usual_language_;
    const DecodeSettings* settings_;
    WindowText text_;
    std::vector<Piece> pieces_;
    bool checks_coverage_;
    int round_ = 0;
};

}  // namespace earful
