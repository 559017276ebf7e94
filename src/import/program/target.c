#include "import/program/target.h"

#include "import/compile/layout.h"
#include "import/compile/places.h"
#include "import/kernel.h"

const char *tk_program_settings(tk_builder *builder, const tk_platform *platform, bool auto_sync) {
    tk_scratchpad *scratch = &builder->scratch;
    const char *checkouts = "";
    for (size_t i = 0; i < builder->checkouts.count; i++)
        checkouts = tk_scratch_format(scratch, "%s%s, ", checkouts,
                                      tk_scratch_literal(scratch, builder->checkouts.items[i]));
    return tk_scratch_format(
        scratch, "#include <tilekey/ascendc/launch/settings.h>\nTK_DEFINE_SETTINGS(%s, %s, %snullptr)\n",
        tk_scratch_literal(scratch, platform->name), auto_sync ? "true" : "false", checkouts);
}

void tk_program_add_libraries(tk_builder *builder, tk_paths *flags) {
    tk_scratchpad *scratch = &builder->scratch;
    TK_ADD_WORDS(scratch, flags, builder->archive, builder->library, "-Xlinker", "-rpath", "-Xlinker",
                 tk_path_parent(scratch, builder->library), "-pthread");
    tk_paths_split(scratch, TK_SANITIZER_FLAGS, " ", flags);
}

tk_target tk_program_target(tk_builder *builder, const tk_platform *platform, bool auto_sync) {
    tk_target target = {.precompiled = TK_PROGRAM_HEADER,
                        .suffix = ".program",
                        .family = platform->family,
                        .prologue = tk_program_settings(builder, platform, auto_sync),
                        .epilogue = ""};
    tk_kernel_add_flags(&builder->scratch, platform, false, &target.compile_flags);
    tk_program_add_libraries(builder, &target.link_flags);
    return target;
}
