// Launching a kernel that has no operator: by chevrons, by name, or by ICPU_RUN_KF.
#include <cstdarg>
#include <cstdio>
#include <cstring>
#include <new>
#include <vector>

#include <tilekey/ascendc/launch/cpu_debug.h>

#include "ascendc/launch/device.hpp"

namespace tilekey {

namespace {

// How much of the host's memory a kernel under ICPU_RUN_KF may read from an argument, whose size is unknown.
constexpr size_t READABLE_BYTES = size_t{1} << 30;

// What a launch's process knows of the variables that are declared __ubuf__.
struct Declared {
    uint64_t dynamic_bytes;
    std::vector<std::vector<std::pair<const void *, void *>>> by_block; // a declaration, and its address
} variables;

// Commas in a template's arguments can make too many parts, and then none is trusted.
std::vector<std::string> split_arguments(const char *text, size_t count) {
    std::vector<std::string> names(1);
    for (int depth = 0; *text; text++) {
        depth += std::strchr("([{", *text) ? 1 : std::strchr(")]}", *text) ? -1 : 0;
        if (*text == ',' && depth == 0)
            names.emplace_back();
        else if (*text != ' ' || !names.back().empty())
            names.back() += *text;
    }
    if (names.size() != count) {
        names.clear();
        while (names.size() < count)
            names.push_back("argument " + std::to_string(names.size() + 1));
    }
    return names;
}

// A kernel may reach any allocation, as through a ListTensorDesc. One that an argument points into takes its
// name, and only that name tells a workspace from an output.
std::vector<tk_memory> find_memories(const Launch &what, std::initializer_list<const void *> addresses,
                                     std::vector<std::string> &names) {
    std::vector<tk_memory> memories;
    std::map<const char *, const char *> name_of;
    for (size_t i = 0; i < addresses.size(); i++) {
        void *address = const_cast<void *>(addresses.begin()[i]);
        if (auto found = allocation_at(address); found != device().allocations.end())
            name_of.emplace(found->first, names[i].c_str());
        else if (address)
            memories.push_back({(names[i] += " (in host memory)").c_str(), address,
                                what.is_cpu_debug ? READABLE_BYTES : 0, TK_MEMORY_READ_ONLY});
    }
    for (const auto &[address, allocation] : device().allocations) {
        const char *name = name_of.emplace(address, "an allocation that is no argument").first->second;
        tk_memory_use use = strcasestr(name, "workspace") ? TK_MEMORY_SCRATCH
                            : allocation.is_new           ? TK_MEMORY_NEW
                                                          : TK_MEMORY_FILLED;
        memories.push_back({name, const_cast<char *>(address), allocation.size, use});
    }
    return memories;
}

// ICPU_RUN_KF has no stream to synchronise, so one fault must not hold back the next launch.
void finish(const Launch &what) {
    if (what.is_cpu_debug)
        aclrtSynchronizeStream(nullptr);
}

} // namespace

void launch(const Launch &what, uint64_t blocks, tk_kernel_fn *run, void *context,
            std::initializer_list<const void *> addresses) {
    auto work = [&](tk_runtime *runtime, const tk_launch_options &options, tk_error *error) {
        std::vector<std::string> names = split_arguments(what.arguments, addresses.size());
        std::vector<tk_memory> memories = find_memories(what, addresses, names);
        variables.dynamic_bytes = what.dynamic_bytes;
        variables.by_block.resize(std::min<uint64_t>(blocks, TK_LAUNCH_MAX_BLOCKS));
        const tk_platform *platform = device().platform;
        tk_program_call call{sizeof call,
                             what.kernel,
                             run,
                             context,
                             what.key,
                             blocks,
                             what.is_cpu_debug ? platform->system_workspace : 0,
                             memories.data(),
                             memories.size(),
                             platform,
                             &device().program};
        return tk_program_launch(runtime, &call, &options, error);
    };
    run_guarded(what.kernel, what.site, what.stream, work);
    finish(what);
}

void *declared_buffer(const void *declaration, size_t size) {
    auto &known = variables.by_block[tk_block_index(core())];
    for (auto [each, address] : known)
        if (each == declaration)
            return address;
    AsOneCall whole(__builtin_return_address(0));
    tk_view buffer = call(tk_init_buffer, TK_UINT8, declaration ? size : variables.dynamic_bytes);
    return known.emplace_back(declaration, buffer.data).second;
}

void refuse(const Launch &what, const char *format, ...) {
    char reason[256];
    va_list arguments;
    va_start(arguments, format);
    std::vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    fail_launch(std::string(what.kernel) + ": " + reason, what.site, what.stream, ACL_ERROR_INVALID_PARAM);
    finish(what);
}

CpuDebug &cpu_debug() {
    static CpuDebug state;
    return state;
}

} // namespace tilekey

void *AscendC::GmAlloc(size_t size) {
    void *address = tilekey::allocate(size, false);
    return address ? address : throw std::bad_alloc();
}

void AscendC::GmFree(void *address) {
    if (address && !tilekey::deallocate(address))
        tilekey::fail_call(ACL_ERROR_INVALID_PARAM, "GmFree: %p is not from GmAlloc, or was freed", address);
}

void AscendC::SetKernelMode(KernelMode mode) {
    tilekey::cpu_debug().mode = mode;
}
