#pragma once

#include <memory>
#include <string>
#include <vector>

#include "pipeline/engine/engine.h"
#include "pipeline/text/document.h"

namespace earful {

/// Transcribes a recording again, to check a transcript that someone may have edited.
class SecondHearing {
public:
    /// With no `model`, the transcript's own listens if it is here, or else the default. Nothing is
    /// loaded or started before the first `listen`.
    SecondHearing(const Transcript& transcript, const std::string& model, std::size_t threads,
                  Precision precision, Observer& observer, const Cancellation& cancellation);

    /// A document for each channel that is heard apart, and at least one. With `only`, the rest of
    /// the recording is passed over. Throws Error.
    std::vector<Document> listen(const std::string& path, const std::string& track,
                                 Channels channels, const ProgressSink& progress,
                                 std::vector<Interval> only = {});

private:
    /// A recogniser's doubts are about a transcript that nobody asked for, and end as silence
    /// anyway.
    class DownloadsOnly final : public Observer {
    public:
        explicit DownloadsOnly(Observer& observer) : observer_(observer) {}
        void download_progress(std::string_view file, std::uint64_t received,
                               std::uint64_t total) override {
            observer_.download_progress(file, received, total);
        }

    private:
        Observer& observer_;
    };

    TranscriberOptions options_;
    DownloadsOnly downloads_;
    const Cancellation& cancellation_;
    std::size_t threads_;
    Precision precision_;
    std::shared_ptr<Engine> engine_;
    std::shared_ptr<FilePlan> plan_;
};

/// How much later one channel repeats another. Listening passes over such copies. Throws Error.
Samples echo_delay_in(const std::filesystem::path& recording, const std::string& track,
                      const Cancellation& cancellation);

/// How much to silence on either side of a word whose time no model has checked.
inline constexpr Samples wide_margin = milliseconds(350);
/// The same after a second hearing by `model`. It is narrower where that has exact times.
Samples margin_after_hearing(const Transcript& transcript, const std::string& model);

}  // namespace earful
