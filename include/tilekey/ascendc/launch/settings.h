// What a running program knows of the command that compiled it.
#ifndef TILEKEY_ASCENDC_LAUNCH_SETTINGS_H
#define TILEKEY_ASCENDC_LAUNCH_SETTINGS_H

namespace tilekey {

struct Settings {
    const char *platform;
    bool auto_sync;
    const char *const *checkouts; // they end in null
};

// Each source that was compiled for a chip defines it, and the linker keeps the first. There may be none.
extern const Settings settings __attribute__((weak, visibility("default")));

} // namespace tilekey

#define TK_DEFINE_SETTINGS(platform, auto_sync, ...)                                                         \
    static const char *const tk_checkouts[] = {__VA_ARGS__};                                                 \
    const tilekey::Settings tilekey::settings = {platform, auto_sync, tk_checkouts};

#endif
