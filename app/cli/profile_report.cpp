#include "app/cli/profile_report.h"

#include <fmt/format.h>

#include "models/kernels/hardware_limits.h"

namespace earful::cli {
namespace {

constexpr std::array<std::string_view, stage_count> stage_names{
    "Other",          "Start and loading", "Reading audio",     "Gate",
    "Features",       "Encoder layers",    "Encoder attention", "Cross K/V",
    "Decoder layers", "Decoder attention", "Transducer",        "Vocabulary",
    "Search",         "Word times",        "Speaker turns",     "Voice prints",
    "Waiting"};

double seconds_so_far() {
    start_profile();
    return profile_totals().at(static_cast<std::size_t>(Stage::loading)).seconds;
}

std::string row(std::string_view name, double seconds, double whole, double bound) {
    std::string own = fmt::format("{:<18}{:>9.2f}{:>6.0f}%", name, seconds, 100 * seconds / whole);
    if (bound == 0) return own;
    return fmt::format("{}{:>9.2f}{:>9.0f}%", own, bound, 100 * bound / seconds);
}

}  // namespace

ProfileReport::ProfileReport() : before_(seconds_so_far()) {}

std::vector<std::string> ProfileReport::lines(Compute& compute) const {
    const double elapsed =
        before_ + std::chrono::duration<double>(std::chrono::steady_clock::now() - began_).count();
    const auto totals = profile_totals();
    const Limits limits = measure_limits(compute);

    double busy = 0;
    for (const StageTotal& total : totals) busy += total.seconds;
    // The gate has a thread of its own, which may find a spare core.
    const double whole = std::max(busy, elapsed * static_cast<double>(compute.pool().size()));

    std::vector<std::string> table{
        fmt::format("{:.2f} s on {} threads, with the {} kernels", elapsed, compute.pool().size(),
                    compute.kernels().name),
        fmt::format("{:<18}{:>9}{:>7}{:>9}{:>10}", "Stage", "Core s", "Share", "Bound s",
                    "Reached")};
    double bounds = 0;
    for (std::size_t i = 1; i <= stage_count; ++i) {  // "Other" comes last.
        const auto& [seconds, effort] = totals.at(i % stage_count);
        const double bound = limits.seconds_for(static_cast<Stage>(i % stage_count), effort);
        bounds += bound;
        if (seconds > 0)
            table.push_back(row(stage_names.at(i % stage_count), seconds, whole, bound));
    }
    table.push_back(row("Idle", whole - busy, whole, 0));
    table.push_back(row("All", whole, whole, bounds));
    if (limits.bytes > 0) {
        table.push_back(fmt::format(
            "a core's limits in a second: {:.0f} G int8 or {:.0f} G float multiply-adds, {:.1f} GB "
            "read from memory or {:.0f} from its cache",
            limits.int8_products / 1e9, limits.float_products / 1e9, limits.bytes / 1e9,
            limits.cached_bytes / 1e9));
    }
    return table;
}

}  // namespace earful::cli
