/* Writing tensors as .npy and .bin files, straight from their own memory. */
#include <signal.h>
#include <sys/stat.h>

#include <tilekey/draft.h>

#include "base/error.h"
#include "base/memory.h"
#include "tensor/npy.h"

/* Small enough that a writer which is told to stop can do so promptly. */
enum { PIECE = 4 << 20 };

tk_status tk_tensor_write(const tk_tensor *tensor, const char *path, tk_write_fn *write, void *context,
                          tk_error *error) {
    bool written = true;
    if (tk_is_npy_path(path)) {
        char header[TK_NPY_WRITTEN_HEADER_SIZE];
        size_t length;
        TK_TRY(tk_npy_format(tk_tensor_get_info(tensor), header, &length, error));
        written = write(context, header, length);
    }
    const char *data = tk_tensor_data(tensor);
    size_t bytes = tk_tensor_bytes(tensor);
    for (size_t done = 0; written && done < bytes; done += PIECE)
        written = write(context, data + done, TK_MIN(bytes - done, PIECE));
    return written ? TK_OK : TK_FAIL(error, TK_IO, "cannot write %s", path);
}

static tk_status save(const tk_tensor *tensor, const char *path, const tk_options *options, tk_error *error) {
    tk_draft *draft;
    TK_TRY(tk_draft_new(path, options, &draft, error));
    tk_status status = tk_tensor_write(tensor, path, tk_draft_write, draft, error);
    /* After a failed write, committing fails too, and knows the cause. */
    if (status == TK_OK || status == TK_IO)
        status = tk_draft_commit(draft, error);
    tk_draft_free(draft);
    return status;
}

/* A signal that ended the process now would leave the draft behind, so those that people send wait until the
 * file is in place. A pipe has no draft, and may take for ever. */
tk_status tk_tensor_save(const tk_tensor *tensor, const char *path, const tk_options *options,
                         tk_error *error) {
    struct stat existing;
    sigset_t held, before;
    sigemptyset(&held);
    if (stat(path, &existing) != 0 || S_ISREG(existing.st_mode)) {
        sigaddset(&held, SIGHUP);
        sigaddset(&held, SIGINT);
        sigaddset(&held, SIGTERM);
    }
    pthread_sigmask(SIG_BLOCK, &held, &before);
    tk_status status = save(tensor, path, options, error);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return status;
}
