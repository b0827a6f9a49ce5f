#include "gemm/rivals.h"

#include "base/sizes.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name, *file;
} libraries[] = {
    {"openblas", "libopenblas.so.0"}, {"blis", "libblis.so.4"},  {"blis", "libblis.so"},
    {"mkl", "libmkl_rt.so.3"},        {"mkl", "libmkl_rt.so.2"}, {"mkl", "libmkl_rt.so"},
};

/* The libraries read these as they load. */
static void ask_for_one_thread(void)
{
    setenv("OMP_NUM_THREADS", "1", 1);
    setenv("OPENBLAS_NUM_THREADS", "1", 1);
    setenv("BLIS_NUM_THREADS", "1", 1);
    setenv("MKL_THREADING_LAYER", "SEQUENTIAL", 1);
}

bool load_implementation(const char *name, Implementation *implementation)
{
    implementation->library = NULL;
    if (strcmp(name, "perfgate") == 0)
        return true;
    ask_for_one_thread();
    for (size_t i = 0; i < COUNT_OF(libraries) && !implementation->library; i++) {
        void *handle =
            strcmp(libraries[i].name, name) == 0 ? dlopen(libraries[i].file, RTLD_LAZY) : NULL;
        void *symbol = handle ? dlsym(handle, "cblas_sgemm") : NULL;

        memcpy(&implementation->library, &symbol, sizeof symbol);
    }
    return implementation->library != NULL;
}
