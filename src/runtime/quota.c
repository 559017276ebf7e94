/* The file `cgroup` gives the process's group in each hierarchy, and `mountinfo` where that hierarchy can be
 * seen. A container may be shown only a subtree, whose root is then the highest group that can be asked. */
#include "runtime/quota.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

/* A line of mountinfo, or of cgroup, that is longer than this is passed over. */
enum { LINE_SIZE = PATH_MAX };

static FILE *open_in(const char *folder, const char *name) {
    char path[PATH_MAX];
    return snprintf(path, sizeof path, "%s/%s", folder, name) < (int)sizeof path ? fopen(path, "re") : NULL;
}

/* The number that is word 0 or 1 of a file. Not positive for "max", -1 or no file. */
static long long read_number(const char *folder, const char *name, int word) {
    char line[64];
    FILE *file = open_in(folder, name);
    if (!file)
        return 0;
    const char *text = fgets(line, sizeof line, file);
    fclose(file);
    text = text && word ? strchr(text, ' ') : text;
    return text ? strtoll(text, NULL, 10) : 0;
}

static size_t quota_of_group(const char *folder, bool is_v2) {
    long long time = read_number(folder, is_v2 ? "cpu.max" : "cpu.cfs_quota_us", 0);
    if (time <= 0)
        return SIZE_MAX;
    long long period = read_number(folder, is_v2 ? "cpu.max" : "cpu.cfs_period_us", is_v2);
    return period > 0 ? (size_t)((time - 1) / period + 1) : SIZE_MAX;
}

static bool lists_cpu(char *list) {
    while (list)
        if (strcmp(strsep(&list, ",\n"), "cpu") == 0)
            return true;
    return false;
}

/* Each line is ID:CONTROLLERS:GROUP, and version 2 lists no controllers. The result lies in `line`. */
static const char *find_group(const char *process, bool is_v2, char line[LINE_SIZE]) {
    FILE *file = open_in(process, "cgroup");
    if (!file)
        return NULL;
    const char *group = NULL;
    for (char *rest; !group && (rest = fgets(line, LINE_SIZE, file));) {
        strsep(&rest, ":");
        char *controllers = strsep(&rest, ":");
        if (rest && (is_v2 ? !*controllers : lists_cpu(controllers)))
            group = strsep(&rest, "\n");
    }
    fclose(file);
    return group;
}

static size_t quota_in_hierarchy(const char *process, const char *root, const char *mount_point, bool is_v2) {
    char line[LINE_SIZE], folder[PATH_MAX];
    const char *group = find_group(process, is_v2, line);
    size_t root_length = strcmp(root, "/") == 0 ? 0 : strlen(root);
    if (!group || strncmp(group, root, root_length) != 0 || (group[root_length] && group[root_length] != '/'))
        return SIZE_MAX;
    snprintf(folder, sizeof folder, "%s%s", mount_point, group + root_length);

    size_t least = SIZE_MAX;
    for (char *end = strchr(folder, '\0'); end; end = strrchr(folder + strlen(mount_point), '/')) {
        *end = '\0';
        size_t quota = quota_of_group(folder, is_v2);
        least = TK_MIN(least, quota);
    }
    return least;
}

/* The line is ID PARENT DEVICE ROOT MOUNT_POINT ... - TYPE SOURCE OPTIONS. */
static size_t quota_in_mount(const char *process, char *line) {
    char *tail = strstr(line, " - ");
    if (!tail)
        return SIZE_MAX;
    *tail = '\0';
    tail += strlen(" - ");
    for (int skipped = 0; skipped < 3; skipped++)
        strsep(&line, " ");
    const char *root = strsep(&line, " "), *mount_point = strsep(&line, " "), *type = strsep(&tail, " ");
    strsep(&tail, " ");
    bool is_v2 = strcmp(type, "cgroup2") == 0;
    if (!mount_point || !(is_v2 || (strcmp(type, "cgroup") == 0 && lists_cpu(tail))))
        return SIZE_MAX;
    return quota_in_hierarchy(process, root, mount_point, is_v2);
}

size_t tk_cpu_quota(const char *process) {
    FILE *mounts = open_in(process, "mountinfo");
    if (!mounts)
        return SIZE_MAX;
    size_t least = SIZE_MAX;
    for (char line[LINE_SIZE]; fgets(line, sizeof line, mounts);) {
        size_t quota = quota_in_mount(process, line);
        least = TK_MIN(least, quota);
    }
    fclose(mounts);
    return least;
}
