/* Finding the C++ files of a tree, and the operators that they belong to. */
#ifndef TK_SOURCE_TREE_H
#define TK_SOURCE_TREE_H

#include "base/arena.h"
#include "base/names.h"

typedef TK_ARRAY(const char *) tk_paths;

/* The functions that return bool are false only when memory runs out. Paths go in `arena`. */

typedef bool tk_name_test(const char *name);

/* Appends the wanted files under `folder`, in order, and the folders that cannot be listed. Hidden names and
 * links to folders are passed over. */
bool tk_tree_find(tk_arena *arena, const char *folder, tk_name_test *is_wanted, bool recursive,
                  tk_paths *found);

/* The same, for C++ files. */
bool tk_tree_find_sources(tk_arena *arena, const char *folder, bool recursive, tk_paths *found);

/* The folders directly in `folder`, in order. */
bool tk_tree_list_folders(tk_arena *arena, const char *folder, const char ***paths, size_t *count);

bool tk_path_is_header(const char *path);

/* What follows the last slash. */
const char *tk_path_name(const char *path);

/* Whether a path leads to a pipe or a socket, which can be read only once. */
bool tk_path_is_pipe(const char *path);

/* Whether a folder has an op_kernel or an op_host. */
bool tk_path_is_operator(const char *folder);

typedef enum tk_side { SIDE_NEITHER, SIDE_HOST, SIDE_KERNEL } tk_side;

/* By the last op_host or op_kernel in `path`. Sets the length of what comes before that, or else before the
 * file's name, without the slash. */
tk_side tk_path_side(const char *path, size_t *operator_length);

/* A set of texts, which starts with only its arena set. */
typedef struct tk_text_set {
    tk_arena arena;
    tk_names names;
} tk_text_set;

bool tk_text_set_has(const tk_text_set *set, const char *text);
bool tk_text_set_add(tk_text_set *set, const char *text);
void tk_text_set_free(tk_text_set *set);

#endif
