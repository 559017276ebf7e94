#include "drafts.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "cli.h"

static tk_draft **drafts;
static size_t draft_count;

/* While the drafts change, a signal is only noted. Blocking it would not stop another thread from taking it,
 * and would make the wait for a named pipe's reader endless. */
static atomic_bool changing;
static atomic_int noted_signal;

void cli_abandon_drafts(void) {
    for (size_t i = 0; !changing && i < draft_count; i++)
        tk_draft_abandon(drafts[i]);
}

static void end_by_signal(int number) {
    noted_signal = number;
    if (changing)
        return;
    cli_abandon_drafts();
    signal(number, SIG_DFL);
    raise(number);
}

static void catch_signals(void) {
    static const int numbers[] = {SIGHUP, SIGINT, SIGPIPE, SIGQUIT, SIGTERM};
    for (size_t i = 0; i < sizeof numbers / sizeof numbers[0]; i++) {
        struct sigaction before;
        if (sigaction(numbers[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(numbers[i], &(struct sigaction){.sa_handler = end_by_signal}, NULL);
    }
}

static tk_status end_change(tk_status status) {
    changing = false;
    if (noted_signal)
        end_by_signal(noted_signal);
    return status;
}

tk_status cli_open_draft(const char *path, tk_draft **draft, tk_error *error) {
    changing = true;
    catch_signals();
    drafts = cli_resize(drafts, draft_count + 1, sizeof *drafts);
    tk_status status = tk_draft_new(path, NULL, draft, error);
    if (status == TK_OK)
        drafts[draft_count++] = *draft;
    for (size_t i = 0; status == TK_OK && i + 1 < draft_count; i++)
        if (tk_draft_collides(drafts[i], *draft))
            status = tk_error_set(error, TK_INVALID,
                                  "%s would be written twice: another output is the same file", path);
    return end_change(status);
}

tk_status cli_commit_drafts(tk_error *error) {
    tk_status status = TK_OK;
    for (size_t i = 0; status == TK_OK && i < draft_count; i++)
        status = tk_draft_finish(drafts[i], error);
    changing = true;
    for (size_t i = 0; status == TK_OK && i < draft_count; i++)
        status = tk_draft_commit(drafts[i], error);
    return end_change(status);
}

void cli_close_drafts(void) {
    changing = true;
    while (draft_count > 0)
        tk_draft_free(drafts[--draft_count]);
    free(drafts);
    drafts = NULL;
    end_change(TK_OK);
}
