/* What the toolkit's headers would have declared: constants, scalar types, and the structs that operators
 * nest in their TilingData. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "source/files/workspace.h"

/* In `fields` each word ends in a space. A scalar type's name sets the type of the fields after it. */
static const struct {
    const char *name, *fields;
} structs[] = {
    {"ConfusionTransposeTiling",
     "uint32_t param0 param1 param2 param3 param4 param5 param6 param7 param8 param9 param10 param11 "
     "param12 param13 param14 param15 param16 param17 "},
    {"LayerNormSeparateTiling",
     "uint32_t aLength rLength halfAddRepeatTimes rHeadLength float k2Rec k2RRec uint32_t inputXSize "
     "meanVarSize numberOfTmpBuf varianceTmpTensorPos varianceTmpTensorSize tmpBufSize oneTmpSize "
     "firstTmpStartPos secondTmpStartPos thirdTmpStartPos loopRound inputRoundSize inputTailSize "
     "inputTailPos meanVarRoundSize meanVarTailSize meanVarTailPos arCurLength aCurLength float "
     "rValueBack "},
    {"LayerNormTiling",
     "uint32_t bLength sLength hLength originalHLength inputXSize meanVarSize numberOfTmpBuf "
     "meanTmpTensorPos meanTmpTensorSize varianceTmpTensorPos varianceTmpTensorSize tmpBufSize "
     "oneTmpSize firstTmpStartPos secondTmpStartPos thirdTmpStartPos loopRound inputRoundSize "
     "inputTailSize inputTailPos meanVarRoundSize meanVarTailSize meanVarTailPos bshCurLength "
     "bsCurLength float lastDimValueBack "},
    {"Mc2CcTiling", "uint8_t reserved[512] "},
    {"Mc2HcommCfg",
     "uint8_t skipLocalRankCopy skipBufferWindowCopy stepSize char reserved[13] groupName[128] "
     "algConfig[128] uint32_t opType reduceType "},
    {"Mc2InitTiling", "uint8_t reserved[64] "},
    {"Mc2ServerCfg",
     "uint32_t version uint8_t debugMode sendArgIndex recvArgIndex commOutArgIndex reserved[8] "},
    {"SoftMaxTiling",
     "uint32_t srcM srcK srcSize outMaxM outMaxK outMaxSize splitM splitK splitSize reduceM reduceK "
     "reduceSize rangeM tailM tailSplitSize tailReduceSize "},
    {"TCubeTiling",
     "int32_t usedCoreNum M N Ka Kb singleCoreM singleCoreN singleCoreK baseM baseN baseK depthA1 "
     "depthB1 stepM stepN isBias transLength iterateOrder shareMode shareL1Size shareL0CSize shareUbSize "
     "batchM batchN singleBatchM singleBatchN stepKa stepKb depthAL1CacheUB depthBL1CacheUB dbL0A dbL0B "
     "dbL0C ALayoutInfoB ALayoutInfoS ALayoutInfoN ALayoutInfoG ALayoutInfoD BLayoutInfoB BLayoutInfoS "
     "BLayoutInfoN BLayoutInfoG BLayoutInfoD CLayoutInfoB CLayoutInfoS1 CLayoutInfoN CLayoutInfoG "
     "CLayoutInfoS2 BatchNum mxTypePara "},
    {"TopkTiling",
     "int32_t tmpLocalSize allDataSize innerDataSize uint32_t sortRepeat int32_t mrgSortRepeat "
     "kAlignFourBytes kAlignTwoBytes maskOffset maskVreducev2FourBytes maskVreducev2TwoBytes "
     "mrgSortSrc1offset mrgSortSrc2offset mrgSortSrc3offset mrgSortTwoQueueSrc1Offset "
     "mrgFourQueueTailPara1 mrgFourQueueTailPara2 srcIndexOffset uint32_t copyUbToUbBlockCount int32_t "
     "topkMrgSrc1MaskSizeOffset topkNSmallSrcIndexOffset uint32_t vreduceValMask0 vreduceValMask1 "
     "vreduceIdxMask0 vreduceIdxMask1 uint16_t vreducehalfValMask0 vreducehalfValMask1 "
     "vreducehalfValMask2 vreducehalfValMask3 vreducehalfValMask4 vreducehalfValMask5 "
     "vreducehalfValMask6 vreducehalfValMask7 "},
};

