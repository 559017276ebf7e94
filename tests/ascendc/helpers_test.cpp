// The parts of the headers that need no operator around them.
#include <tilekey/ascendc/host.h>
#include <tilekey/ascendc/host/arithmetic.h>
#include <tilekey/ascendc/host/const_utils.h>
#include <tilekey/ascendc/host/half.h>
#include <tilekey/ascendc/host/infer_utils.h>
#include <tilekey/ascendc/host/platform_manager.h>
#include <tilekey/ascendc/host/platform_utils.h>
#include <tilekey/ascendc/host/reduce_utils.h>
#include <tilekey/ascendc/host/template_key.h>
#include <tilekey/ascendc/host/tiling_base.h>
#include <tilekey/ascendc/host/tiling_utils.h>

#include "ascendc/chip_figures.hpp"

// Last, because it has a macro named fail.
#include <check.h>

using namespace Ops::Base;

namespace {

using gert::Shape;

struct Lines : tilekey::Log {
    explicit Lines(int level = DLOG_ERROR) : Log(level) {}
    void write(int, const char *, int, const char *line) override { text += string(line) + "\n"; }
    string text;
};

// A call with these inputs, each its own IR input, and one output.
struct Call : gert::ComputeNodeInfo {
    explicit Call(std::initializer_list<gert::Tensor> given) : tensors(given) {
        for (gert::Tensor &tensor : tensors) {
            inputs.declare(1);
            inputs.tensors.push_back(&tensor);
        }
        outputs.declare(1);
        outputs.tensors.push_back(&output);
    }

