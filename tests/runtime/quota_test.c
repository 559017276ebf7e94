#include <stdio.h>

#include "runtime/quota.h"
#include "support/test.h"

#define OTHER_MOUNT "21 1 0:19 / /proc rw shared:12 - proc proc rw\n"
#define V2_MOUNT OTHER_MOUNT "30 21 0:26 / two rw shared:4 - cgroup2 cgroup2 rw,nsdelegate\n"
#define V1_MOUNTS(root)                                                                                      \
    "31 21 0:27 " root " sets rw - cgroup cgroup rw,cpuset\n"                                                \
    "32 21 0:28 " root " one rw - cgroup cgroup rw,cpuacct,cpu\n"
#define V1_QUOTA(folder, time)                                                                               \
    {folder "/cpu.cfs_quota_us", time "\n"}, {                                                               \
        folder "/cpu.cfs_period_us", "100000\n"                                                              \
    }

static const struct {
    size_t processors;
    const char *mounts, *groups, *files[4][2];
} cases[] = {
    {2, V2_MOUNT, "0::/\n", {{"two/cpu.max", "150000 100000\n"}}},
    {1, V2_MOUNT, "0::/\n", {{"two/cpu.max", "1000 100000\n"}}},
    {SIZE_MAX, V2_MOUNT, "0::/\n", {{"two/cpu.max", "max 100000\n"}}},
    {SIZE_MAX, V2_MOUNT, "0::/\n", {{"two/cpu.max", "100000 0\n"}}},
    {3,
     V2_MOUNT,
     "0::/pod/job/task\n",
     {{"two/pod/cpu.max", "150000 50000\n"},
      {"two/pod/job/cpu.max", "800000 100000\n"},
      {"two/pod/job/task/cpu.max", "max 100000\n"},
      {"two/pod/other/cpu.max", "1000 100000\n"}}},
    {4,
     V1_MOUNTS("/") V2_MOUNT,
     "3:cpuset:/other\n2:cpu,cpuacct:/job\n0::/\n",
     {V1_QUOTA("one", "-1"), V1_QUOTA("one/job", "400000")}},
    {2,
     V1_MOUNTS("/box/7"),
     "2:cpu,cpuacct:/box/7/job\n",
     {V1_QUOTA("one", "600000"), V1_QUOTA("one/job", "200000")}},
    {6, V1_MOUNTS("/box/7"), "2:cpu,cpuacct:/box/7\n", {V1_QUOTA("one", "600000"), V1_QUOTA("sets", "1000")}},
    {SIZE_MAX, V1_MOUNTS("/box/7"), "2:cpu,cpuacct:/box/70\n", {V1_QUOTA("one", "600000")}},
    {SIZE_MAX, "torn - cgroup2\n - \n\n", "torn\n", {{"two/cpu.max", "100000 100000\n"}}},
};

TEST_EACH(the_tightest_quota_above_the_process_counts, TK_COUNT_OF(cases)) {
    test_enter_scratch_folder();
    ck_assert_uint_eq(tk_cpu_quota("self"), SIZE_MAX);
    test_write_file("self/mountinfo", cases[_i].mounts, strlen(cases[_i].mounts));
    test_write_file("self/cgroup", cases[_i].groups, strlen(cases[_i].groups));
    for (size_t i = 0; i < TK_COUNT_OF(cases[_i].files) && cases[_i].files[i][0]; i++)
        test_write_file(cases[_i].files[i][0], cases[_i].files[i][1], strlen(cases[_i].files[i][1]));
    ck_assert_uint_eq(tk_cpu_quota("self"), cases[_i].processors);
}
