// What a module's static initialisers have filed. Nothing is added once they have run.
#ifndef TK_ASCENDC_REGISTRIES_HPP
#define TK_ASCENDC_REGISTRIES_HPP

#include <tilekey/ascendc/host/op_def.h>
#include <tilekey/ascendc/host/tiling_def.h>

namespace tilekey {

struct Registries {
    struct Def {
        const char *type;
        ops::OpDef (*make)(const char *type);
    };
    struct Config {
        std::string type, chip;
        ops::OpAICoreConfig (*make)();
    };

    std::vector<Def> defs;
    std::vector<Config> configs;
    std::map<std::string, Implementation> implementations;
    std::map<std::string, std::shared_ptr<optiling::TilingDef> (*)()> tiling_classes;
};

Registries &registries();

// What IMPL_OP registered for the operator, and in its gaps what the OpDef itself names.
Implementation functions_of(const ops::OpDef &def);

} // namespace tilekey

#endif
