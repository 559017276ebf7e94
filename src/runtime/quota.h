/* The CPU time that a container allows this process. */
#ifndef TK_RUNTIME_QUOTA_H
#define TK_RUNTIME_QUOTA_H

#include <stddef.h>

/* The tightest quota of the process's cgroups and their ancestors, in processors, rounded up. SIZE_MAX if
 * there is none. `process` is its folder under /proc. */
size_t tk_cpu_quota(const char *process);

#endif
