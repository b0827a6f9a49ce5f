#include "gate/github/retry.h"

#include <math.h>

enum { FAILURE_LIMIT = 6 };

/* Shares of the patience. At three minutes they are 20 s, half a second, and the minute that GitHub
 * prescribes after a rate limit that names no time. */
static const double TIMEOUT_SHARE = 1.0 / 9;
static const double FIRST_WAIT_SHARE = 1.0 / 360;
static const double UNNAMED_WAIT_SHARE = 1.0 / 3;

Retry retry_new(double patience_s)
{
    return (Retry){.patience_s = patience_s, .asked_s = NAN};
}

double retry_timeout_s(const Retry *retry)
{
    return retry->patience_s * TIMEOUT_SHARE;
}

static double wait_asked_s(const Retry *retry, const Reply *reply)
{
    const char *after = reply_header(reply, "retry-after");
    const char *reset = reply_header(reply, "x-ratelimit-reset");
    bool exhausted = g_strcmp0(reply_header(reply, "x-ratelimit-remaining"), "0") == 0;
    double now_s = (double)g_get_real_time() / G_USEC_PER_SEC;

    if (reply->status != 403 && reply->status != 429 && reply->status < 500)
        return NAN;
    if (after)
        return fmax(g_ascii_strtod(after, NULL), 0);
    if (reply->status >= 500)
        return 0;
    if (exhausted && reset)
        return fmax(g_ascii_strtod(reset, NULL) - now_s, 0);
    if (exhausted || reply->status == 429 || strcasestr(reply->body->str, "rate limit"))
        return retry->patience_s * UNNAMED_WAIT_SHARE;
    return NAN;
}

void retry_observe(Retry *retry, const Reply *reply, double took_s)
{
    retry->asked_s = reply ? wait_asked_s(retry, reply) : 0;
    if (retry_may_help(retry))
        retry->lost_s += took_s;
}

bool retry_may_help(const Retry *retry)
{
    return !isnan(retry->asked_s);
}

double retry_next_wait_s(Retry *retry, unsigned failures)
{
    if (!retry_may_help(retry))
        return NAN;

    double wait_s =
        fmax(retry->asked_s, ldexp(retry->patience_s * FIRST_WAIT_SHARE, (int)failures - 1));
    retry->asked_s = NAN;
    if (failures >= FAILURE_LIMIT || retry->lost_s + wait_s > retry->patience_s) {
        /* GitHub is down or has shut us out, so later requests get one attempt each. */
        retry->lost_s = INFINITY;
        return NAN;
    }
    retry->lost_s += wait_s;
    return wait_s;
}
