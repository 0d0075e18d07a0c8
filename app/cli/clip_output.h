#pragma once

#include <set>

#include "app/cli/batch.h"
#include "pipeline/segments/cutting.h"

// An input's numbered clips, in its folder STEM.clips.
namespace earful::cli {

/// `audience` is that of any source besides the input. The clips whose numbers are `dropped` stay
/// out, and the files of those that are `edited` stay as they are. The references must outlive the
/// result.
ClipCutter clip_cutter_for(Delivery& delivery, SourceSpool& spool, Container container,
                           const Audience& audience, std::set<std::size_t> dropped = {},
                           std::set<std::size_t> edited = {});

/// Clips that an earlier run left would pass for this one's, which has so many.
void withdraw_stale_clips(const Delivery& delivery, std::size_t count, Container container);

/// Whether there is a clip for each row of the job's manifest, which is CSV or JSON Lines.
bool has_listed_clips(const JobRecord& job, std::string_view manifest);

/// Whether it is there, and the user has deleted all its rows.
bool is_blank(const std::filesystem::path& manifest);

/// The extensions of the clips that have no row. None without a manifest.
std::vector<std::string> unlisted_clips(const JobRecord& job, std::string_view manifest);

/// Leaves the manifest's other rows as they are, and says how many went. If none would stay, none
/// go.
std::size_t drop_rows_without_clips(const JobRecord& job, std::string_view manifest);

}  // namespace earful::cli
