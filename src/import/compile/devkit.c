#include "import/compile/devkit.h"

#include <string.h>

#include "base/error.h"
#include "import/compile/glance.h"

static const struct {
    const char *header; /* in include/adv_api */
    const char *names[9];
} calls[] = {
    /* These two use the insides of calls that are ours. */
    {"../../impl/adv_api/detail/math/sin/sin_common_impl.h", {"Digamma", "Lgamma"}},
    {"../../impl/adv_api/detail/math/cos/cos_common_impl.h", {"Digamma"}},
    {"../../impl/adv_api/detail/math/tan/tan_common_impl.h", {"Digamma"}},

    {"activation/geglu.h", {"GeGLU"}},
    {"activation/logsoftmax.h", {"LogSoftMax", "LogSoftMaxTiling"}},
    {"activation/reglu.h", {"ReGlu"}},
    {"activation/simplesoftmax.h", {"SimpleSoftMax"}},
    {"activation/softmaxflash.h", {"SoftmaxFlash"}},
    {"activation/softmaxflashv2.h", {"SoftmaxFlashV2", "SoftMaxFlashV2TilingFunc"}},
    {"activation/softmaxflashv3.h", {"SoftmaxFlashV3"}},
    {"activation/softmaxgrad.h", {"SoftmaxGrad", "SoftmaxGradFront"}},
    {"activation/swiglu.h", {"SwiGLU"}},
    {"filter/dropout.h", {"DropOut", "DropOutShapeInfo"}},
    {"math/bitwise_and.h", {"BitwiseAnd"}},
    {"math/bitwise_not.h", {"BitwiseNot"}},
    {"math/bitwise_or.h", {"BitwiseOr"}},
    {"math/bitwise_xor.h", {"BitwiseXor"}},
    {"math/clamp.h", {"Clamp", "ClampMax", "ClampMin"}},
    {"math/cumsum.h", {"CumSum", "CumSumConfig", "CumSumInfo"}},
    {"math/digamma.h", {"Digamma"}},
    {"math/fma.h", {"Fma"}},
    {"math/hypot.h", {"Hypot"}},
    {"math/is_finite.h", {"IsFinite"}},
    {"math/is_inf.h", {"IsInf"}},
    {"math/is_nan.h", {"IsNan"}},
    {"math/lgamma.h", {"Lgamma"}},
    {"math/logical_and.h", {"LogicalAnd"}},
    {"math/logical_ands.h", {"LogicalAnds"}},
    {"math/logical_not.h", {"LogicalNot"}},
    {"math/logical_or.h", {"LogicalOr"}},
    {"math/logical_ors.h", {"LogicalOrs"}},
    {"math/logical_xor.h", {"LogicalXor"}},
    {"math/philox.h", {"PhiloxRandom", "PhiloxKey", "PhiloxCounter"}},
    {"math/rint.h", {"Rint"}},
    {"math/sincos.h", {"SinCos"}},
    {"math/where.h", {"Where"}},
    {"normalization/batchnorm.h", {"BatchNorm", "BatchNormTiling"}},
    {"normalization/deepnorm.h", {"DeepNorm", "DeepNormTiling"}},
    {"normalization/groupnorm.h", {"GroupNorm", "GroupNormTiling"}},
    {"normalization/layernorm.h",
     {"LayerNorm", "LayerNormTiling", "LayerNormSeparateTiling", "WelfordUpdate"}},
    {"normalization/layernormgrad.h", {"LayerNormGrad", "LayerNormGradTiling"}},
    {"normalization/layernormgradbeta.h", {"LayerNormGradBeta", "LayerNormGradBetaTiling"}},
    {"normalization/normalize.h", {"Normalize", "NormalizeConfig"}},
    {"normalization/rmsnorm.h", {"RmsNorm", "RmsNormTiling"}},
    {"normalization/welfordfinalize.h", {"WelfordFinalize"}},
    {"pad/pad.h", {"Pad", "UnPad", "PadTiling", "UnPadTiling"}},
    {"quantization/antiquantize.h", {"AntiQuantize"}},
    {"quantization/ascend_antiquant.h", {"AscendAntiQuant"}},
    {"quantization/ascend_dequant.h", {"AscendDequant"}},
    {"quantization/ascend_quant.h", {"AscendQuant"}},
    {"quantization/dequantize.h", {"Dequantize"}},
    {"quantization/quantize.h", {"Quantize"}},
    {"reduce/reduce_xor_sum.h", {"ReduceXorSum"}},
    {"select/selectwithbytesmask.h", {"SelectWithBytesMask", "SelectWithBytesMaskShapeInfo"}},
    {"sort/sort.h", {"SortConfig"}},
    /* Kernels rely on constants that this one leaks. With the quote, only a compiler's message has them. */
    {"sort/topk.h", {"TopK", "TopKInfo", "TopkTiling", "'TWO", "'THREE", "'FOUR", "'EIGHT", "'SIXTEEN"}},
    {"transpose/confusion_transpose.h", {"ConfusionTranspose", "ConfusionTransposeTiling"}},
};

