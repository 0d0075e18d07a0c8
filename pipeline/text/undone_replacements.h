#pragma once

#include <span>
#include <string>
#include <vector>

#include "pipeline/jobs/job_record.h"
#include "pipeline/style/term_list.h"
#include "support/observer.h"

namespace earful {

/// A replacement is an edit. If the job's results in those `formats` were written with one that it
/// now lacks, they count as edited from now on, and so become backups. This then stores the
/// `replacements` that `text` may have needed. Call it before the job publishes. Throws Error.
void keep_replaced_results(const JobRecord& job, std::span<const std::string> formats,
                           const std::vector<Replacement>& replacements, std::string_view text,
                           Observer& observer);

}  // namespace earful
