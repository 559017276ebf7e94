/* tilekey c++: standing in for the vendor's compiler. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <tilekey/program.h>

#include "call.h"
#include "import.h"

#define NESTING "TILEKEY_NESTING"

/* A build hands its CXX on, and that may be a script which leads back here. The work is then plain C++'s. */
static int hand_to_system(const cli_args *args, const char *nesting) {
    if (strcmp(nesting, "1") != 0)
        return cli_fail("the C++ compiler that tilekey runs is tilekey itself; name the system's in CXX");
    setenv(NESTING, "2", 1);
    const char **words = cli_alloc(args->operand_count + 2, sizeof *words);
    words[0] = "c++";
    memcpy(words + 1, args->operands, args->operand_count * sizeof *words);
    execvp(words[0], (char *const *)words);
    free(words);
    return cli_fail("cannot run c++: %s", strerror(errno));
}

static int run(const cli_args *args) {
    const char *nesting = getenv(NESTING);
    if (nesting)
        return hand_to_system(args, nesting);
    setenv(NESTING, "1", 1);

    cli_importer importer;
    CLI_TRY(cli_open_importer(args, &importer));
    tk_compile_request request = {sizeof request, args->operands, args->operand_count, .answer = cli_write,
                                  .answer_context = stdout};
    request.operators = cli_values(args, "op", &request.operator_count);
    int status = request.operator_count ? cli_guard(args, request.operators[0], &importer.options) : CLI_OK;
    tk_error error;
    bool has_failed = status == CLI_OK && tk_program_compile(&request, &importer.options, &error) != TK_OK;
    cli_close_importer(&importer);
    free((void *)request.operators);
    return has_failed ? cli_fail_with(&error) : status;
}

static const cli_flag flags[] = {
    {"platform", 0, "CHIP", "the chip (default: that of --npu-arch, else of the first --op, else 910B)"},
    {"with", 0, "DIR", "a checkout that the program uses, such as asc-devkit; may repeat (or TILEKEY_WITH)"},
    {"op", 0, "FOLDER", "give the program this operator's aclnn functions and their header; may repeat"},
    {"name", 0, "OP", "the operator, if the folder of --op has several"},
    {"verbose", 0, NULL, "show the compiler's commands"},
    {0},
};

const cli_command cli_compile = {
    .name = "c++",
    .operands = "ARG...",
    .summary = "compile a whole Ascend C program, in place of the vendor's compiler",
    .details =
        "ARG are a compiler's: .asc and .cpp files, objects, libraries, -c, -o, -I, -D, --npu-arch and the like.\n"
        "The program may launch by <<<>>>, ACLRT_LAUNCH_KERNEL, ICPU_RUN_KF or an operator's aclnn functions.\n"
        "\n"
        "When it runs, TILEKEY_CHECKED=1 checks its launches, and TILEKEY_TIMEOUT gives each so many seconds\n"
        "(default 300). A kernel's fault is printed with its line, and fails the next synchronisation and the\n"
        "program's exit status.",
    .examples = "tilekey c++ add.asc -o demo && TILEKEY_CHECKED=1 ./demo\n"
                "tilekey c++ --op examples/addn_custom examples/programs/addn_aclnn.cpp -o addn",
    .flags = flags,
    .min_operands = 1,
    .max_operands = CLI_ANY_NUMBER,
    .passes_flags = true,
    .run = run,
};
