/* Temporary folders. */
#include <ftw.h>
#include <stdlib.h>

#include "cli.h"

char *cli_make_temporary(void) {
    const char *parent = getenv("TMPDIR");
    char *pattern = cli_format("%s/tilekey-XXXXXX", parent && *parent ? parent : P_tmpdir);
    char *folder = mkdtemp(pattern) ? realpath(pattern, NULL) : NULL;
    free(pattern);
    return folder;
}

static int remove_entry(const char *path, const struct stat *about, int kind, struct FTW *place) {
    (void)about, (void)kind, (void)place;
    remove(path);
    return 0;
}

void cli_remove_temporary(char *folder) {
    enum { MOST_OPEN_FOLDERS = 16 };
    if (folder)
        nftw(folder, remove_entry, MOST_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    free(folder);
}