const char *tk_devkit_find(tk_builder *builder) {
    for (size_t i = 0; i < builder->checkouts.count; i++) {
        const char *checkout = builder->checkouts.items[i];
        if (tk_stamps_see_folder(&builder->stamps,
                                 tk_scratch_format(&builder->scratch, "%s/include/adv_api", checkout)))
            return checkout;
    }
    return NULL;
}

/* A name of the kernel's own, such as a namespace's, is mostly followed by something else. */
static bool is_use(const char *after) {
    after = tk_glance_skip_space(after);
    return strchr("(<&{'", *after) || tk_glance_is_word_byte(*after);
}

static bool uses(const char *text, size_t call) {
    for (const char *const *name = calls[call].names; *name; name++)
        for (const char *at = text; (at = tk_glance_find(text, at, *name)); at++)
            if (is_use(at + strlen(*name)))
                return true;
    return false;
}

bool tk_devkit_is_meant(const char *message) {
    for (size_t call = 0; call < TK_COUNT_OF(calls); call++)
        if (uses(message, call))
            return true;
    return false;
}

static void note_uses(tk_builder *builder, const char *file, bool is_used[TK_COUNT_OF(calls)]) {
    char *text = tk_glance_read(&builder->scratch, file, NULL);
    for (size_t call = 0; text && call < TK_COUNT_OF(calls); call++)
        is_used[call] = is_used[call] || uses(text, call);
    tk_free(&builder->scratch.allocator, text);
}

/* None if the step uses nothing of it, or there is no checkout. */
static tk_paths flags_for(tk_builder *builder, const tk_step *step) {
    tk_scratchpad *scratch = &builder->scratch;
    const char *devkit = tk_devkit_find(builder);
    tk_paths flags = {0}, headers = {0};
    if (!devkit)
        return flags;
    bool is_used[TK_COUNT_OF(calls)] = {false}, is_included = false;
    for (size_t call = 0; call < TK_COUNT_OF(calls); call++)
        is_used[call] = uses(step->log, call);
    note_uses(builder, step->source, is_used);
    for (size_t i = 0; i < step->inputs.count; i++) {
        const char *file = step->inputs.items[i];
        is_included |= strstr(file, "/include/adv_api/") != NULL;
        if (!strstr(file, "/adv_api/") && !strstr(file, "/basic_api/") && !tk_builder_owns(builder, file))
            note_uses(builder, file, is_used);
    }
    for (size_t call = 0; call < TK_COUNT_OF(calls); call++)
        if (is_used[call])
            TK_ADD_WORDS(scratch, &headers, "-include",
                         tk_scratch_format(scratch, "%s/include/adv_api/%s", devkit, calls[call].header));
    if (headers.count == 0 && !is_included)
        return flags;
    TK_ADD_WORDS(scratch, &flags, "-idirafter", devkit, "-idirafter",
                 tk_scratch_format(scratch, "%s/include", devkit), "-include",
                 tk_scratch_format(scratch, "%s/tilekey/ascendc/kernel/devkit.h", builder->headers));
    tk_paths_add_all(scratch, &flags, headers.items, headers.count);
    return flags;
}

/* Where the arguments go on after the precompiled header; 0 if it is no kernel's step, or has had its turn.
 */
static size_t place_for_flags(const tk_paths *arguments) {
    size_t place = 0;
    bool is_kernel = false;
    for (size_t i = 0; i < arguments->count; i++) {
        const char *word = arguments->items[i];
        if (strcmp(tk_path_name(word), "devkit.h") == 0)
            return 0;
        is_kernel |= strncmp(word, "-D__CCE_AICORE__", strlen("-D__CCE_AICORE__")) == 0;
        place = place == 0 && strcmp(word, "-include") == 0 ? i + 2 : place;
    }
    return is_kernel ? place : 0;
}

static bool amend(tk_builder *builder, tk_step *step) {
    size_t place = place_for_flags(&step->arguments);
    tk_paths flags = place ? flags_for(builder, step) : (tk_paths){0}, amended = {0};
    if (flags.count == 0)
        return false;
    tk_paths_add_all(&builder->scratch, &amended, step->arguments.items, place);
    tk_paths_add_all(&builder->scratch, &amended, flags.items, flags.count);
    tk_paths_add_all(&builder->scratch, &amended, step->arguments.items + place,
                     step->arguments.count - place);
    step->arguments = amended;
    step->log = NULL;
    return !builder->scratch.ran_out;
}

tk_status tk_devkit_run_steps(tk_builder *builder, tk_step *steps, size_t count) {
    for (bool has_amended = true; has_amended;) {
        TK_TRY(tk_steps_run(builder, steps, count));
        has_amended = false;
        for (size_t i = 0; i < count; i++)
            has_amended |= steps[i].log && amend(builder, &steps[i]);
    }
    return builder->scratch.ran_out ? TK_FAIL_NO_MEMORY(builder->error) : TK_OK;
}
