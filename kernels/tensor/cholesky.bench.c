#include "tensor/cholesky.h"
#include "support/bench.h"
#include "tensor/reference.h"

static void factorisation(pg_bench *b)
{
    const size_t n = size_axis(b, "n");
    AUTO_FREE float *original = random_positive_definite(n), *matrix = blank_floats(n * n);
    Restore restore = {matrix, original, n * n * sizeof *matrix};

    pg_flops(b, (double)(n * n * n) / 3);
    pg_bytes(b, 2 * (double)restore.bytes);
    pg_reset(b, restore_copy, &restore, 1);
    while (pg_timing(b))
        pg_keep(cholesky()->factorise(matrix, n));
    if (pg_checking(b)) {
        reference_cholesky(original, n);
        expect_close(b, matrix, original, n * n, 1e-5);
    }
}
PG_NAMED_BENCHMARK("cholesky", factorisation, PG_AXIS("n", 64, 500));
