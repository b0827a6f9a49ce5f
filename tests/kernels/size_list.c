#include "gemm/size_list.h"
#include "tests/kernels/kernels.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

static const char *const *sizes_from(const char *content)
{
    int file = memfd_create("sizes", 0);
    char path[32];

    dprintf(file, "%s", content);
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    setenv("GEMM_SIZES", path, 1);
    return gemm_sizes();
}

START_TEST(a_list_reads_as_editors_save_it)
{
    const char *const *sizes = sizes_from("\xef\xbb\xbf"
                                          "1x2x3\r\n\r\n#4x4x4\n \t12x8x7x6 # heads\n1x2x3\n9x9x9");

    ck_assert_str_eq(sizes[0], "1x2x3");
    ck_assert_str_eq(sizes[1], "12x8x7x6");
    ck_assert_str_eq(sizes[2], "9x9x9");
    ck_assert_ptr_null(sizes[3]);
}
END_TEST

START_TEST(a_fourth_number_is_the_batch)
{
    GemmSize size;

    ck_assert(parse_gemm_size("12x8x7x6", &size));
    ck_assert(size.batch == 12 && size.shape.m == 8 && size.shape.n == 7 && size.shape.k == 6);
    ck_assert_double_eq(gemm_flops(size), 2 * 12 * 8 * 7 * 6);
}
END_TEST

static const char *const bad_lists[] = {"",
                                        "# nothing\n",
                                        "1x2\n",
                                        "1x2x3 # a\r4x4x4\r",
                                        "1x2x3x\n",
                                        "1x2x3x4x5\n",
                                        "0x1x1\n",
                                        "1x-2x3\n",
                                        "1x2x3 4\n",
                                        "65536x65536x1\n",
                                        "1x1x99999999999999999999\n"};

START_TEST(a_bad_list_is_refused)
{
    ck_assert_ptr_nonnull(freopen("/dev/null", "w", stderr));
    sizes_from(bad_lists[_i]);
}
END_TEST

void add_size_list_tests(TCase *tests)
{
    tcase_add_test(tests, a_list_reads_as_editors_save_it);
    tcase_add_test(tests, a_fourth_number_is_the_batch);
    tcase_add_loop_exit_test(tests, a_bad_list_is_refused, 2, 0, COUNT_OF(bad_lists));
}
