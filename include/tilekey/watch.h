/* Watching an imported operator's code. The library trusts that code, and handles no signals. A program that
 * means to outlive its crashes and loops, as the command does, learns here when it runs. */
#ifndef TILEKEY_WATCH_H
#define TILEKEY_WATCH_H

#include <tilekey/base.h>

TK_BEGIN_DECLS

typedef enum tk_watch_event {
    /* The text names the work, such as "tiling". A TK_WATCH_LEAVE follows on the same thread. They nest. */
    TK_WATCH_ENTER_HOST,
    TK_WATCH_ENTER_KERNEL,
    TK_WATCH_LEAVE,
    /* A launch begins. Its blocks then enter the kernel, on any threads, and again after each SyncAll. */
    TK_WATCH_LAUNCH,
    /* The text shows the arithmetic. The code then goes on with a wrapped result. */
    TK_WATCH_OVERFLOW,
    /* An exception has no handler, and the text is its what(). The process then aborts. A watched operator's
     * exceptions are not caught, since that would unwind the frames that tell where they were thrown. */
    TK_WATCH_THROW
} tk_watch_event;

typedef struct tk_watcher {
    /* Called on the thread and the stack that run the code, for as long as the operator lives. */
    void (*tell)(void *context, tk_watch_event event, const char *text);
    void *context;
} tk_watcher;

/* `tell` may be NULL. */
static inline void tk_watcher_tell(const tk_watcher *watcher, tk_watch_event event, const char *text) {
    if (watcher->tell)
        watcher->tell(watcher->context, event, text);
}

/* An instruction, in terms that outlast the process which ran it. */
typedef struct tk_frame {
    const char *object; /* the path of a shared library or of the program, or "" */
    uintptr_t offset;   /* from where that was loaded */
} tk_frame;

/* For a return address, pass the byte before it. `object` lasts while that library is loaded. */
TK_API tk_frame tk_frame_of(const void *instruction);

TK_END_DECLS

#endif
