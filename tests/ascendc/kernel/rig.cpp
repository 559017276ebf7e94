#include "rig.hpp"

#include <numeric>

#include <tilekey/runtime.h>

namespace {

TCase *all_tests() {
    static TCase *tests = tcase_create("kernel");
    return tests;
}

struct Launch {
    Rig &rig;
    const std::function<void()> &kernel;
};

tk_status run_kernel(tk_core *core, const tk_args *args) {
    const auto &launch = *static_cast<const Launch *>(args->context);
    return tilekey::run_block(core, args, [&] {
        launch.rig.workGm.SetGlobalBuffer(static_cast<float *>(args->workspace.data));
        launch.kernel();
    });
}

void add_finding(void *findings, const tk_diagnostic *finding) {
    *static_cast<std::string *>(findings) += std::string(finding->message) + "\n";
}

} // namespace

void add_test(const TTest *test) {
    tcase_add_test(all_tests(), test);
}

Rig::Rig() : x(LENGTH), y(LENGTH) {
    std::iota(x.begin(), x.end(), 0.0F);
}

std::string Rig::run(bool checked, const std::function<void()> &kernel) {
    const tk_dtype dtype = TK_FLOAT32;
    Launch launch{*this, kernel};
    tk_operand input{}, output{};
    input.name = "x";
    output.name = "y";
    output.like = "x";
    output.initial = writes_y ? tk_scalar{} : tk_scalar_real(-1);
    tk_op_desc desc{};
    desc.struct_size = sizeof desc;
    desc.name = "Test";
    desc.inputs = &input;
    desc.outputs = &output;
    desc.input_count = desc.output_count = 1;
    desc.kernel.run = run_kernel;
    desc.kernel.uses_sync_all = blocks > 1;
    desc.context = &launch;

    xGm.SetGlobalBuffer(x.data());
    yGm.SetGlobalBuffer(y.data());
    const tk_buffer buffers[] = {{x.data(), x.size() * sizeof(float), dtype, nullptr},
                                 {y.data(), y.size() * sizeof(float), dtype, nullptr}};
    tk_direct_call call{sizeof call, 0,       blocks, nullptr,          0, LENGTH * sizeof(float), buffers,
                        2,           nullptr, false,  TK_SCHEDULE_BATCH};
    tk_launch_options options{sizeof options, nullptr, add_finding, &findings,
                              checked,        nullptr, nullptr,     TK_AUTO_SYNC_DEFAULT};
    tk_runtime_options one_thread{sizeof one_thread, nullptr, nullptr, nullptr, 1, 0};

    tk_error error{};
    tk_op *op = nullptr;
    tk_runtime *runtime = nullptr;
    ck_assert_msg(tk_platform_find(platform, &call.platform, &error) == TK_OK &&
                      tk_op_new(&desc, nullptr, &op, &error) == TK_OK &&
                      tk_runtime_new(&one_thread, &runtime, &error) == TK_OK,
                  "%s", error.message);
    tk_status status = tk_launch_direct(runtime, op, &call, &options, &error);
    tk_runtime_free(runtime);
    tk_op_free(op);
    return status == TK_OK ? "" : error.message;
}

void Rig::passes(const std::function<void()> &kernel) {
    for (bool checked : {false, true}) {
        std::string failure = run(checked, kernel);
        ck_assert_msg(failure.empty(), "%s: %s", checked ? "checked" : "unchecked", failure.c_str());
    }
}

void expect_part(const std::string &text, const char *part, const char *file, int line) {
    ck_assert_msg(text.find(part) != std::string::npos, "%s:%d: \"%s\" is not in: %s", file, line, part,
                  text.c_str());
}

int main() {
    Suite *suite = suite_create("ascendc");
    tcase_set_timeout(all_tests(), 0);
    suite_add_tcase(suite, all_tests());
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed != 0;
}
