// The chip, as a tiling function sees it: PlatFormInfos holds its figures as text, by section and key, and
// PlatformAscendC reads the usual ones from that.
#ifndef TILEKEY_ASCENDC_HOST_PLATFORM_H
#define TILEKEY_ASCENDC_HOST_PLATFORM_H

// The guard of asc-devkit's own header, which its tiling library reaches by a relative path.
#define PLATFORM_ASCENDC_H

#include <cstdint>
#include <cstdlib>
#include <map>
#include <string>
#include <vector>

// clang-format off
enum class NpuArch : uint32_t {
    DAV_1001 = 1001, DAV_1002 = 1002, DAV_1003 = 1003, DAV_1004 = 1004, DAV_1999 = 1999, DAV_2002 = 2002,
    DAV_2003 = 2003, DAV_2004 = 2004, DAV_2006 = 2006, DAV_2102 = 2102, DAV_2103 = 2103, DAV_2104 = 2104,
    DAV_2201 = 2201, DAV_3002 = 3002, DAV_3003 = 3003, DAV_3004 = 3004, DAV_3102 = 3102, DAV_3103 = 3103,
    DAV_3113 = 3113, DAV_3502 = 3502, DAV_3505 = 3505, DAV_3510 = 3510, DAV_3801 = 3801, DAV_5101 = 5101,
    DAV_5102 = 5102, DAV_5161 = 5161, DAV_9201 = 9201, DAV_9202 = 9202, DAV_9301 = 9301, DAV_RESV = 0xFFFF
};
// clang-format on

namespace fe {

enum class LocalMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM, RESERVED };

class PlatFormInfos {
public:
    using Section = std::map<std::string, std::string>;
    using Intrinsics = std::map<std::string, std::vector<std::string>>;

    bool Init(); // empties it

    // False if there is no such section or key.
    bool GetPlatformRes(const std::string &section, const std::string &key, std::string &value) const;
    bool GetPlatformRes(const std::string &section, Section &values) const;
    void SetPlatformRes(const std::string &section, const Section &values);
    bool GetPlatformResWithLock(const std::string &section, const std::string &key,
                                std::string &value) const {
        return GetPlatformRes(section, key, value);
    }
    bool GetPlatformResWithLock(const std::string &section, Section &values) const {
        return GetPlatformRes(section, values);
    }
    void SetPlatformResWithLock(const std::string &section, const Section &values) {
        SetPlatformRes(section, values);
    }

    // The cores of the kind that the operator runs on: vector cores, until it is set otherwise.
    uint32_t GetCoreNum() const { return cores_; }
    uint32_t GetCoreNumWithLock() const { return cores_; }
    uint32_t GetCoreNumByType(const std::string &kind) const;
    void SetCoreNum(uint32_t cores) { cores_ = cores; }
    void SetCoreNumByCoreType(const std::string &kind) { cores_ = GetCoreNumByType(kind); }

    void GetLocalMemSize(LocalMemType memory, uint64_t &bytes) const;
    void GetLocalMemBw(LocalMemType memory, uint64_t &bytes_per_cycle) const;
    Intrinsics GetAICoreIntrinsicDtype() const;

    // Empty, or 0, if it is absent.
    std::string text(const char *section, const char *key) const;
    uint64_t number(const char *section, const char *key) const;

private:
    std::map<std::string, Section> sections_;
    uint32_t cores_ = 0;
};

} // namespace fe

namespace tilekey {

// Makes `platform` the calling thread's chip while this lives, for code that asks without a context.
class CurrentPlatform {
public:
    explicit CurrentPlatform(fe::PlatFormInfos &platform);
    CurrentPlatform(const CurrentPlatform &) = delete;
    ~CurrentPlatform();

    static fe::PlatFormInfos *get(); // or null

private:
    fe::PlatFormInfos *outer_;
};

} // namespace tilekey

namespace platform_ascendc {

enum class CoreMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM, FB, BT, RESERVED };
enum class ReservedSize { RESERVED_SIZE_8K, RESERVED_SIZE_16K, RESERVED_SIZE_32K };

// clang-format off
enum class SocVersion {
    ASCEND910, ASCEND910B, ASCEND310P, ASCEND310B, ASCEND950, ASCEND910_55, ASCEND910_95 = ASCEND950, AS31XM1,
    ASCEND031, ASCEND035, ASCEND310, ASCEND610, ASCEND610Lite, ASCEND910_93, BS9SX1A, BS9SX2A, HI3796CV300CS,
    HI3796CV300ES, MC61AM21A, MC62, SD3403, KIRINX90, KIRIN9030, MC32DM11A, ASCEND350, RESERVED_VERSION = 99999
};
// clang-format on

class PlatformAscendC {
public:
    // Every call throws if `platform` is null.
    explicit PlatformAscendC(fe::PlatFormInfos *platform) : platform_(platform) {}

    SocVersion GetSocVersion() const; // an Ascend910_93 is ASCEND910B
    NpuArch GetCurNpuArch() const;

    uint32_t GetCoreNum() const;
    uint32_t GetCoreNumAic() const;
    uint32_t GetCoreNumAiv() const;
    uint32_t GetCoreNumVector() const; // the 310P's additional vector cores; 0 elsewhere

    // The blocks that a mixed kernel needs for `slices` vector cores' work. 0 if the cube cores are too few.
    uint32_t CalcTschNumBlocks(uint32_t slices, uint32_t cube_cores, uint32_t vector_cores) const;
    uint32_t CalcTschBlockDim(uint32_t slices, uint32_t cube_cores, uint32_t vector_cores) const {
        return CalcTschNumBlocks(slices, cube_cores, vector_cores);
    }

    // What a kernel may use. The 910B keeps 256 bytes of UB and of L1, and ReserveLocalMemory more of UB.
    void GetCoreMemSize(CoreMemType memory, uint64_t &bytes) const;
    void ReserveLocalMemory(ReservedSize size) { reserved_ = 8192u << static_cast<unsigned>(size); }
    void GetCoreMemBw(CoreMemType memory, uint64_t &bytes_per_cycle) const;
    uint32_t GetVecRegLen() const;

    uint32_t GetLibApiWorkSpaceSize() const;
    uint32_t GetResCubeGroupWorkSpaceSize() const;
    uint32_t GetResGroupBarrierWorkSpaceSize() const { return GetResCubeGroupWorkSpaceSize(); }

private:
    const fe::PlatFormInfos &figures() const;

    fe::PlatFormInfos *platform_;
    uint32_t reserved_ = 0;
};

class PlatformAscendCManager {
public:
    // The chip that the call is being planned for, whatever the name; null outside a call.
    static PlatformAscendC *GetInstance(const char *name = nullptr);
};

} // namespace platform_ascendc

#define ASCENDC_ASSERT(condition, action)                                                                    \
    do {                                                                                                     \
        if (!(condition)) {                                                                                  \
            action;                                                                                          \
            std::abort();                                                                                    \
        }                                                                                                    \
    } while (0)

#endif
