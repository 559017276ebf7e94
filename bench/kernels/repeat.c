/* Repeats work for kernels.py, so that a call through ctypes is not counted as part of each launch. */
#include <string.h>

#include <tilekey/runtime.h>

tk_status repeat_launch(tk_runtime *runtime, const tk_plan *plan, tk_tensor *const *tensors, size_t count,
                        size_t times);
void repeat_memcpy(void *to, const void *from, size_t size, size_t times);

tk_status repeat_launch(tk_runtime *runtime, const tk_plan *plan, tk_tensor *const *tensors, size_t count,
                        size_t times) {
    tk_status status = TK_OK;
    for (size_t i = 0; i < times && status == TK_OK; i++)
        status = tk_launch(runtime, plan, tensors, count, NULL, NULL);
    return status;
}

void repeat_memcpy(void *to, const void *from, size_t size, size_t times) {
    for (size_t i = 0; i < times; i++) {
        memcpy(to, from, size);
        __asm__ volatile("" ::: "memory"); /* or the compiler would keep only the last copy */
    }
}
