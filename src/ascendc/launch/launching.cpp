// Running a launch in a child process, and what becomes of its findings and its fault.
#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <new>
#include <utility>

#include <sys/mman.h>
#include <unistd.h>

#include <tilekey/ascendc/launch/settings.h>

#include "ascendc/launch/device.hpp"

namespace tilekey {

TK_API void (*on_kernel_fault)(const char *message);

namespace {

// What a launch's process leaves for the program.
struct Outcome {
    tk_error error;
    size_t warnings[1024]; // the hash of each that has been printed, in any launch
    size_t warning_count;
};

Outcome &outcome() {
    static void *const shared =
        mmap(nullptr, sizeof(Outcome), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED)
        throw std::bad_alloc();
    return *static_cast<Outcome *>(shared);
}

std::string text_of(const tk_diagnostic &finding) {
    std::string text(16384, '\0');
    text.resize(tk_diagnostic_format(&finding, text.data(), text.size()));
    return text;
}

// ---- The exit status ----

bool has_failed;
int exit_status;

// It runs after the program's own destructors.
__attribute__((destructor)) void fail_program() {
    if (!has_failed || exit_status != EXIT_SUCCESS)
        return;
    std::fflush(nullptr);
    _exit(EXIT_FAILURE);
}

// ---- The child ----

tk_launch_options read_options() {
    const char *checked = std::getenv("TILEKEY_CHECKED");
    tk_launch_options options{};
    options.struct_size = sizeof options;
    options.on_diagnostic = print_warning;
    options.checked = checked && *checked && std::strcmp(checked, "0") != 0;
    options.auto_sync = &settings && !settings.auto_sync ? TK_AUTO_SYNC_OFF : TK_AUTO_SYNC_DEFAULT;
    return options;
}

[[noreturn]] void serve(const LaunchWork &work) noexcept {
    for (int number : tk_stopping_signals)
        if (std::signal(number, SIG_DFL) == SIG_IGN)
            std::signal(number, SIG_IGN);
    tk_runtime_options options{};
    options.struct_size = sizeof options;
    options.stack_size = 1 << 20;
    tk_runtime *runtime;
    tk_error error;
    if (tk_runtime_new(&options, &runtime, &error) != TK_OK || work(runtime, read_options(), &error) != TK_OK)
        outcome().error = error;
    std::fflush(stdout);
    _exit(EXIT_SUCCESS);
}

// ---- The parent ----

std::string describe(const char *kernel, const tk_fault &fault) {
    struct Telling {
        const tk_fault &fault;
        std::string text;
    } telling{fault, {}};
    tk_diagnostic_fn *tell = [](void *context, const tk_diagnostic *place) {
        auto keep = [](void *text, const tk_diagnostic *finding) {
            *static_cast<std::string *>(text) = text_of(*finding);
        };
        auto *told = static_cast<Telling *>(context);
        tk_fault_report(&told->fault, place, "TILEKEY_TIMEOUT=SECONDS", keep, &told->text);
    };
    tk_import_options options = device().program;
    options.on_diagnostic = tell;
    options.diagnostic_context = &telling;
    const tk_diagnostic nowhere{};
    if (tk_import_report(nullptr, &options, fault.frames, fault.frame_count, &nowhere, nullptr) != TK_OK)
        tell(&telling, &nowhere);
    return std::string(kernel) + " has failed:\n" + telling.text;
}

} // namespace

void print_line(const std::string &text) {
    std::string line(text.size() + 1, '\0');
    line.resize(tk_printable(line.data(), line.size(), text.data(), text.size()));
    std::fprintf(stderr, "%s\n", line.c_str());
}

void print_warning(void *, const tk_diagnostic *finding) {
    if (finding->severity != TK_WARNING)
        return;
    std::string text = text_of(*finding);
    size_t hash = std::hash<std::string>{}(text);
    Outcome &seen = outcome();
    size_t *end = seen.warnings + seen.warning_count;
    if (std::find(seen.warnings, end, hash) != end)
        return;
    if (seen.warning_count < std::size(seen.warnings))
        seen.warnings[seen.warning_count++] = hash;
    print_line(text);
}

void fail_launch(std::string message, Site site, aclrtStream stream, aclError code) {
    LockedDevice locked;
    std::string line = site.file ? std::string(site.file) + ':' + std::to_string(site.line) : "";
    if (size_t at = message.find("called from " + line); site.file && at != std::string::npos)
        message.replace(at, std::strlen("called"), "launched");
    else if (site.file)
        message += "\nnote: launched from " + line;

    if (on_kernel_fault) {
        on_kernel_fault(message.c_str());
        return;
    }
    print_line("tilekey: error: " + message);
    keep_error(code, message);
    if (auto found = locked->handles.find(stream); found != locked->handles.end())
        found->second.fault = code;
    if (!std::exchange(has_failed, true))
        on_exit([](int status, void *) { exit_status = status & 0xFF; }, nullptr);
}

void run_guarded(const char *kernel, Site site, aclrtStream stream, const LaunchWork &work) {
    LockedDevice locked;
    auto fail = [&](const std::string &message, aclError code) { fail_launch(message, site, stream, code); };
    const auto found = locked->handles.find(stream);
    if (found == locked->handles.end() || found->second.kind != Handle::STREAM)
        return fail(std::string(kernel) + ": its stream was never created, or has been destroyed",
                    ACL_ERROR_RT_PARAM_INVALID);
    if (found->second.fault)
        return;
    tk_ward &ward = locked->ward;
    if (const char *seconds = std::getenv("TILEKEY_TIMEOUT"); !tk_ward_limit(&ward, seconds))
        return fail("TILEKEY_TIMEOUT takes seconds, from 0.001 to " + std::to_string(TK_WARD_MOST_SECONDS) +
                        ", not '" + seconds + "'",
                    ACL_ERROR_INVALID_PARAM);

    tk_error &error = outcome().error = {};
    if (!tk_ward_fork(&ward))
        return fail(std::string("cannot start a process for ") + kernel + ": " + std::strerror(errno),
                    ACL_ERROR_INTERNAL_ERROR);
    if (ward.id == 0) {
        locked->is_launch = true;
        serve(work);
    }
    tk_ward_wait(&ward);
    for (auto &[address, allocation] : locked->allocations)
        allocation.is_new = false;

    const tk_fault &fault = ward.record->fatal;
    if (fault.cause != TK_NO_FAULT)
        fail(describe(kernel, fault), fault.cause == TK_FAULT_TIMEOUT ? ACL_ERROR_RT_VECTOR_CORE_TIMEOUT
                                                                      : ACL_ERROR_RT_VECTOR_CORE_EXCEPTION);
    else if (error.status != TK_OK)
        fail(error.message, ACL_ERROR_RT_VECTOR_CORE_EXCEPTION);
}

} // namespace tilekey
