/* The names of kernel types. Templates and KERNEL_TASK_TYPE_DEFAULT spell the same numbers differently. */
#include <string.h>
#include <strings.h>

#include "base/memory.h"
#include "types/spelling.h"

#define TASK_PREFIX "KERNEL_TYPE_"
#define TEMPLATE_PREFIX "ASCENDC_TPL_"
#define IN_BOTH(name) [TK_KERNEL_##name] = {TASK_PREFIX #name, TEMPLATE_PREFIX #name}
#define TASK_ONLY(name) [TK_KERNEL_##name] = {TASK_PREFIX #name, NULL}

enum { TK_KERNEL_MAX = TK_KERNEL_MIX_VECTOR_CORE + 1 };

static const struct {
    const char *of_task, *of_template;
} constants[] = {
    IN_BOTH(AIV_ONLY),    IN_BOTH(AIC_ONLY),    TASK_ONLY(MIX_AIV_HARD_SYNC), TASK_ONLY(MIX_AIC_HARD_SYNC),
    IN_BOTH(MIX_AIV_1_0), IN_BOTH(MIX_AIC_1_0), IN_BOTH(MIX_AIC_1_1),         IN_BOTH(MIX_AIC_1_2),
    IN_BOTH(AICORE),      IN_BOTH(VECTORCORE),  IN_BOTH(MIX_AICORE),          IN_BOTH(MIX_VECTOR_CORE),
    IN_BOTH(MAX),
};

const char *tk_kernel_type_constant(unsigned value, bool in_template) {
    if (value >= TK_COUNT_OF(constants))
        return NULL;
    return in_template ? constants[value].of_template : constants[value].of_task;
}

const char *tk_kernel_type_name(tk_kernel_type type) {
    return (unsigned)type < TK_KERNEL_MAX ? constants[type].of_task + strlen(TASK_PREFIX) : NULL;
}

tk_status tk_kernel_type_parse(const char *text, tk_kernel_type *type, tk_error *error) {
    char buffer[TK_WORD_SIZE];
    const char *word = tk_bare_word(text, strlen(text), buffer);
    word = tk_without_prefix(tk_without_prefix(word, TEMPLATE_PREFIX), TASK_PREFIX);

    const char *nearest = NULL;
    for (tk_kernel_type each = 0; tk_kernel_type_name(each); each++) {
        if (strcasecmp(word, tk_kernel_type_name(each)) == 0) {
            *type = each;
            return TK_OK;
        }
        nearest = tk_nearer_name(word, nearest, tk_kernel_type_name(each));
    }
    return tk_fail_unknown_name(error, "kernel type", text, nearest, "AIV_ONLY, AIC_ONLY or MIX_AIC_1_2");
}