_Static_assert(TK_COUNT_OF(structs) <= TK_VENDOR_STRUCT_SLOTS, "a workspace keeps each struct");

static const struct {
    const char *name;
    tk_vendor_name builtin;
    uint32_t value;
} names[] = {
    {"__cplusplus", BUILTIN_MACRO, 201703},
    {"ASCENDC_TPL_1_BW", BUILTIN_MACRO, 1},
    {"ASCENDC_TPL_2_BW", BUILTIN_MACRO, 2},
    {"ASCENDC_TPL_4_BW", BUILTIN_MACRO, 4},
    {"ASCENDC_TPL_8_BW", BUILTIN_MACRO, 8},
    {"ASCENDC_TPL_UI_RANGE", BUILTIN_MACRO, TK_MODE_RANGE},
    {"ASCENDC_TPL_UI_LIST", BUILTIN_MACRO, TK_MODE_LIST},
    {"ASCENDC_TPL_UI_MIX", BUILTIN_MACRO, TK_MODE_MIX},
    {"ASCENDC_TPL_INPUT_BIAS", BUILTIN_MACRO, TK_INPUT_BIAS},
    {"ASCENDC_TPL_OUTPUT_BIAS", BUILTIN_MACRO, TK_OUTPUT_BIAS},
    {"ASCENDC_TPL_DTYPE", BUILTIN_MACRO, 0},
    {"ASCENDC_TPL_FORMAT", BUILTIN_MACRO, 1},
    {"ASCENDC_TPL_UINT", BUILTIN_MACRO, 2},
    {"ASCENDC_TPL_BOOL", BUILTIN_MACRO, 3},
    {"ASCENDC_TPL_KERNEL_TYPE", BUILTIN_CONSTANT, 4},
    {"ASCENDC_TPL_DETERMINISTIC", BUILTIN_CONSTANT, 5},
    {"ASCENDC_TPL_SHARED_KERNEL_TYPE", BUILTIN_CONSTANT, 6},
    {"size_t", BUILTIN_SCALAR, TK_FIELD_UINT64},
    {"uintptr_t", BUILTIN_SCALAR, TK_FIELD_UINT64},
    {"nullptr_t", BUILTIN_SCALAR, TK_FIELD_UINT64},
    {"intptr_t", BUILTIN_SCALAR, TK_FIELD_INT64},
    {"ptrdiff_t", BUILTIN_SCALAR, TK_FIELD_INT64},
    {"ssize_t", BUILTIN_SCALAR, TK_FIELD_INT64},
    {"float32_t", BUILTIN_SCALAR, TK_FIELD_FLOAT},
    {"float16_t", BUILTIN_SCALAR, TK_FIELD_FLOAT16},
    {"DataType", BUILTIN_SCALAR, TK_FIELD_INT32},
    {"Format", BUILTIN_SCALAR, TK_FIELD_INT32},
    {"BroadcastSch", BUILTIN_SCHEDULER, 0},
};

static void declare(tk_workspace *workspace, const char *name, tk_vendor_name builtin, size_t value) {
    tk_symbol *symbol = tk_workspace_intern(workspace, name, strlen(name), W_NAME);
    if (symbol) {
        symbol->builtin = (uint8_t)builtin;
        symbol->builtin_value = (uint32_t)value;
    }
}

static void declare_family(tk_workspace *workspace, tk_constant_family family, tk_vendor_name builtin) {
    for (unsigned value = 0; value < TK_CONSTANT_LIMIT; value++) {
        const char *name = tk_constant_name(family, value);
        if (name)
            declare(workspace, name, builtin, value);
        if (name && builtin == BUILTIN_ENUMERATOR) {
            char c_name[64];
            snprintf(c_name, sizeof c_name, "C_%s", name);
            declare(workspace, c_name, BUILTIN_CONSTANT, value);
        }
    }
}

