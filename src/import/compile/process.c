#include "import/compile/process.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static tk_paths make_environment(tk_scratchpad *scratch) {
    tk_paths variables = {0};
    for (char **variable = environ; variable && *variable; variable++)
        if (strncmp(*variable, "LC_ALL=", strlen("LC_ALL=")) != 0)
            TK_ADD(scratch, &variables, *variable);
    TK_ADD_WORDS(scratch, &variables, "LC_ALL=C", NULL);
    return variables;
}

int tk_process_start(tk_scratchpad *scratch, const tk_paths *words, pid_t *id, int *output) {
    tk_paths environment = make_environment(scratch);
    int ends[2];
    if (scratch->ran_out)
        return ENOMEM;
    if (pipe2(ends, O_CLOEXEC) != 0)
        return errno;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    int cause = posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    cause = cause ? cause : posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO);
    cause =
        cause ? cause : posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    cause = cause ? cause
                  : posix_spawnp(id, words->items[0], &actions, NULL, (char *const *)words->items,
                                 (char *const *)environment.items);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    if (cause)
        close(ends[0]);
    *output = ends[0];
    return cause;
}

char *tk_process_run(tk_scratchpad *scratch, const tk_paths *words) {
    enum { CHUNK = 4096 };
    pid_t id = 0;
    int output = -1;
    if ((errno = tk_process_start(scratch, words, &id, &output)))
        return NULL;
    TK_ARRAY(char) text = {0};
    for (ssize_t got = 1; got > 0 && TK_RESERVE(&scratch->allocator, &text, text.count + CHUNK + 1);) {
        got = TEMP_FAILURE_RETRY(read(output, text.items + text.count, CHUNK));
        text.count += got > 0 ? (size_t)got : 0;
        text.items[text.count] = '\0';
    }
    close(output);
    TEMP_FAILURE_RETRY(waitpid(id, NULL, 0));
    errno = ENOMEM;
    return text.items;
}
