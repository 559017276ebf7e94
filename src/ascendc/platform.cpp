// Reading a chip's figures. chip_figures.cpp writes them.
#include <tilekey/ascendc/host/platform_manager.h>

#include <sstream>
#include <stdexcept>

#include <tilekey/ascendc/host/log.h>

#include "ascendc/chip_figures.hpp"

namespace fe {

bool PlatFormInfos::Init() {
    *this = {};
    return true;
}

bool PlatFormInfos::GetPlatformRes(const std::string &section, const std::string &key,
                                   std::string &value) const {
    auto values = sections_.find(section);
    if (values == sections_.end() || !values->second.count(key))
        return false;
    value = values->second.at(key);
    return true;
}

bool PlatFormInfos::GetPlatformRes(const std::string &section, Section &values) const {
    if (!sections_.count(section))
        return false;
    values = sections_.at(section);
    return true;
}

void PlatFormInfos::SetPlatformRes(const std::string &section, const Section &values) {
    sections_[section] = values;
}

std::string PlatFormInfos::text(const char *section, const char *key) const {
    std::string value;
    GetPlatformRes(section, key, value);
    return value;
}

uint64_t PlatFormInfos::number(const char *section, const char *key) const {
    return std::strtoull(text(section, key).c_str(), nullptr, 10);
}

uint32_t PlatFormInfos::GetCoreNumByType(const std::string &kind) const {
    bool is_vector = kind == "VectorCore" || kind == "AIV" || kind == "MIX_AIV" || kind == "MIX_VECTOR_CORE";
    return number("SoCInfo", is_vector ? "vector_core_cnt" : "ai_core_cnt");
}

void PlatFormInfos::GetLocalMemSize(LocalMemType memory, uint64_t &bytes) const {
    switch (memory) {
    case LocalMemType::L0_A: bytes = number("AICoreSpec", "l0_a_size"); break;
    case LocalMemType::L0_B: bytes = number("AICoreSpec", "l0_b_size"); break;
    case LocalMemType::L0_C: bytes = number("AICoreSpec", "l0_c_size"); break;
    case LocalMemType::L1: bytes = number("AICoreSpec", "l1_size"); break;
    case LocalMemType::UB: bytes = number("AICoreSpec", "ub_size"); break;
    case LocalMemType::L2: bytes = number("SoCInfo", "l2_size"); break;
    case LocalMemType::HBM: bytes = number("SoCInfo", "memory_size"); break;
    default: bytes = 0;
    }
}

void PlatFormInfos::GetLocalMemBw(LocalMemType memory, uint64_t &bytes_per_cycle) const {
    bytes_per_cycle = memory == LocalMemType::L2    ? number("AICoreMemoryRates", "l2_rate")
                      : memory == LocalMemType::HBM ? number("AICoreMemoryRates", "ddr_rate")
                                                    : 0;
}

PlatFormInfos::Intrinsics PlatFormInfos::GetAICoreIntrinsicDtype() const {
    Section section;
    GetPlatformRes("AICoreintrinsicDtypeMap", section);
    Intrinsics intrinsics;
    for (const auto &[name, dtypes] : section) {
        std::istringstream list(dtypes);
        for (std::string dtype; std::getline(list, dtype, ',');)
            intrinsics[name].push_back(dtype);
    }
    return intrinsics;
}

// ---- Without a context ----

PlatformInfoManager &PlatformInfoManager::Instance() {
    static PlatformInfoManager manager;
    return manager;
}

uint32_t PlatformInfoManager::GetPlatformInfoWithOutSocVersion(PlatformInfo &platform,
                                                               OptionalInfo &options) {
    const PlatFormInfos *chip = tilekey::CurrentPlatform::get();
    if (!chip) {
        auto found = platform_info_map_.find(options_.soc_version);
        if (found == platform_info_map_.end())
            return ge::FAILED;
        platform = found->second;
        options = options_;
        return ge::SUCCESS;
    }
    auto count = [&](const char *key) { return static_cast<uint32_t>(chip->number("SoCInfo", key)); };
    auto size = [&](const char *key) { return chip->number("AICoreSpec", key); };
    platform = {{chip->text("version", "Short_SoC_version"), chip->text("version", "AIC_version")},
                {count("ai_core_cnt"), count("vector_core_cnt"), chip->number("SoCInfo", "l2_size")},
                {size("l0_a_size"), size("l0_b_size"), size("l0_c_size"), size("l1_size"), size("ub_size"),
                 size("ubblock_size")},
                chip->GetAICoreIntrinsicDtype()};
    options = {chip->text("version", "SoC_version"), count("ai_core_cnt")};
    return ge::SUCCESS;
}

uint32_t PlatformInfoManager::GetPlatformInfoWithOutSocVersion(PlatFormInfos &platform,
                                                               OptionalInfos &options) {
    if (!tilekey::CurrentPlatform::get())
        return ge::FAILED;
    platform = *tilekey::CurrentPlatform::get();
    PlatformInfo unwanted;
    return GetPlatformInfoWithOutSocVersion(unwanted, options.info);
}

} // namespace fe

namespace tilekey {

static thread_local fe::PlatFormInfos *current_platform;

CurrentPlatform::CurrentPlatform(fe::PlatFormInfos &platform) : outer_(current_platform) {
    current_platform = &platform;
}

CurrentPlatform::~CurrentPlatform() {
    current_platform = outer_;
}

fe::PlatFormInfos *CurrentPlatform::get() {
    return current_platform || !program_figures ? current_platform : program_figures();
}

} // namespace tilekey

