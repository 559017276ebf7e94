#include "ascendc/chip_figures.hpp"

namespace tilekey {
namespace {

// What a tk_platform does not hold, as the first chip of each family has it. Null is absent.
struct Family {
    const char *core_version, *core_types, *combination, *memory, *megahertz, *ddr_rate, *l2_rate;
    const char *fixpipe_buffer, *bias_table, *register_width;
    const char *mmad, *l0c_to_out, *l0c_to_ub, *l1_to_ub, *l1_to_bias, *out_to_l1; // the dtypes of each
};

constexpr char ANY_WIDTH[] = "u8,s8,f16,u16,s16,f32,s32,u32";
constexpr char WITH_BF16[] = "u8,s8,f16,bf16,u16,s16,f32,s32,u32";
constexpr char WIDE[] = "f16,u16,s16,f32,s32,u32";
constexpr char FIXPIPE[] = "f32,s32,f16";

// clang-format off
// By tk_family. Of the cube's dtypes, only the plain ones are listed.
constexpr Family families[] = {
    {"AIC-C-220", SPLIT_CORES, "split", "68719476736", "1850", "32", "110", "2048", "1024", nullptr,
     "u8,s8,f162f16,f162f32,h322f32,f322f32", FIXPIPE, nullptr, nullptr, ANY_WIDTH, WITH_BF16},
    {"AIC-M-200", "AICore,VectorCore", nullptr, "24000000000", "1060", "17", "114", nullptr, nullptr, nullptr,
     "u8,s8,s4,f162f16,f162f32", nullptr, WIDE, ANY_WIDTH, nullptr, nullptr},
    {"AIC-M-300", "AICore,VectorCore,CubeCore", "fuse,split", "34359738368", "1224", "17", "256", "2048", "1024", "256",
     "s8,s4,f162f32,bf162f32,h322f32,f322f32", FIXPIPE, nullptr, ANY_WIDTH, ANY_WIDTH, WITH_BF16},
    {"AIC-C-310", SPLIT_CORES, "split", "137438953472", "1650", "31", "100", "4096", "4096", "256",
     "s8,s4,f162f32,bf162f32,h322f32,f322f32", FIXPIPE, nullptr, ANY_WIDTH, WITH_BF16, WITH_BF16},
    {"AIC-C-100", "AICore", nullptr, nullptr, "1000", "32", "110", nullptr, nullptr, nullptr,
     "u8,s8,f162f16,f162f32", nullptr, WIDE, ANY_WIDTH, nullptr, nullptr},
};
// clang-format on
static_assert(std::size(families) == TK_FAMILY_910A + 1);

struct Figure {
    Figure(const char *name, const char *text) : key(text ? name : nullptr), value(text ? text : "") {}
    Figure(const char *name, uint64_t number) : key(name), value(std::to_string(number)) {}

    const char *key;
    std::string value;
};

// The 310P has one vector core fewer than it has AI cores, but for the largest, which has 8 for 10.
uint64_t vector_core_count(const tk_platform &platform) {
    if (platform.family == TK_FAMILY_310P)
        return std::min(platform.vector_cores - 1, 8u);
    return platform.family == TK_FAMILY_910A ? 0 : platform.vector_cores;
}

} // namespace

fe::PlatFormInfos chip_figures(const tk_platform &platform, const char *short_soc, uint32_t npu_arch) {
    const Family &family = families[platform.family];
    bool is_split = family.core_types == SPLIT_CORES;
    uint64_t kept = platform.family == TK_FAMILY_910B ? KEPT_BY_910B : 0;

    fe::PlatFormInfos figures;
    auto set = [&](const char *name, std::initializer_list<Figure> list) {
        fe::PlatFormInfos::Section section;
        for (const Figure &figure : list)
            if (figure.key)
                section.emplace(figure.key, figure.value);
        figures.SetPlatformRes(name, section);
    };
    set("version", {{"SoC_version", platform.name},
                    {"Short_SoC_version", short_soc},
                    {"AIC_version", family.core_version},
                    {"NpuArch", npu_arch}});
    set("SoCInfo", {{"ai_core_cnt", is_split ? platform.cube_cores : platform.vector_cores},
                    {"cube_core_cnt", platform.cube_cores},
                    {"vector_core_cnt", vector_core_count(platform)},
                    {"core_type_list", family.core_types},
                    {"cube_vector_combine", family.combination},
                    {"memory_size", family.memory},
                    {"l2_size", platform.l2_size},
                    {SYSTEM_WORKSPACE, platform.system_workspace}});
    set("AICoreSpec", {{"ub_size", platform.ub_size + kept},
                       {"l1_size", platform.l1_size + kept},
                       {"l0_a_size", platform.l0a_size},
                       {"l0_b_size", platform.l0b_size},
                       {"l0_c_size", platform.l0c_size},
                       {"ubblock_size", "32"},
                       {"cube_freq", family.megahertz},
                       {"fb0_size", family.fixpipe_buffer},
                       {"bt_size", family.bias_table},
                       {"vector_reg_width", family.register_width}});
    set("AICoreMemoryRates", {{"ddr_rate", family.ddr_rate}, {"l2_rate", family.l2_rate}});
    set("AICoreintrinsicDtypeMap", {{"Intrinsic_mmad", family.mmad},
                                    {"Intrinsic_fix_pipe_l0c2out", family.l0c_to_out},
                                    {"Intrinsic_data_move_l0c2ub", family.l0c_to_ub},
                                    {"Intrinsic_data_move_l12ub", family.l1_to_ub},
                                    {"Intrinsic_data_move_l12bt", family.l1_to_bias},
                                    {"Intrinsic_data_move_out2l1_nd2nz", family.out_to_l1}});
    figures.SetCoreNum(platform.vector_cores);
    return figures;
}

} // namespace tilekey
