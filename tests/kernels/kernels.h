/* Each file adds the tests of one family, and each of those runs for every instruction set. */
#pragma once

#include "base/sizes.h"
#include "support/data.h"

#include <check.h>

void add_gemm_tests(TCase *tests);
void add_size_list_tests(TCase *tests);
void add_tensor_tests(TCase *tests);
void add_network_tests(TCase *tests);
void add_memory_tests(TCase *tests);
void add_frontier_tests(TCase *tests);

/* Defines a test, to be added with add_kernel_test(). */
#define KERNEL_TEST(name)                                                                          \
    static void name##_body(void);                                                                 \
    START_TEST(name)                                                                               \
    {                                                                                              \
        use_isa(_i);                                                                               \
        name##_body();                                                                             \
    }                                                                                              \
    END_TEST                                                                                       \
    static void name##_body(void)

void use_isa(int isa);
void add_kernel_test(TCase *tests, const TTest *test);

/* Calls `check` for every length up to several vectors, and a few longer ones. */
void for_awkward_lengths(void (*check)(size_t n));

/* Longer than what is written through the caches. */
#define STREAMED_LENGTH (4 * MIB + 21)

/* Moves an array to memory that ends where an unreadable page starts, so that any access past its
 * end crashes, also a masked one that sanitizers do not see. It lasts until release_guarded(). */
void *guarded(void *owned, size_t bytes);
float *guarded_random(size_t n);
float *guarded_blank(size_t n);
void release_guarded(void);

#define assert_close(actual, expected, n, tolerance)                                               \
    assert_close_at(__FILE__, __LINE__, actual, expected, n, tolerance)
void assert_close_at(const char *file, int line, const float *actual, const float *expected,
                     size_t n, double tolerance);
#define assert_number(actual, expected)                                                            \
    assert_close((float[]){actual}, (float[]){expected}, 1, 1e-5)
