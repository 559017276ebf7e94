// The chip for code that has no tiling context, such as inference.
#ifndef TILEKEY_ASCENDC_HOST_PLATFORM_MANAGER_H
#define TILEKEY_ASCENDC_HOST_PLATFORM_MANAGER_H

#include <tilekey/ascendc/host/platform.h>

namespace fe {

struct PlatformInfo {
    struct {
        std::string short_soc_version, aic_version;
    } str_info;
    struct {
        uint32_t ai_core_cnt, vector_core_cnt;
        uint64_t l2_size;
    } soc_info{};
    struct {
        uint64_t l0_a_size, l0_b_size, l0_c_size, l1_size, ub_size, ubblock_size;
    } ai_core_spec{};
    PlatFormInfos::Intrinsics ai_core_intrinsic_dtype_map;
};

struct OptionalInfo {
    std::string soc_version;
    uint32_t ai_core_num = 0;
};

class OptionalInfos {
public:
    bool Init() { return info = {}, true; }
    std::string GetSocVersion() const { return info.soc_version; }
    void SetSocVersion(const std::string &name) { info.soc_version = name; }
    uint32_t GetAICoreNum() const { return info.ai_core_num; }

    OptionalInfo info;
};

// Its calls give 0, or ge::FAILED if no chip is known.
class PlatformInfoManager {
public:
    static PlatformInfoManager &Instance();
    static PlatformInfoManager &GeInstance() { return Instance(); }

    // The chip of the call that is being planned. Outside one, the entry of `platform_info_map_` that
    // SetOptionalCompilationInfo named.
    uint32_t GetPlatformInfoWithOutSocVersion(PlatformInfo &platform, OptionalInfo &options);
    uint32_t GetPlatformInfoWithOutSocVersion(PlatFormInfos &platform, OptionalInfos &options);
    void SetOptionalCompilationInfo(const OptionalInfo &options) { options_ = options; }
    void SetOptionalCompilationInfo(const OptionalInfos &options) { options_ = options.info; }

    std::map<std::string, PlatformInfo> platform_info_map_;

private:
    OptionalInfo options_;
};

} // namespace fe

#endif
