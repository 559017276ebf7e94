/* The words that table.c and table_high.c share. */
#ifndef TK_CORE_VECTOR_TABLE_H
#define TK_CORE_VECTOR_TABLE_H

#include "core/vector/job.h"

#include "core/columns.h"

#define ONE_SOURCE (TK_OPERAND_DST | TK_OPERAND_SRC0)
#define TWO_SOURCES (ONE_SOURCE | TK_OPERAND_SRC1)
#define WITH_SCALAR (ONE_SOURCE | TK_OPERAND_SCALAR)
#define WITH_MODE (ONE_SOURCE | TK_OPERAND_MODE)
#define FILL (TK_OPERAND_DST | TK_OPERAND_SCALAR)

#define STRIDED TK_CALL_STRIDED
#define COMPUTES (TK_CALL_STRIDED | TK_CALL_SATURATES)

#define MODES(type, names) .mode_type = (type), .modes = (names), .mode_count = TK_COUNT_OF(names)

/* The device's library builds such a call from others. */
#define BARRIERS (TK_BARRIER_FIRST | TK_BARRIER_LAST)

/* NULL for any other call. */
const tk_vector_row *tk_high_level_row_at(tk_vector_op op);

#endif
