#include "pipeline/segments/clip_folder.h"

#include "audio/audio_reader.h"
#include "pipeline/segments/cutting.h"

namespace earful {
namespace fs = std::filesystem;
namespace {

/// The 16 kHz clock may run a little ahead of the source's frames.
constexpr Samples slack = milliseconds(100);

fs::path free_name(const fs::path& wanted) {
    fs::path path = wanted;
    for (int number = 2; is_name_taken(path); ++number)
        path = fmt::format("{}-{}", wanted.string(), number);
    return path;
}

void cut(const Segmentation& segmentation, const fs::path& folder, const ProgressSink& progress,
         const Cancellation& cancellation) {
    const Audience audience = Audience::of(segmentation.source);
    AudioReader audio(segmentation.source, Observer::nobody(), cancellation, {.exact = true});
    SourceSpool spool(audio.source_format(), folder);
    ClipCutter cutter(
        spool, Container::wav,
        [&](std::size_t number) {
            return std::make_unique<DraftFile>(
                folder / clip_name(segmentation.name, number, Container::wav), audience);
        },
        [](DraftFile& draft) { draft.commit(); });
    cut_known_clips(audio, spool, segmentation.segments, cutter, progress);
    write_file_atomically(folder / "manifest.csv",
                          cutter.manifest(segmentation.name, segmentation.source), audience);
}

}  // namespace

void cut_known_clips(AudioReader& audio, SourceSpool& spool,
                     std::span<const LabelledSegment> waiting, ClipCutter& cutter,
                     const ProgressSink& progress) {
    audio.copy_to(spool);
    while (!waiting.empty()) {
        const bool has_ended = audio.read().empty();
        Findings ready;
        for (;
             !waiting.empty() && (has_ended || waiting.front().time.end + slack < audio.position());
             waiting = waiting.subspan(1))
            ready.segments.push_back(waiting.front());
        cutter.take(ready);
        if (!waiting.empty()) spool.release_before(spool.frame_at(waiting.front().time.start));
        progress(audio.position());
    }
}

fs::path write_clip_folder(const Segmentation& segmentation, const fs::path& parent,
                           const ProgressSink& progress, const Cancellation& cancellation) {
    const fs::path draft = free_name(parent / ("." + segmentation.name + ".clips"));
    create_folder(draft);
    try {
        cut(segmentation, draft, progress, cancellation);
        fs::path folder = free_name(parent / (segmentation.name + ".clips"));
        move_file(draft, folder);
        return folder;
    } catch (...) {
        std::error_code ignored;
        remove_tree(draft, ignored);
        throw;
    }
}

}  // namespace earful
