// opbase's short ways to a chip's figures, from a tiling or a parse context.
#ifndef TILEKEY_ASCENDC_HOST_PLATFORM_UTILS_H
#define TILEKEY_ASCENDC_HOST_PLATFORM_UTILS_H

#include <tilekey/ascendc/host/platform.h>

namespace tilekey {

// 0 if there is no platform.
template <typename Context, typename Read>
uint32_t read_platform(const Context *context, Read read) {
    auto *figures = context ? context->GetPlatformInfo() : nullptr;
    return figures ? static_cast<uint32_t>(read(platform_ascendc::PlatformAscendC(figures))) : 0;
}

} // namespace tilekey

namespace Ops::Base {

template <typename Context>
uint32_t GetAivCoreNum(const Context *context) {
    return tilekey::read_platform(context, [](auto chip) { return chip.GetCoreNumAiv(); });
}

template <typename Context>
uint32_t GetAicCoreNum(const Context *context) {
    return tilekey::read_platform(context, [](auto chip) { return chip.GetCoreNumAic(); });
}

template <typename Context>
uint32_t GetWorkspaceSize(const Context *context) {
    return tilekey::read_platform(context, [](auto chip) { return chip.GetLibApiWorkSpaceSize(); });
}

template <typename Context>
uint32_t GetUbSize(const Context *context) {
    return tilekey::read_platform(context, [](auto chip) {
        uint64_t bytes = 0;
        chip.GetCoreMemSize(platform_ascendc::CoreMemType::UB, bytes);
        return bytes;
    });
}

// opbase gives these whatever the chip.
// clang-format off
template <typename Context> uint32_t GetUbBlockSize(const Context *) { return 32; }
template <typename Context> uint32_t GetVRegSize(const Context *) { return 256; }
template <typename Context> uint32_t GetCacheLineSize(const Context *) { return 256; }
template <typename Context> uint32_t GetSectorCacheLineSize(const Context *) { return 128; }
template <typename Context> uint32_t GetNddmaDcacheSize(const Context *) { return 8 * 1024; }
template <typename Context> uint32_t GetSimtMaxDCacheSize(const Context *) { return 128 * 1024; }
template <typename Context> uint32_t GetSimtMaxThreadNum(const Context *) { return 2048; }
// clang-format on

} // namespace Ops::Base

#endif