namespace platform_ascendc {

constexpr uint32_t MIB = 1024 * 1024;

PlatformAscendC *PlatformAscendCManager::GetInstance(const char *) {
    static thread_local PlatformAscendC instance(nullptr);
    instance = PlatformAscendC(tilekey::CurrentPlatform::get());
    return tilekey::CurrentPlatform::get() ? &instance : nullptr;
}

const fe::PlatFormInfos &PlatformAscendC::figures() const {
    if (!platform_)
        throw std::invalid_argument("a PlatformAscendC was made from a null pointer");
    return *platform_;
}

SocVersion PlatformAscendC::GetSocVersion() const {
    static constexpr std::pair<const char *, SocVersion> versions[] = {
        {"Ascend910", SocVersion::ASCEND910},
        {"Ascend910B", SocVersion::ASCEND910B},
        {"Ascend910_93", SocVersion::ASCEND910B},
        {"Ascend310P", SocVersion::ASCEND310P},
        {"Ascend310B", SocVersion::ASCEND310B},
        {"Ascend950", SocVersion::ASCEND950},
        {"Ascend910_95", SocVersion::ASCEND950},
        {"Ascend350", SocVersion::ASCEND350},
        {"KirinX90", SocVersion::KIRINX90},
        {"Kirin9030", SocVersion::KIRIN9030},
        {"MC62", SocVersion::MC62},
        {"MC32DM11A", SocVersion::MC32DM11A}};
    std::string name = figures().text("version", "Short_SoC_version");
    for (const auto &[known, version] : versions)
        if (name == known)
            return version;
    return SocVersion::RESERVED_VERSION;
}

NpuArch PlatformAscendC::GetCurNpuArch() const {
    uint64_t arch = figures().number("version", "NpuArch");
    return arch ? static_cast<NpuArch>(arch) : NpuArch::DAV_RESV;
}

static uint32_t core_count(const fe::PlatFormInfos &figures, const char *key_if_split) {
    bool is_split = figures.text("SoCInfo", "core_type_list") == tilekey::SPLIT_CORES;
    return figures.number("SoCInfo", is_split ? key_if_split : "ai_core_cnt");
}

uint32_t PlatformAscendC::GetCoreNum() const {
    return figures().GetCoreNum();
}

uint32_t PlatformAscendC::GetCoreNumAic() const {
    return core_count(figures(), "cube_core_cnt");
}

uint32_t PlatformAscendC::GetCoreNumAiv() const {
    return core_count(figures(), "vector_core_cnt");
}

uint32_t PlatformAscendC::GetCoreNumVector() const {
    return GetSocVersion() == SocVersion::ASCEND310P ? figures().GetCoreNumByType("VectorCore") : 0;
}

uint32_t PlatformAscendC::CalcTschNumBlocks(uint32_t slices, uint32_t cube_cores,
                                            uint32_t vector_cores) const {
    uint32_t blocks = tilekey::mixed_blocks(slices, cube_cores, vector_cores);
    if (cube_cores == 0 || vector_cores / cube_cores != 2 || blocks <= cube_cores)
        return blocks;
    tilekey::log_line(DLOG_ERROR, nullptr, 0, "",
                      "%u slices need %u blocks, and there are only %u cube cores", slices, blocks,
                      cube_cores);
    return 0;
}

void PlatformAscendC::GetCoreMemSize(CoreMemType memory, uint64_t &bytes) const {
    if (memory == CoreMemType::FB || memory == CoreMemType::BT)
        bytes = figures().number("AICoreSpec", memory == CoreMemType::FB ? "fb0_size" : "bt_size");
    else
        figures().GetLocalMemSize(static_cast<fe::LocalMemType>(memory), bytes);
    if ((memory == CoreMemType::UB || memory == CoreMemType::L1) && GetSocVersion() == SocVersion::ASCEND910B)
        bytes -= tilekey::KEPT_BY_910B;
    if (memory == CoreMemType::UB)
        bytes -= reserved_;
}

void PlatformAscendC::GetCoreMemBw(CoreMemType memory, uint64_t &bytes_per_cycle) const {
    figures().GetLocalMemBw(static_cast<fe::LocalMemType>(memory), bytes_per_cycle);
}

uint32_t PlatformAscendC::GetVecRegLen() const {
    return figures().number("AICoreSpec", "vector_reg_width");
}

uint32_t PlatformAscendC::GetLibApiWorkSpaceSize() const {
    if (!figures().text("SoCInfo", tilekey::SYSTEM_WORKSPACE).empty())
        return figures().number("SoCInfo", tilekey::SYSTEM_WORKSPACE);
    switch (GetCurNpuArch()) {
    case NpuArch::DAV_RESV: return UINT32_MAX;
    case NpuArch::DAV_2201:
    case NpuArch::DAV_3510: return 16 * MIB;
    default: return 2 * MIB;
    }
}

uint32_t PlatformAscendC::GetResCubeGroupWorkSpaceSize() const {
    return GetSocVersion() == SocVersion::ASCEND910B ? MIB : UINT32_MAX;
}

} // namespace platform_ascendc
