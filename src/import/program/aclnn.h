/* Writing an operator's two aclnn functions from its prototype, with the parameters that the vendor's build
 * gives them: the inputs, the attributes, and the outputs that are not inputs too. */
#ifndef TK_IMPORT_PROGRAM_ACLNN_H
#define TK_IMPORT_PROGRAM_ACLNN_H

#include <tilekey/op.h>

#include "import/compile/scratch.h"

typedef struct tk_aclnn {
    const char *name; /* the operator's */
    const char *header, *source;
} tk_aclnn;

/* The functions import `folder` when the program first calls them, with the name `chosen` or NULL. */
tk_status tk_aclnn_write(tk_scratchpad *scratch, const tk_op *op, const char *folder, const char *chosen,
                         tk_aclnn *written, tk_error *error);

#endif
