/* Asking the `z3` program about a pair of rules that the library could not decide. */
#ifndef TK_CLI_PROVE_H
#define TK_CLI_PROVE_H

#include <tilekey/rules.h>

typedef enum cli_proof_verdict { CLI_UNDECIDED, CLI_APART, CLI_OVERLAP } cli_proof_verdict;

typedef struct cli_proof {
    cli_proof_verdict verdict;
    uint64_t witness; /* for CLI_OVERLAP: a key at which our own evaluation confirmed both rules */
} cli_proof;

/* Gives z3 at most `seconds`, after which the pair is CLI_UNDECIDED. Fails with TK_NOT_FOUND, and advice,
 * if z3 is not installed, and with TK_SYSTEM if it fails or gives a key that the rules do not match. */
tk_status cli_prove(const tk_rules *rules, tk_rule_pair pair, unsigned seconds, cli_proof *proof,
                    tk_error *error);

#endif
