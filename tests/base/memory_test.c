#include <stdio.h>

#include "base/arena.h"
#include "base/error.h"
#include "base/names.h"
#include "support/test.h"

static tk_status fill_names(tk_arena *arena, tk_names *names, tk_error *error) {
    for (int i = 0; i < 500; i++) {
        char *text = tk_arena_format(arena, "a_rather_long_name_%d", i);
        tk_name *entry = text ? tk_names_enter(names, &arena->allocator, text, strlen(text)) : NULL;
        if (!entry)
            return TK_FAIL_NO_MEMORY(error);
        ck_assert_ptr_null(entry->value);
        entry->value = text;
    }
    ck_assert_str_eq(tk_names_get(names, "a_rather_long_name_499", 21), "a_rather_long_name_49");
    ck_assert_ptr_null(tk_names_get(names, "a_rather_long_name_500", 22));
    return TK_OK;
}

static tk_status use_names(const tk_allocator *allocator, tk_error *error) {
    tk_arena arena = tk_arena_new(allocator);
    tk_names names = {0};
    tk_status status = fill_names(&arena, &names, error);
    tk_names_free(&names, allocator);
    tk_arena_free(&arena);
    return status;
}

TEST(names_and_arena_survive_each_allocation_failure) {
    test_each_allocation_failure(use_names);
}

static tk_status use_array(const tk_allocator *allocator, tk_error *error) {
    TK_ARRAY(size_t) squares = {0};
    bool room = true;
    while (room && squares.count < 100)
        room = TK_PUSH(allocator, &squares, squares.count * squares.count);
    for (size_t i = 0; i < squares.count; i++)
        ck_assert_uint_eq(squares.items[i], i * i);
    tk_free(allocator, squares.items);
    return room ? TK_OK : TK_FAIL_NO_MEMORY(error);
}

TEST(an_array_keeps_its_items_when_it_cannot_grow) {
    test_each_allocation_failure(use_array);
}

TEST(sizes_that_overflow_are_refused) {
    tk_arena arena = tk_arena_new(NULL);
    ck_assert_ptr_null(tk_alloc(&arena.allocator, SIZE_MAX / 2, 4));
    ck_assert_ptr_null(tk_alloc_aligned(&arena.allocator, SIZE_MAX - 8));
    ck_assert_ptr_null(tk_arena_alloc(&arena, SIZE_MAX - 8, 1));
}

TEST_EACH(aligned_blocks_start_a_cache_line, 4) {
    tk_allocator allocator = {0};
    void *block = tk_alloc_aligned(&allocator, (size_t)_i * 24);
    ck_assert_ptr_nonnull(block);
    ck_assert_uint_eq((uintptr_t)block % 64, 0);
    tk_free_aligned(&allocator, block);
}
