#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <tilekey/draft.h>

#include "tensor/samples.h"

static size_t hidden_files(void) {
    glob_t found = {0};
    glob(".tilekey*", 0, NULL, &found);
    size_t count = found.gl_pathc;
    globfree(&found);
    return count;
}

static const char *contents(const char *path) {
    static char text[16];
    FILE *file = fopen(path, "rb");
    ck_assert_ptr_nonnull(file);
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    fclose(file);
    return text;
}

static tk_draft *drafted(const char *path, const char *text) {
    tk_draft *draft;
    ASSERT_OK(tk_draft_new(path, NULL, &draft, &error));
    ck_assert(tk_draft_write(draft, text, strlen(text)));
    return draft;
}

TEST(only_a_commit_replaces_the_file) {
    test_enter_scratch_folder();
    test_write_file("out", "old", 3);
    tk_draft *dropped = drafted("out", "dropped"), *kept = drafted("./out", "new");
    ASSERT_OK(tk_draft_finish(kept, &error));
    ck_assert(!tk_draft_write(kept, "late", 4));
    ck_assert_uint_eq(hidden_files(), 2);
    ck_assert_str_eq(contents("out"), "old");
    ASSERT_OK(tk_draft_commit(kept, &error));
    tk_draft_free(dropped);
    tk_draft_free(kept);
    ck_assert_str_eq(contents("out"), "new");
    ck_assert_uint_eq(hidden_files(), 0);
}

TEST(links_and_permissions_are_kept) {
    test_enter_scratch_folder();
    test_write_file("folder/target", "old", 3);
    ck_assert(chmod("folder/target", 0640) == 0 && symlink("folder/target", "link") == 0);
    tk_draft *draft = drafted("link", "new");
    ASSERT_OK(tk_draft_commit(draft, &error));
    tk_draft_free(draft);
    struct stat status;
    ck_assert(lstat("link", &status) == 0 && S_ISLNK(status.st_mode));
    ck_assert(stat("link", &status) == 0 && (status.st_mode & 0777) == 0640);
    ck_assert_str_eq(contents("folder/target"), "new");
}

static void commit(const char *path, const char *text) {
    tk_draft *draft = drafted(path, text);
    ASSERT_OK(tk_draft_commit(draft, &error));
    tk_draft_free(draft);
}

TEST(a_dangling_link_gains_its_file) {
    test_enter_scratch_folder();
    ck_assert(mkdir("folder", 0777) == 0 && symlink("target", "folder/inner") == 0 &&
              symlink("folder/inner", "link") == 0);
    commit("link", "new");
    ck_assert_str_eq(contents("folder/target"), "new");
}

TEST(hard_links_stay_one_file_which_only_a_commit_changes) {
    test_enter_scratch_folder();
    test_write_file("out", "much longer", 11);
    ck_assert(link("out", "other") == 0);
    tk_draft *dropped = drafted("out", "dropped");
    ASSERT_OK(tk_draft_finish(dropped, &error));
    tk_draft_free(dropped);
    ck_assert_str_eq(contents("other"), "much longer");
    commit("out", "new");
    ck_assert_str_eq(contents("other"), "new");
    commit("other", "");
    ck_assert_str_eq(contents("out"), "");
    ck_assert_uint_eq(hidden_files(), 0);
}

/* Only root can give a file away, and only some file systems have attributes. */
TEST_EACH(the_owner_mode_and_attributes_are_kept, 2) {
    test_enter_scratch_folder();
    test_write_file("out", "old", 3);
    uid_t owner = chown("out", 12345, 12345) == 0 ? 12345 : geteuid();
    bool has_note = _i == 1 && setxattr("out", "user.note", "kept", 4, 0) == 0;
    ck_assert(chmod("out", 01660) == 0);
    commit("out", "new");
    struct stat status;
    ck_assert(stat("out", &status) == 0 && status.st_uid == owner && (status.st_mode & 07777) == 01660);
    ck_assert_int_eq(getxattr("out", "user.note", NULL, 0), has_note ? 4 : -1);
    ck_assert_str_eq(contents("out"), "new");
}

TEST(an_open_descriptor_is_written_where_it_stands) {
    test_enter_scratch_folder();
    char path[32];
    int log = open("log", O_WRONLY | O_CREAT, 0666);
    snprintf(path, sizeof path, "/proc/self/fd/%d", log);
    ck_assert(write(log, "a", 1) == 1 && symlink(path, "link") == 0);
    commit(path, "b");
    commit("link", "c");
    ck_assert(write(log, "d", 1) == 1 && close(log) == 0);
    ck_assert_str_eq(contents("log"), "abcd");

    tk_draft *draft;
    int input = open("log", O_RDONLY);
    snprintf(path, sizeof path, "/proc/self/fd/%d", input);
    ASSERT_FAILS(tk_draft_new(path, NULL, &draft, &error), TK_IO, "Bad file descriptor");
    close(input);
}

