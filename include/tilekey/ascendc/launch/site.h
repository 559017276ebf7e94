#ifndef TILEKEY_ASCENDC_LAUNCH_SITE_H
#define TILEKEY_ASCENDC_LAUNCH_SITE_H

namespace tilekey {

// The line of a program that launches a kernel.
struct Site {
    const char *file;
    int line;
};

} // namespace tilekey

#endif
