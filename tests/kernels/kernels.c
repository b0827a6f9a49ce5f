#include "tests/kernels/kernels.h"

#include "base/isa.h"
#include "tests/unit/unit.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static struct {
    char *start;
    size_t bytes;
} mappings[64];
static size_t mapping_count;

void unit_tests(TCase *tests)
{
    add_gemm_tests(tests);
    add_size_list_tests(tests);
    add_tensor_tests(tests);
    add_network_tests(tests);
    add_memory_tests(tests);
    add_frontier_tests(tests);
}

void use_isa(int isa)
{
    isa_in_use = (Isa)isa;
}

void add_kernel_test(TCase *tests, const TTest *test)
{
    for (int isa = 0; isa <= (int)isa_in_use; isa++) {
        if (isa_supported((Isa)isa))
            tcase_add_loop_test(tests, test, isa, isa + 1);
    }
}

void for_awkward_lengths(void (*check)(size_t n))
{
    static const size_t long_ones[] = {127, 128, 129, 1000, 4099, 20011};
    const size_t short_ones = 70;

    for (size_t i = 0; i < short_ones + COUNT_OF(long_ones); i++) {
        check(i < short_ones ? i : long_ones[i - short_ones]);
        release_guarded();
    }
}

void *guarded(void *owned, size_t bytes)
{
    const size_t page = (size_t)sysconf(_SC_PAGESIZE), usable = round_up(bytes, page);
    char *start =
        mmap(NULL, usable + page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    if (start == MAP_FAILED || mprotect(start + usable, page, PROT_NONE) != 0 ||
        mapping_count == COUNT_OF(mappings))
        ck_abort_msg("cannot map %zu bytes", bytes);
    mappings[mapping_count].start = start;
    mappings[mapping_count++].bytes = usable + page;
    memcpy(start + usable - bytes, owned, bytes);
    free(owned);
    return start + usable - bytes;
}

float *guarded_random(size_t n)
{
    return guarded(random_floats(n), n * sizeof(float));
}

float *guarded_blank(size_t n)
{
    return guarded(blank_floats(n), n * sizeof(float));
}

void release_guarded(void)
{
    for (; mapping_count > 0; mapping_count--)
        munmap(mappings[mapping_count - 1].start, mappings[mapping_count - 1].bytes);
}

void assert_close_at(const char *file, int line, const float *actual, const float *expected,
                     size_t n, double tolerance)
{
    size_t at = first_mismatch(actual, expected, n, tolerance);

    if (at < n)
        ck_abort_msg("%s:%d: element %zu of %zu is %.9g, not %.9g", file, line, at, n, actual[at],
                     expected[at]);
}