    vector<gert::Tensor> tensors;
    gert::Tensor output;
};

gert::Tensor tensor(std::initializer_list<int64_t> dims, ge::DataType dtype = ge::DT_FLOAT,
                    void *data = nullptr) {
    return {{dims, dims}, {}, gert::kOnHost, dtype, data};
}

fe::PlatFormInfos figures_of(const char *name) {
    const tk_platform *platform = nullptr;
    ck_assert_int_eq(tk_platform_find(name, &platform, nullptr), TK_OK);
    return tilekey::chip_figures(*platform, tk_platform_short_soc(platform), tk_platform_npu_arch(platform));
}

START_TEST(dtypes_and_formats_agree_with_the_library) {
    for (int number = 0; number < TK_DTYPE_LIMIT; number++) {
        auto dtype = static_cast<ge::DataType>(number);
        if (!tk_dtype_name(static_cast<tk_dtype>(number)))
            continue;
        string name = ToString(dtype);
        ck_assert_str_eq(name.c_str(), tk_constant_name(TK_CONSTANTS_DTYPE, number));
        ck_assert(ge::TypeUtils::SerialStringToDataType(name) == dtype);
        if (tk_dtype_kind_of(static_cast<tk_dtype>(number)) != TK_KIND_OPAQUE)
            ck_assert_int_eq(ge::GetSizeInBytes(8, dtype), tk_dtype_bits(static_cast<tk_dtype>(number)));
    }
    for (int number = 0; number < ge::FORMAT_END; number++)
        ck_assert("FORMAT_" + ToString(static_cast<ge::Format>(number)) ==
                  tk_constant_name(TK_CONSTANTS_FORMAT, number));
    ck_assert_int_eq(ge::GetSizeInBytes(3, ge::DT_INT4), 2);
    ck_assert_int_eq(ge::GetSizeInBytes(INT64_MAX, ge::DT_FLOAT), -1);
    int32_t format = ge::GetFormatFromSubAndC0(ge::FORMAT_FRACTAL_Z, 3, 5);
    ck_assert(ge::GetPrimaryFormat(format) == ge::FORMAT_FRACTAL_Z && ge::GetSubFormat(format) == 3 &&
              ge::GetC0Value(format) == 16);
}
END_TEST

START_TEST(shapes_keep_the_devices_quirks) {
    Shape shape{2, 3};
    shape.SetDim(3, 7);
    ck_assert_uint_eq(shape.GetDimNum(), 3);
    ck_assert(shape.GetDim(Shape::kMaxDimNum) == Shape::kInvalidDimValue);
    ck_assert((Shape{1LL << 32, 1LL << 32}.GetShapeSize() == Shape::kInvalidDimValue));
    ck_assert(Shape().GetShapeSize() == 1 && ge::Shape().GetShapeSize() == 0);
    ck_assert((ge::Shape({4, -1}).GetShapeSize() == -1 && ge::Shape({-2}).GetDimNum() == 0));

    Shape expanded{5, 6};
    ck_assert_uint_eq(gert::ExpandDimsType("1001").Expand(expanded), ge::GRAPH_SUCCESS);
    ck_assert((expanded == Shape{1, 5, 6, 1}));
    ck_assert((EnsureNotScalar(Shape()) == Shape{1}));
}
END_TEST

START_TEST(arithmetic_survives_zero_and_overflow) {
    ck_assert(CeilDiv(7, 2) == 4 && CeilDiv(-7, 2) == -3 && CeilDiv(-7, -2) == 4 && CeilDiv(7, 0) == 7);
    ck_assert(CeilDiv(UINT64_MAX, uint64_t{2}) == uint64_t{1} << 63);
    ck_assert(FloorDiv(7, 2) == 3 && FloorDiv(7, 0) == 7 && FloorAlign(70, 32) == 64 &&
              FloorAlign(70, 0) == 0);
    ck_assert(CeilAlign(33, 32) == 64 && CeilAlign(33, 0) == 0 && CeilAlign(INT32_MAX - 1, 32) == INT32_MAX);
    ck_assert(LastPow2(0) == 1 && LastPow2(64) == 64 && LastPow2(127) == 64);
    ck_assert(IsFloatEqual(1.0f, 1.0f + 1e-7f) && !IsFloatEqual(1.0f, 1.001f) && !IsFloatEqual(NAN, NAN));

    SplitResult split;
    ck_assert(SplitIntoEqualByParts(9, 4, split) && split.splitCount == 3 && split.splitTailFactor == 3);
    ck_assert(SplitIntoEqualByFactor(10, 4, split) && split.splitCount == 3 && split.splitTailFactor == 2);
    ck_assert(SplitIntoEqualByFactor(3, 4, split) && split.splitFactor == 0 && split.splitTailFactor == 3);
    ck_assert(!SplitIntoEqualByParts(0, 4, split));

    ck_assert(fp16_t(1.5f).val == 0x3E00 && fp16_t(uint16_t{0x4000}).toFloat() == 2 &&
              fp16_t(2049).toFloat() == 2048);
    ck_assert(float(bfloat16(0x3FC0, bfloat16::from_bits())) == 1.5f);
    ck_assert(bfloat16(1.5f).value == 0x3FC0 && float(bfloat16(257)) == 256);
}
END_TEST

START_TEST(broadcasting_and_reducing_infer_shapes) {
    Lines log;
    Call call{tensor({4, 1, -1, -1}), tensor({3, 5, 1}), tensor({2, 1, 1})};
    gert::InferShapeContext context(call);
    ck_assert_uint_eq(InferShape4Broadcast(&context), ge::GRAPH_SUCCESS);
    ck_assert((call.output.GetOriginShape() == Shape{4, 3, 5, -1}));
    ck_assert_uint_eq(InferShape4Broadcast(&context, 3), ge::GRAPH_FAILED);
    ck_assert_str_eq(log.text.c_str(), "the shapes [4, 3, 5, -1] and [2, 1, 1] do not broadcast\n");

    int32_t axes[] = {-1, 0};
    for (bool keep : {false, true}) {
        Call reduction{tensor({2, 3, 4}), tensor({2}, ge::DT_INT32, axes)};
        tk_attr keep_dims{};
        keep_dims.kind = TK_ATTR_BOOL;
        keep_dims.boolean = keep;
        reduction.attrs.append(keep_dims);
        gert::InferShapeContext reducing(reduction);
        ck_assert_uint_eq(InferShape4Reduce(&reducing), ge::GRAPH_SUCCESS);
        ck_assert((reduction.output.GetOriginShape() == (keep ? Shape{1, 3, 1} : Shape{3})));

        Shape read;
        int64_t first = 0;
        ck_assert((GetConstIntToShape(&reducing, 1, read) && read == Shape{-1, 0}));
        ck_assert(GetConstInt(&reducing, 1, first) && first == -1 && !GetConstInt(&reducing, 0, first));
        Call unknown{tensor({2}), tensor({-1}, ge::DT_INT32, axes + 1)};
        gert::InferShapeContext inferring(unknown);
        ck_assert(GetConstInt(&inferring, 1, first) && first == 0);
    }
    Shape line{8}, reduced;
    const int64_t past = 1;
    ck_assert_uint_eq(ReduceDimsWithKeepDims(&line, &past, 1, &reduced), ge::GRAPH_FAILED);
}
END_TEST

START_TEST(secure_functions_stay_in_their_room) {
    char bytes[8] = "abcdefg";
    ck_assert(memset_s(bytes, 2, 'x', 4) != EOK && string(bytes) == "xxcdefg");
    ck_assert(memcpy_s(bytes, 3, "123", 3) == EOK && string(bytes) == "123defg");
    ck_assert(memcpy_s(bytes, 3, "1234", 4) != EOK && bytes[0] == 0 && bytes[3] == 'd');
    ck_assert(memcpy_s(bytes, 0, "", 0) == ERANGE && memset_s(nullptr, 1, 0, 1) == EINVAL);
    ck_assert(strcpy_s(bytes, 8, "abc") == EOK && strcat_s(bytes, 8, "defg") == EOK &&
              string(bytes) == "abcdefg");
    ck_assert(strcat_s(bytes, 8, "h") != EOK && bytes[0] == 0);
    ck_assert(snprintf_s(bytes, 8, 3, "%d", 12345) == -1 && string(bytes) == "123");
    ck_assert(sprintf_s(bytes, 8, "%d", 12345) == 5 && sprintf_s(bytes, 4, "%d", 12345) == -1 &&
              bytes[0] == 0);
}
END_TEST

START_TEST(a_line_is_evaluated_only_if_it_is_wanted) {
    Lines log(DLOG_WARN);
    int evaluated = 0;
    OP_LOGI("Op", "%d", ++evaluated);
    OP_LOGW("a line with no subject");
    REPORT_INNER_ERR_MSG("EZ9999", "reported %d\n", 1);
    REPORT_INNER_ERR_MSG("EZ9999", "reported again");
    OP_LOGE_FOR_INVALID_SHAPES_WITH_REASON("Op", "x, y", string("[1], [2]"), "they differ");
    ck_assert_int_eq(evaluated, 0);
    ck_assert_str_eq(log.text.c_str(),
                     "a line with no subject\nreported 1\nx, y have the shapes [1], [2]: they differ\n");
}
END_TEST

ASCENDC_TPL_ARGS_DECL(Sample, ASCENDC_TPL_BOOL_DECL(FLAG, 0, 1),
                      ASCENDC_TPL_UINT_DECL(RANGED, 4, ASCENDC_TPL_UI_RANGE, 2, 10, 12, 20, 21),
                      ASCENDC_TPL_UINT_DECL(MIXED, 4, ASCENDC_TPL_UI_MIX, 1, 0, 2, 64, 32),
                      ASCENDC_TPL_DTYPE_DECL(TYPE, 10, 20));

START_TEST(a_key_is_the_vendors_even_when_it_is_wrong) {
    Lines log;
    ck_assert_uint_eq(GET_TPL_TILING_KEY(true, 21, 32, 20), 1 | 4 << 1 | 4 << 5 | 20 << 9);
    ck_assert_uint_eq(GET_TPL_TILING_KEY(2, 10), 2);
    ck_assert(log.text.empty() && GET_TPL_TILING_KEY(0, 13, 0, 10) == INVALID_TILING_KEY);
    ck_assert_str_eq(log.text.c_str(), "RANGED is 13, which its ASCENDC_TPL_UINT_DECL does not list\n");
}
END_TEST

BEGIN_TILING_DATA_DEF(Inner)
TILING_DATA_FIELD_DEF(uint32_t, value);
END_TILING_DATA_DEF;

BEGIN_TILING_DATA_DEF(Outer)
TILING_DATA_FIELD_DEF(uint8_t, first);
TILING_DATA_FIELD_DEF_STRUCT(Inner, inner);
END_TILING_DATA_DEF;

// Operators hand a nested struct to a shared tiling class by assigning it.
START_TEST(a_copy_of_a_tiling_struct_writes_into_the_original) {
    Lines log;
    Outer mine, helpers;
    helpers.inner = mine.inner;
    helpers.inner.set_value(7);
    uint32_t words[4] = {};
    mine.SaveToBuffer(words, sizeof words);
    ck_assert(mine.GetDataSize() == 16 && words[2] == 7 && log.text.empty());
    mine.SaveToBuffer(words, 8);
    ck_assert_str_eq(log.text.c_str(), "SaveToBuffer saved nothing: Outer has 16 bytes, and the buffer 8\n");
}
END_TEST

START_TEST(chips_have_their_figures) {
    using namespace platform_ascendc;
    fe::PlatFormInfos a2 = figures_of("910B3"), inference = figures_of("310P3");
    PlatformAscendC chip(&a2);
    uint64_t told, whole;
    chip.ReserveLocalMemory(ReservedSize::RESERVED_SIZE_16K);
    chip.GetCoreMemSize(CoreMemType::UB, told);
    a2.GetLocalMemSize(fe::LocalMemType::UB, whole);
    ck_assert(whole == 192 * 1024 && told == whole - 256 - 16 * 1024);
    ck_assert(chip.GetCoreNumAic() == 20 && chip.GetCoreNumAiv() == 40 && chip.GetCoreNum() == 40);
    ck_assert(chip.CalcTschBlockDim(39, 20, 40) == 20 && chip.CalcTschBlockDim(41, 20, 40) == 0);
    ck_assert(PlatformAscendC(&inference).GetCoreNumAiv() == 8 &&
              PlatformAscendC(&inference).GetCoreNumVector() == 7);

    fe::PlatformInfo info;
    fe::OptionalInfo options;
    fe::PlatformInfoManager &manager = fe::PlatformInfoManager::Instance();
    ck_assert_uint_eq(manager.GetPlatformInfoWithOutSocVersion(info, options), ge::FAILED);
    tilekey::CurrentPlatform current(a2);
    ck_assert_uint_eq(manager.GetPlatformInfoWithOutSocVersion(info, options), ge::SUCCESS);
    ck_assert(info.str_info.short_soc_version == "Ascend910B" && options.soc_version == "Ascend910B3");
    ck_assert_uint_eq(info.ai_core_intrinsic_dtype_map.at("Intrinsic_fix_pipe_l0c2out").size(), 3);
}
END_TEST

struct Steps : TilingBaseClass {
    Steps(gert::TilingContext *context, char failing) : TilingBaseClass(context), failing_(failing) {}