bool tk_vendor_declare(tk_workspace *workspace) {
    declare_family(workspace, TK_CONSTANTS_DTYPE, BUILTIN_ENUMERATOR);
    declare_family(workspace, TK_CONSTANTS_FORMAT, BUILTIN_ENUMERATOR);
    declare_family(workspace, TK_CONSTANTS_KERNEL_TYPE, BUILTIN_CONSTANT);
    declare_family(workspace, TK_CONSTANTS_TPL_KERNEL_TYPE, BUILTIN_MACRO);
    for (tk_field_type type = TK_FIELD_INT8; tk_field_type_name(type); type++)
        declare(workspace, tk_field_type_name(type), BUILTIN_SCALAR, type);
    for (size_t i = 0; i < TK_COUNT_OF(names); i++)
        declare(workspace, names[i].name, names[i].builtin, names[i].value);
    for (size_t i = 0; i < TK_COUNT_OF(structs); i++)
        declare(workspace, structs[i].name, BUILTIN_STRUCT, i);
    return tk_workspace_ok(workspace);
}

static tk_struct *make_struct(tk_workspace *workspace, size_t index, tk_struct_style style) {
    enum { MOST_FIELDS = 64, PACK = 8 };
    tk_field fields[MOST_FIELDS];
    tk_struct_desc desc = {.name = structs[index].name,
                           .style = style,
                           .fields = fields,
                           .pack = style == TK_STRUCT_PLAIN ? PACK : 0};
    tk_field_type type = TK_FIELD_UINT8;
    for (const char *at = structs[index].fields; *at; at = strchr(at, ' ') + 1) {
        size_t length = strcspn(at, " [");
        const tk_symbol *word = tk_workspace_intern(workspace, at, length, W_NAME);
        if (!word)
            return NULL;
        if (word->builtin == BUILTIN_SCALAR)
            type = (tk_field_type)word->builtin_value;
        else
            fields[desc.field_count++] =
                (tk_field){.name = word->text,
                           .type = type,
                           .count = at[length] == '[' ? strtoul(at + length + 1, NULL, 10) : 0};
    }
    tk_struct *layout = NULL;
    tk_options options = {.allocator = &workspace->arena.allocator};
    tk_workspace_got(workspace, tk_struct_new(&desc, &options, &layout, NULL) == TK_OK);
    return layout;
}

const tk_struct *tk_vendor_struct(tk_workspace *workspace, size_t index, tk_struct_style style) {
    tk_struct **slot = &workspace->vendor_structs[index][style];
    return *slot ? *slot : (*slot = make_struct(workspace, index, style));
}

bool tk_vendor_owns_header(const char *name) {
    static const char *const prefixes[] = {"acl/",
                                           "aclnn/",
                                           "adv_api/",
                                           "ascendc/",
                                           "basic_api/",
                                           "bits/",
                                           "c_api/",
                                           "exe_graph/",
                                           "graph/",
                                           "gtest/",
                                           "hccl/",
                                           "kernel_basic_intf.h",
                                           "kernel_cube_intf.h",
                                           "kernel_operator",
                                           "kernel_tiling/",
                                           "kernel_type.h",
                                           "kernel_utils.h",
                                           "kernel_vec_intf.h",
                                           "lib/",
                                           "log/",
                                           "opdev/",
                                           "platform/",
                                           "register/",
                                           "securec.h",
                                           "simt_api/",
                                           "sys/",
                                           "tiling/",
                                           "utils/",
                                           "assert.h",
                                           "float.h",
                                           "limits.h",
                                           "math.h",
                                           "stddef.h",
                                           "stdint.h",
                                           "stdio.h",
                                           "stdlib.h",
                                           "string.h",
                                           "unistd.h"};
    for (size_t i = 0; i < TK_COUNT_OF(prefixes); i++)
        if (strncmp(name, prefixes[i], strlen(prefixes[i])) == 0)
            return true;
    /* C++'s own headers have no extension. Upper case means a macro that nobody defined. */
    return name[strspn(name, "abcdefghijklmnopqrstuvwxyz_")] == '\0';
}
