/* z3 reads the question from one temporary file and answers into another, so neither side can block. */
#include "prove.h"

#include <errno.h>
#include <inttypes.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli.h"

static tk_status run_z3(FILE *question, FILE *answer, unsigned seconds, tk_error *error) {
    char limit[32];
    snprintf(limit, sizeof limit, "-T:%u", seconds ? seconds : 1); /* 0 would mean no limit */
    char *arguments[] = {"z3", "-smt2", "-in", limit, NULL};

    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, fileno(question), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&files, fileno(answer), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&files, fileno(answer), STDERR_FILENO);
    pid_t child;
    int failure = posix_spawnp(&child, arguments[0], &files, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&files);
    if (failure == ENOENT)
        return tk_error_set(error, TK_NOT_FOUND,
                            "proving needs the z3 program, which is not on the PATH: install the package z3");
    if (failure)
        return tk_error_set(error, TK_SYSTEM, "cannot start z3: %s", strerror(failure));

    /* Its exit status says nothing: asking for the key is an error whenever there is none. */
    while (waitpid(child, NULL, 0) < 0 && errno == EINTR)
        continue;
    return TK_OK;
}

static bool holds(const tk_rules *rules, size_t rule, uint64_t key) {
    bool matches;
    return tk_rules_matches(rules, rule, key, &matches) == TK_OK && matches;
}

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

static tk_status read_answer(const tk_rules *rules, tk_rule_pair pair, FILE *answer, cli_proof *proof,
                             tk_error *error) {
    char text[512] = "";
    rewind(answer);
    text[fread(text, 1, sizeof text - 1, answer)] = '\0';
    if (starts_with(text, "unsat"))
        proof->verdict = CLI_APART;
    if (starts_with(text, "unsat") || starts_with(text, "unknown") || starts_with(text, "timeout"))
        return TK_OK;

    const char *key = strstr(text, "#x");
    if (!starts_with(text, "sat") || !key)
        return tk_error_set(error, TK_SYSTEM, "z3 gave no verdict, but \"%.*s\"", (int)strcspn(text, "\n"),
                            text);
    uint64_t witness = strtoull(key + 2, NULL, 16);
    if (!holds(rules, pair.first, witness) || !holds(rules, pair.second, witness))
        return tk_error_set(error, TK_SYSTEM,
                            "z3 says that both rules match key %" PRIu64 ", but they do not", witness);
    *proof = (cli_proof){CLI_OVERLAP, witness};
    return TK_OK;
}

static tk_status write_question(const tk_rules *rules, tk_rule_pair pair, FILE *question, tk_error *error) {
    tk_status status = tk_rules_write_smt(rules, pair, cli_write, question, error);
    if (status == TK_OK &&
        (fputs("(get-value (key))\n", question) == EOF || fseek(question, 0, SEEK_SET) != 0))
        return tk_error_set(error, TK_IO, "cannot write a temporary file for z3: %s", strerror(errno));
    return status;
}

tk_status cli_prove(const tk_rules *rules, tk_rule_pair pair, unsigned seconds, cli_proof *proof,
                    tk_error *error) {
    *proof = (cli_proof){.verdict = CLI_UNDECIDED};
    FILE *question = tmpfile(), *answer = question ? tmpfile() : NULL;
    tk_status status =
        answer ? write_question(rules, pair, question, error)
               : tk_error_set(error, TK_IO, "cannot make a temporary file for z3: %s", strerror(errno));
    if (status == TK_OK)
        status = run_z3(question, answer, seconds, error);
    if (status == TK_OK)
        status = read_answer(rules, pair, answer, proof, error);
    if (question)
        fclose(question);
    if (answer)
        fclose(answer);
    return status;
}
