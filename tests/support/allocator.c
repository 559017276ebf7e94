#include <stdlib.h>

#include "support/test.h"

static void *reallocate(void *context, void *block, size_t size) {
    test_allocator *counter = context;
    if (size == 0) {
        counter->live_blocks--;
        free(block);
        return NULL;
    }
    if (++counter->requests == counter->failing_request)
        return NULL;
    bool is_new = block == NULL;
    block = realloc(block, size);
    counter->live_blocks += is_new && block;
    return block;
}

void test_allocator_init(test_allocator *counter) {
    *counter = (test_allocator){.allocator = {reallocate, counter}};
}

void test_each_allocation_failure(tk_status (*scenario)(const tk_allocator *allocator, tk_error *error)) {
    for (size_t failing = 1;; failing++) {
        test_allocator counter;
        test_allocator_init(&counter);
        counter.failing_request = failing;
        tk_error error = {0};
        tk_status status = scenario(&counter.allocator, &error);

        bool disturbed = counter.requests >= failing;
        ck_assert_msg(status == (disturbed ? TK_NO_MEMORY : TK_OK),
                      "failing allocation %zu of %zu gave \"%s\": %s", failing, (size_t)counter.requests,
                      tk_status_text(status), error.message);
        ck_assert_msg(counter.live_blocks == 0, "failing allocation %zu leaked", failing);
        if (!disturbed) {
            ck_assert_msg(failing > 1, "the scenario never used the allocator");
            return;
        }
        ASSERT_CONTAINS(error.message, "memory");
    }
}
