#include "support/platform/machine.h"

#include "helpers/catch.h"
#include "helpers/data.h"
#include "support/platform/file.h"

namespace earful::test {
namespace {

CgroupLimits limits_given(const std::vector<std::pair<std::string, std::string>>& files) {
    const TemporaryFolder root;
    for (const auto& [name, content] : files) {
        create_folder((root.path() / name).parent_path());
        root.write(name, content);
    }
    return cgroup_limits(root.path());
}

}  // namespace

TEST_CASE("the tightest limit of a version 2 cgroup and its parents holds", "[machine]") {
    const CgroupLimits limits = limits_given(
        {{"proc/self/mountinfo", "35 25 0:30 / /sys/fs/cgroup rw shared:9 - cgroup2 cgroup2 rw\n"},
         {"proc/self/cgroup", "0::/jobs/one\n"},
         {"sys/fs/cgroup/jobs/cpu.max", "250000 100000\n"},
         {"sys/fs/cgroup/jobs/memory.max", "max\n"},
         {"sys/fs/cgroup/jobs/one/cpu.max", "max 100000\n"},
         {"sys/fs/cgroup/jobs/one/memory.max", "5000\n"}});
    CHECK(limits.cores == 3);
    CHECK(limits.memory == 5000);
}

TEST_CASE("version 1 limits hold in a container that mounts only its own group", "[machine]") {
    const CgroupLimits limits = limits_given(
        {{"proc/self/mountinfo",
          "1 0 0:1 /docker/a /sys/fs/cgroup/cpu,cpuacct ro - cgroup cgroup rw,cpu,cpuacct\n"
          "2 0 0:2 / /sys/fs/cgroup/memory ro master:3 - cgroup cgroup rw,memory\n"},
         {"proc/self/cgroup", "5:cpuset:/\n4:cpu,cpuacct:/docker/a/inner\n3:memory:/slurm\n0::/\n"},
         {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n"},
         {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n"},
         {"sys/fs/cgroup/cpu,cpuacct/inner/cpu.cfs_quota_us", "200000\n"},
         {"sys/fs/cgroup/cpu,cpuacct/inner/cpu.cfs_period_us", "100000\n"},
         {"sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n"},
         {"sys/fs/cgroup/memory/slurm/memory.limit_in_bytes", "7000\n"}});
    CHECK(limits.cores == 2);
    CHECK(limits.memory == 7000);
}

}  // namespace earful::test
