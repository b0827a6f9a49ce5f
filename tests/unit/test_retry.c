#include "gate/github/retry.h"
#include "tests/unit/unit.h"

#include <math.h>

static void observe(Retry *retry, long status, const char *header, const char *value,
                    const char *body)
{
    g_autoptr(Reply) reply = g_new(Reply, 1);

    *reply = (Reply){status, g_hash_table_new(g_str_hash, g_str_equal), g_string_new(body)};
    g_hash_table_insert(reply->headers, (void *)header, (void *)value);
    retry_observe(retry, reply, 0);
}

static const struct {
    long status;
    const char *header, *value, *body;
    double wait_s; /* 0: no repeat */
} ANSWERS[] = {
    {502, "", "", "", 0.5},
    {503, "retry-after", "7", "", 7},
    {403, "retry-after", "30", "", 30},
    {429, "retry-after", "181", "", 0},
    {429, "", "", "", 60},
    {403, "", "", "You have exceeded a secondary rate limit", 60},
    {403, "x-ratelimit-remaining", "0", "", 60},
    {403, "x-ratelimit-remaining", "900", "Resource not accessible by integration", 0},
    {404, "", "", "", 0},
    {422, "", "", "", 0},
    {200, "x-ratelimit-remaining", "0", "", 0},
};

START_TEST(each_answer_gets_its_wait)
{
    Retry retry = retry_new(180);

    observe(&retry, ANSWERS[_i].status, ANSWERS[_i].header, ANSWERS[_i].value, ANSWERS[_i].body);
    double wait_s = retry_next_wait_s(&retry, 1);
    ck_assert_double_eq_tol(isnan(wait_s) ? 0 : wait_s, ANSWERS[_i].wait_s, 1e-9);
}
END_TEST

START_TEST(waits_double_and_then_end)
{
    Retry retry = retry_new(180);

    for (unsigned failures = 1; failures <= 5; failures++) {
        retry_observe(&retry, NULL, 0);
        ck_assert_double_eq_tol(retry_next_wait_s(&retry, failures), ldexp(0.25, (int)failures),
                                1e-9);
    }
    retry_observe(&retry, NULL, 0);
    ck_assert_double_nan(retry_next_wait_s(&retry, 6));
}
END_TEST

START_TEST(all_requests_share_the_patience)
{
    Retry retry = retry_new(180);
    unsigned repeats = 0;

    do
        retry_observe(&retry, NULL, retry_timeout_s(&retry));
    while (!isnan(retry_next_wait_s(&retry, 1)) && ++repeats < 100);
    ck_assert_uint_eq(repeats, 8);
}
END_TEST

void unit_tests(TCase *tests)
{
    tcase_add_loop_test(tests, each_answer_gets_its_wait, 0, G_N_ELEMENTS(ANSWERS));
    tcase_add_test(tests, waits_double_and_then_end);
    tcase_add_test(tests, all_requests_share_the_patience);
}
