/* What every row of the table of calls must hold, whichever calls there are. */
#include "core/vector/job.h"

#include "fixture.h"

static size_t call_count(void) {
    size_t count = 0;
    while (tk_vector_call_at((tk_vector_op)count))
        count++;
    return count;
}

TEST(the_table_has_no_holes) {
    ck_assert_uint_gt(call_count(), TK_VECTOR_SYNC_ALL);
    for (size_t op = call_count(); op < 1024; op++)
        ck_assert_ptr_null(tk_vector_call_at((tk_vector_op)op));
}

TEST(each_row_is_whole) {
    for (tk_vector_op op = 0; tk_vector_call_at(op); op++) {
        const tk_vector_call *call = tk_vector_call_at(op);
        const tk_vector_row *row = tk_vector_row_at(op);
        ck_assert(call->device_name && call->summary);
        ck_assert(!row || !tk_core_call_at(op));
        ck_assert((call->operands != 0) == (row && row->run));
        ck_assert((call->operands & TK_OPERAND_MODE) ? call->modes && call->mode_type : !call->modes);
        for (tk_family family = 0; tk_family_name(family); family++)
            ck_assert_msg((call->device_dtypes[family] & ~call->dtypes) == 0, "%s", call->name);
        for (tk_vector_op earlier = 0; earlier < op; earlier++)
            ck_assert_str_ne(tk_vector_call_at(earlier)->name, call->name);
    }
}

TEST(a_row_has_a_loop_for_each_of_its_dtypes) {
    for (tk_vector_op op = 0; tk_vector_call_at(op); op++) {
        const tk_vector_row *row = tk_vector_row_at(op);
        for (tk_dtype dtype = 0; row && row->loop && dtype < TK_DTYPE_LIMIT; dtype++)
            ck_assert_msg(!tk_dtype_set_has(row->call.dtypes, dtype) ||
                              tk_loop_for(TK_ISA_PORTABLE, row->loop,
                                          tk_loop_only_moves(row->loop) ? tk_unsigned_of(tk_dtype_bits(dtype))
                                          : is_float(dtype) || dtype == TK_COMPLEX32
                                              ? tk_loop_dtype(TK_ISA_PORTABLE, row->loop, dtype)
                                              : dtype),
                          "%s has no loop for %s", row->call.name, tk_dtype_name(dtype));
    }
}
