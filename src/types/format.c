/* The names of formats. */
#include <string.h>
#include <strings.h>

#include "base/memory.h"
#include "types/spelling.h"

#define FORMAT(name) [TK_FORMAT_##name] = "FORMAT_" #name

static const char *const constants[] = {
    FORMAT(NCHW),
    FORMAT(NHWC),
    FORMAT(ND),
    FORMAT(NC1HWC0),
    FORMAT(FRACTAL_Z),
    FORMAT(NC1C0HWPAD),
    FORMAT(NHWC1C0),
    FORMAT(FSR_NCHW),
    FORMAT(FRACTAL_DECONV),
    FORMAT(C1HWNC0),
    FORMAT(FRACTAL_DECONV_TRANSPOSE),
    FORMAT(FRACTAL_DECONV_SP_STRIDE_TRANS),
    FORMAT(NC1HWC0_C04),
    FORMAT(FRACTAL_Z_C04),
    FORMAT(CHWN),
    FORMAT(FRACTAL_DECONV_SP_STRIDE8_TRANS),
    FORMAT(HWCN),
    FORMAT(NC1KHKWHWC0),
    FORMAT(BN_WEIGHT),
    FORMAT(FILTER_HWCK),
    FORMAT(HASHTABLE_LOOKUP_LOOKUPS),
    FORMAT(HASHTABLE_LOOKUP_KEYS),
    FORMAT(HASHTABLE_LOOKUP_VALUE),
    FORMAT(HASHTABLE_LOOKUP_OUTPUT),
    FORMAT(HASHTABLE_LOOKUP_HITS),
    [TK_FORMAT_C1HWNCOC0] = "FORMAT_C1HWNCoC0",
    FORMAT(MD),
    FORMAT(NDHWC),
    FORMAT(FRACTAL_ZZ),
    FORMAT(FRACTAL_NZ),
    FORMAT(NCDHW),
    FORMAT(DHWCN),
    FORMAT(NDC1HWC0),
    FORMAT(FRACTAL_Z_3D),
    FORMAT(CN),
    FORMAT(NC),
    FORMAT(DHWNC),
    FORMAT(FRACTAL_Z_3D_TRANSPOSE),
    FORMAT(FRACTAL_ZN_LSTM),
    FORMAT(FRACTAL_Z_G),
    FORMAT(RESERVED),
    FORMAT(ALL),
    FORMAT(NULL),
    FORMAT(ND_RNN_BIAS),
    FORMAT(FRACTAL_ZN_RNN),
    FORMAT(NYUV),
    FORMAT(NYUV_A),
    FORMAT(NCL),
    FORMAT(FRACTAL_Z_WINO),
    FORMAT(C1HWC0),
    FORMAT(FRACTAL_NZ_C0_16),
    FORMAT(FRACTAL_NZ_C0_32),
    FORMAT(FRACTAL_NZ_C0_2),
    FORMAT(FRACTAL_NZ_C0_4),
    FORMAT(FRACTAL_NZ_C0_8),
};

enum { FORMAT_MAX = 255 };

const char *tk_format_constant(unsigned value) {
    if (value == FORMAT_MAX)
        return "FORMAT_MAX";
    return value < TK_COUNT_OF(constants) ? constants[value] : NULL;
}

const char *tk_format_name(tk_format format) {
    return (unsigned)format < TK_COUNT_OF(constants) ? constants[format] + strlen("FORMAT_") : NULL;
}

tk_status tk_format_parse(const char *text, tk_format *format, tk_error *error) {
    char buffer[TK_WORD_SIZE];
    const char *word = tk_bare_word(text, strlen(text), buffer);
    word = tk_without_prefix(tk_without_prefix(tk_without_prefix(word, "C_FORMAT_"), "ACL_"), "FORMAT_");
    if (strcasecmp(word, "NZ") == 0)
        word = "FRACTAL_NZ";

    for (tk_format each = 0; tk_format_name(each); each++)
        if (strcasecmp(word, tk_format_name(each)) == 0) {
            *format = each;
            return TK_OK;
        }

    const char *nearest = NULL;
    for (tk_format each = 0; tk_format_name(each); each++)
        nearest = tk_nearer_name(word, nearest, tk_format_name(each));
    return tk_fail_unknown_name(error, "format", text, nearest, "ND, NCHW, NHWC, NC1HWC0 or FRACTAL_NZ");
}
