#include "models/speech/parakeet/search.h"

#include "support/profile.h"

namespace earful::parakeet {

void Search::walk(ConstMatrixView frames, std::size_t until,
                  std::optional<std::size_t> most_tokens) {
    const StageScope stage(Stage::transducer);
    MatrixScratch scratch;
    while (place_.frame < until) {
        const Outlook outlook = stepper_.look(frames, place_, scratch);
        const bool speaks = outlook.best != stepper_.blank();
        path_.cut_off = speaks && most_tokens && path_.tokens.size() >= *most_tokens;
        if (path_.cut_off) return;
        // A term can only stand for something that was heard, so silence never gets one.
        if (speaks && booster_) {
            booster_->step(stepper_, frames, outlook, place_, path_);
        } else {
            stepper_.take(outlook.best, outlook, place_, path_);
        }
    }
}

}  // namespace earful::parakeet