TEST(a_named_pipe_stays_one) {
    test_enter_scratch_folder();
    char text[4] = "";
    ck_assert(mkfifo("pipe", 0666) == 0);
    int reader = open("pipe", O_RDONLY | O_NONBLOCK);
    commit("pipe", "new");
    ck_assert(read(reader, text, 3) == 3 && close(reader) == 0);
    ck_assert_str_eq(text, "new");
}

static const struct {
    const char *a, *b;
    bool collide;
} pairs[] = {
    {"new", "folder/../new", true},    {"new", "dangling", true},    {"new", "other", false},
    {"new", "folder/new", false},      {"folder/old", "hard", true}, {"folder/old", "new", false},
    {"/dev/null", "/dev/null", false},
};

TEST_EACH(one_file_is_known_under_any_spelling, TK_COUNT_OF(pairs)) {
    test_enter_scratch_folder();
    test_write_file("folder/old", "old", 3);
    ck_assert(link("folder/old", "hard") == 0 && symlink("new", "dangling") == 0);
    tk_draft *a = drafted(pairs[_i].a, "a"), *b = drafted(pairs[_i].b, "b");
    ck_assert_int_eq(tk_draft_collides(a, b), pairs[_i].collide);
    tk_draft_free(a);
    tk_draft_free(b);
}

TEST(a_write_that_runs_out_of_room_leaves_the_old_file) {
    test_enter_scratch_folder();
    test_write_file("y.npy", "old", 3);
    tk_tensor *tensor = tensor_of(TK_FLOAT32, "500000", NULL);
    struct rlimit before;
    getrlimit(RLIMIT_FSIZE, &before);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){1 << 20, before.rlim_max});
    tk_status status = tk_tensor_save(tensor, "y.npy", NULL, &error);
    setrlimit(RLIMIT_FSIZE, &before);
    tk_tensor_free(tensor);

    ck_assert_int_eq(status, TK_IO);
    ck_assert_str_eq(error.message, "cannot write y.npy: File too large");
    ck_assert_str_eq(contents("y.npy"), "old");
    ck_assert_uint_eq(hidden_files(), 0);
}

static volatile sig_atomic_t whole_when_interrupted;

static void look_for_the_file(int number) {
    (void)number;
    whole_when_interrupted = access("y.bin", F_OK) == 0;
}

/* The allocator is the one place where a test can get inside a save. */
static void *interrupt_and_reallocate(void *context, void *block, size_t size) {
    const tk_allocator *backing = context;
    if (size > 0)
        raise(SIGINT);
    return backing->reallocate(backing->context, block, size);
}

TEST(an_interrupt_waits_until_the_file_is_in_place) {
    test_enter_scratch_folder();
    test_allocator backing;
    test_allocator_init(&backing);
    tk_allocator interrupting = {interrupt_and_reallocate, &backing.allocator};
    tk_tensor *tensor = tensor_of(TK_INT8, "4", NULL);
    signal(SIGINT, look_for_the_file);
    ASSERT_OK(tk_tensor_save(tensor, "y.bin", &(tk_options){.allocator = &interrupting}, &error));
    ck_assert(whole_when_interrupted);
    tk_tensor_free(tensor);
}

TEST(a_full_device_fails_at_the_end) {
    tk_draft *draft = drafted("/dev/full", "buffered");
    ASSERT_FAILS(tk_draft_commit(draft, &error), TK_IO, "No space left");
    tk_draft_free(draft);
}

TEST(impossible_paths_are_refused) {
    static char long_path[5000];
    tk_draft *draft;
    test_enter_scratch_folder();
    memset(long_path, 'x', sizeof long_path - 1);
    ASSERT_FAILS(tk_draft_new("absent/out", NULL, &draft, &error), TK_IO,
                 "cannot write absent/out: No such file");
    ASSERT_FAILS(tk_draft_new(".", NULL, &draft, &error), TK_IO, "Is a directory");
    ASSERT_FAILS(tk_draft_new("", NULL, &draft, &error), TK_IO, "No such file");
    ASSERT_FAILS(tk_draft_new(long_path, NULL, &draft, &error), TK_IO, "cannot write xxx");
}
