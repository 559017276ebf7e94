#include "source/files/chips.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "source/files/tree.h"

static const struct {
    const char *core; /* as in __DAV_C220__ */
    long version;     /* __CCE_AICORE__ */
    long arch, older_arch;
    bool is_split; /* its cube and vector cores are compiled for apart */
} families[TK_CHIP_COUNT] = {
    [TK_FAMILY_910B] = {"C220", 220, 22, 32, true},  [TK_FAMILY_950] = {"C310", 310, 35, 35, true},
    [TK_FAMILY_310P] = {"M200", 200, 20, 20, false}, [TK_FAMILY_310B] = {"M300", 300, 30, 30, false},
    [TK_FAMILY_910A] = {"C100", 100, 10, 10, false},
};

const tk_platform *tk_chip_at(size_t index) {
    static const tk_family order[TK_CHIP_COUNT] = {TK_FAMILY_910B, TK_FAMILY_950, TK_FAMILY_310P,
                                                   TK_FAMILY_310B, TK_FAMILY_910A};
    const tk_platform *chip = NULL;
    if (index < TK_CHIP_COUNT)
        tk_platform_find(tk_family_name(order[index]), &chip, NULL);
    return chip;
}

const tk_platform *tk_chip_among(unsigned chips) {
    const tk_platform *chip;
    for (size_t i = 0; (chip = tk_chip_at(i)) && !(chips & tk_chip_bit(chip));)
        i++;
    return chip;
}

unsigned tk_arch_chips(const char *path) {
    for (const char *at = path; *at && (at = strstr(at + 1, "arch"));) {
        if (!strchr("/_", at[-1]) || !isdigit((unsigned char)at[4]))
            continue;
        long arch = strtol(at + 4, NULL, 10);
        unsigned chips = 0;
        for (size_t i = 0; i < TK_CHIP_COUNT; i++)
            chips |= (unsigned)(arch == families[i].arch || arch == families[i].older_arch) << i;
        return chips;
    }
    return TK_ALL_CHIPS;
}

unsigned tk_path_chips(const char *path) {
    size_t home;
    tk_path_side(path, &home);
    unsigned chips = tk_arch_chips(path + home);
    return chips == TK_ALL_CHIPS && strstr(path + home, "_apt.") ? 1u << TK_FAMILY_950 : chips;
}

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

bool tk_defines_give_chip(const tk_source_options *options, const tk_platform **chip) {
    bool gives = false;
    for (size_t i = 0; i < options->define_count; i++) {
        const char *define = options->defines[i];
        bool is_arch = starts_with(define, "__NPU_ARCH__=");
        if (!is_arch && !starts_with(define, "__CCE_AICORE__="))
            continue;
        gives = true;
        long number = strtol(strchr(define, '=') + 1, NULL, 10);
        const tk_platform *next;
        for (size_t j = 0; chip && (next = tk_chip_at(j)); j++)
            if (number == (is_arch ? (long)tk_platform_npu_arch(next) : families[next->family].version))
                *chip = next;
    }
    return gives;
}

size_t tk_chip_macros(const tk_platform *chip, tk_chip_macro macros[TK_CHIP_MAX_MACROS]) {
    const char *core = families[chip->family].core;
    macros[0] = (tk_chip_macro){"__CCE_AICORE__", families[chip->family].version};
    macros[1] = (tk_chip_macro){"__NPU_ARCH__", tk_platform_npu_arch(chip)};
    macros[2] = macros[3] = macros[4] = (tk_chip_macro){"__DAV_VEC__", 1};
    snprintf(macros[2].name, sizeof macros->name, "__DAV_%s__", core);
    snprintf(macros[3].name, sizeof macros->name, "__DAV_%s_VEC__", core);
    return families[chip->family].is_split ? 5 : 3;
}

/* The vector core's macros depend on the cube's being undefined, so that what it hides is still noted. */
void tk_chip_directives(const tk_platform *chip, char *out, size_t size) {
    tk_text text = tk_text_in(out, size);
    tk_chip_macro macros[TK_CHIP_MAX_MACROS];
    for (size_t i = 0, count = tk_chip_macros(chip, macros); i < count; i++) {
        tk_text_add(&text, "#if !defined(%s)", macros[i].name);
        if (strstr(macros[i].name, "_VEC__"))
            tk_text_add(&text, " && !defined(__DAV_%s_CUBE__)", families[chip->family].core);
        tk_text_add(&text, "\n#define %s %ld\n#endif\n", macros[i].name, macros[i].value);
    }
}

bool tk_is_chip_macro(const char *name) {
    return starts_with(name, "__DAV_") || strcmp(name, "__CCE_AICORE__") == 0 ||
           strcmp(name, "__NPU_ARCH__") == 0;
}

bool tk_chip_rules_out(const tk_platform *chip, const char *name) {
    static const char *const off_device[] = {"__CCE_KT_TEST__", "__CCE_UT_TEST__", "ASCENDC_CPU_DEBUG",
                                             "__DAV_FPGA__"};
    for (size_t i = 0; i < TK_COUNT_OF(off_device); i++)
        if (strcmp(name, off_device[i]) == 0)
            return true;
    for (size_t i = 0; starts_with(name, "__DAV_") && i < TK_CHIP_COUNT; i++)
        if (i != chip->family && starts_with(name + strlen("__DAV_"), families[i].core))
            return true;
    return false;
}
