/* No CMake is run, so its files get a glance: each command counts, under whatever if() it stands. */
#include "import/auto_sync.h"

#include <string.h>
#include <strings.h>

#include "import/compile/glance.h"
#include "import/compile/layout.h"

static char *read_watched(tk_builder *builder, const char *folder, const char *name) {
    const char *path = tk_scratch_format(&builder->scratch, "%s/%s", folder, name);
    return tk_stamps_see_file(&builder->stamps, path) ? tk_scratch_read(&builder->scratch, path, NULL) : NULL;
}

/* What follows the whole `word`, past any quotes, colons and equals signs. NULL if `text` lacks it. */
static const char *value_of(const char *text, const char *word) {
    const char *at = tk_glance_find(text, text, word);
    return at ? at + strlen(word) + strspn(at + strlen(word), " \t\r\n\":=") : NULL;
}

static bool is_word(const char *at, const char *word) {
    return at && tk_glance_word_length(at) == strlen(word) && strncasecmp(at, word, strlen(word)) == 0;
}

static tk_auto_sync setting_of(const char *value) {
    return is_word(value, "false") || is_word(value, "off") ? TK_AUTO_SYNC_OFF
           : is_word(value, "true") || is_word(value, "on") ? TK_AUTO_SYNC_ON
                                                            : TK_AUTO_SYNC_DEFAULT;
}

/* A command that names its chips outranks one that is for all. */
static tk_auto_sync read_cmake(char *text, const char *name, const char *chip) {
    for (char *comment = text; (comment = strchr(comment, '#'));)
        memset(comment, ' ', strcspn(comment, "\n"));
    tk_auto_sync general = TK_AUTO_SYNC_DEFAULT;
    for (char *rest, *command = strtok_r(text, ")", &rest); command; command = strtok_r(NULL, ")", &rest)) {
        const char *value = value_of(command, "AUTO_SYNC"), *op = value_of(command, "OP_NAME");
        tk_auto_sync setting = setting_of(value ? value : value_of(command, "cce-auto-sync"));
        if (!setting || (op && *op != '$' && !is_word(op, name)))
            continue;
        if (!strstr(command, "COMPUTE_UNIT"))
            general = setting;
        else if (strcasestr(command, chip))
            return setting;
    }
    return general;
}

/* An entry runs from its "name" to the next. Its auto_sync is a boolean, or has one for each chip. */
static tk_auto_sync read_config(char *text, const char *name, const char *chip) {
    for (char *entry = strstr(text, "\"name\""), *next; entry; entry = next) {
        if ((next = strstr(entry + 1, "\"name\"")))
            next[-1] = '\0';
        const char *chips = value_of(entry, "compute_units"), *value = value_of(entry, "auto_sync");
        if (is_word(value_of(entry, "name"), name) && value && (!chips || value_of(chips, chip)))
            return setting_of(*value == '{' ? value_of(value, chip) : value);
    }
    return TK_AUTO_SYNC_DEFAULT;
}

bool tk_has_auto_sync(tk_builder *builder, const char *folder, const tk_host *host) {
    static const char *const cmake_files[] = {"op_kernel/CMakeLists.txt", "op_host/CMakeLists.txt",
                                              "CMakeLists.txt"};
    const char *name = host->name ? host->name : "", *chip = tk_platform_config_name(host->platform);
    tk_auto_sync setting = TK_AUTO_SYNC_DEFAULT;
    char *text;
    for (size_t i = 0; !setting && i < TK_COUNT_OF(cmake_files); i++)
        if ((text = read_watched(builder, folder, cmake_files[i])))
            setting = read_cmake(text, name, chip);
    if (!setting && (text = read_watched(builder, tk_layout_root(&builder->stamps, folder),
                                         "scripts/kernel/binary_config/ascendc_config.json")))
        setting = read_config(text, name, chip);
    return setting != TK_AUTO_SYNC_OFF;
}