    ge::graphStatus GetShapeAttrsInfo() override { return take('s'); }
    ge::graphStatus GetPlatformInfo() override { return take('p'); }
    bool IsCapable() override { return take('c') == ge::GRAPH_SUCCESS; }
    ge::graphStatus DoOpTiling() override { return take('o'); }
    ge::graphStatus DoLibApiTiling() override { return take('l'); }
    ge::graphStatus GetWorkspaceSize() override { return take('w'); }
    ge::graphStatus PostTiling() override { return take('t'); }
    uint64_t GetTilingKey() const override { return 42; }

    ge::graphStatus take(char step) {
        taken += step;
        return step == failing_ ? ge::GRAPH_FAILED : ge::GRAPH_SUCCESS;
    }

    string taken;
    char failing_;
};

START_TEST(a_tiling_context_is_made_of_plain_parts) {
    Call call{tensor({4})};
    gert::TensorV2 view(tensor({2, 2}), {1, 2}, 3);
    call.inputs.declare(0);
    call.inputs.declare(1);
    call.inputs.tensors.push_back(&view);
    fe::PlatFormInfos figures = figures_of("950");
    auto block = gert::TilingData::CreateCap(12);
    auto *data = reinterpret_cast<gert::TilingData *>(block.get());
    gert::TilingContext context(call, {&figures, nullptr, data});

    ck_assert(!context.InputIsView(0) && context.GetInputOffset(0) == -1 &&
              !context.GetOptionalInputShape(1));
    ck_assert(context.GetRequiredInputStride(2)->GetStride(1) == 2 && context.GetInputOffset(1) == 3);
    ck_assert(IsRegbaseSocVersion(&context) && GetUbSize(&context) == 248 * 1024);
    ck_assert(data->Append(int64_t{1}) == ge::GRAPH_SUCCESS && data->Append(int64_t{2}) == ge::GRAPH_FAILED);
    ck_assert(!context.GetTilingData<Shape>() && context.GetTilingData<gert::Dim3>() &&
              context.data_type() == "gert::Dim3");

    Steps incapable(&context, 'c'), failing(&context, 'l'), whole(&context, 0);
    ck_assert(incapable.DoTiling() == ge::GRAPH_PARAM_INVALID && incapable.taken == "spc");
    ck_assert(failing.DoTiling() == ge::GRAPH_FAILED && failing.taken == "spcol" &&
              context.GetTilingKey() == 0);
    ck_assert(whole.DoTiling() == ge::GRAPH_SUCCESS && whole.taken == "spcolwt" &&
              context.GetTilingKey() == 42);
}
END_TEST

START_TEST(a_graphs_operator_holds_what_it_is_given) {
    ge::Operator op("node", "Concat");
    op.UpdateInputDesc("x0", ge::TensorDesc(ge::Shape({2}), ge::FORMAT_NCHW, ge::DT_INT8));
    op.UpdateInputDesc("x1", ge::TensorDesc(ge::Shape({3})));
    op.SetAttr("N", 2);
    int count = 0;
    float wrong;
    ck_assert(op.GetDynamicInputNum("x") == 2 && op.GetDynamicInputDesc("x", 1).GetShape().GetDim(0) == 3);
    ck_assert(op.GetInputDesc(0).GetDataType() == ge::DT_INT8 &&
              op.GetInputDescByName("y").GetShape().GetDimNum() == 0);
    ck_assert(op.GetAttr("N", count) == ge::GRAPH_SUCCESS && count == 2 &&
              op.GetAttr("N", wrong) == ge::GRAPH_FAILED);
}
END_TEST

} // namespace

int main() {
    Suite *suite = suite_create("ascendc");
    TCase *helpers = tcase_create("helpers");
    for (const TTest *test :
         {dtypes_and_formats_agree_with_the_library, shapes_keep_the_devices_quirks,
          arithmetic_survives_zero_and_overflow, broadcasting_and_reducing_infer_shapes,
          secure_functions_stay_in_their_room, a_line_is_evaluated_only_if_it_is_wanted,
          a_key_is_the_vendors_even_when_it_is_wrong, a_copy_of_a_tiling_struct_writes_into_the_original,
          chips_have_their_figures, a_tiling_context_is_made_of_plain_parts,
          a_graphs_operator_holds_what_it_is_given})
        tcase_add_test(helpers, test);
    tcase_set_timeout(helpers, 0);
    suite_add_tcase(suite, helpers);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed != 0;
}
