#include "revision.h"

#include <errno.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* NULL if there is none. */
static char *find_repository(const char *path) {
    char *folder = cli_format("%s", path);
    for (bool found = false; *folder; *strrchr(folder, '/') = '\0') {
        char *git = cli_format("%s/.git", folder);
        found = access(git, F_OK) == 0;
        free(git);
        if (found)
            return folder;
    }
    free(folder);
    return NULL;
}

/* Runs a command with an index of our own, so that the user's stays as it is. A hook's variables are dropped.
 */
static bool run_git(const cli_revision *revision, const char *command, const char *flag,
                    const char *operand) {
    char *index = cli_format("GIT_INDEX_FILE=%s/.git", revision->copy);
    const char *words[] = {"env",
                           "-u",
                           "GIT_DIR",
                           "-u",
                           "GIT_WORK_TREE",
                           index,
                           "GIT_LFS_SKIP_SMUDGE=1",
                           "git",
                           "-C",
                           revision->repository,
                           "-c",
                           "core.splitIndex=false",
                           command,
                           flag,
                           operand,
                           NULL};
    pid_t child;
    int status = posix_spawnp(&child, words[0], NULL, NULL, (char *const *)words, environ);
    for (bool is_running = status == 0; is_running;)
        is_running = waitpid(child, &status, 0) < 0 && errno == EINTR;
    free(index);
    return status == 0;
}

static int make_copy(cli_revision *revision, const char *name, const char *commit) {
    if (!(revision->copy = cli_make_temporary()))
        return cli_fail("cannot create a folder in TMPDIR: %s", strerror(errno));
    if (!run_git(revision, "read-tree", "--", commit))
        return cli_fail("%s is no file, folder or built-in operator, and git finds no such revision in %s\n"
                        "note: a shallow clone has to fetch it first",
                        name, revision->repository);
    char *prefix = cli_format("--prefix=%s/", revision->copy);
    bool is_written = run_git(revision, "checkout-index", "--all", prefix);
    free(prefix);
    return is_written ? CLI_OK : cli_fail("git could not write out %s", name);
}

int cli_revision_open(const char *name, const char *beside, cli_revision *revision) {
    *revision = (cli_revision){0};
    char *real = realpath(beside, NULL);
    if (!real)
        return cli_fail("cannot read %s: %s", beside, strerror(errno));
    const char *colon = strchrnul(name, ':');
    char *commit = cli_format("%.*s", (int)(colon - name), name);
    revision->repository = find_repository(real);
    int status = revision->repository
                     ? make_copy(revision, name, commit)
                     : cli_fail("cannot read %s: it is no file or folder, and %s is in no git repository",
                                name, beside);
    if (revision->repository && status == CLI_OK)
        revision->path = *colon ? cli_format("%s/%s", revision->copy, colon + 1)
                                : cli_format("%s%s", revision->copy, real + strlen(revision->repository));
    free(commit);
    free(real);
    return status;
}

void cli_revision_close(cli_revision *revision) {
    cli_remove_temporary(revision->copy);
    free(revision->repository);
    free(revision->path);
}
