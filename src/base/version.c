#include <tilekey/base.h>

#define QUOTED(major, minor, patch) #major "." #minor "." #patch
#define DOTTED(major, minor, patch) QUOTED(major, minor, patch)

const char *tk_version(void) {
    return DOTTED(TK_VERSION_MAJOR, TK_VERSION_MINOR, TK_VERSION_PATCH);
}
