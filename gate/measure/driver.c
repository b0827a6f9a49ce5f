#include "gate/measure/driver.h"

void trial_stop(Trial *trial, Side side, Verdict verdict, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *why = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    if (!trial->runs[side])
        return;
    trial->runs[side] = false;
    if (side == SIDE_HEAD) {
        trial->runs[SIDE_BASE] = false;
        case_conclude(trial->c, verdict, "%s", why);
    } else if (verdict == VERDICT_SKIPPED) {
        case_conclude(trial->c, VERDICT_NEW, "the base skips it: %s", why);
    } else {
        case_conclude(trial->c, VERDICT_INCONCLUSIVE, "at the base: %s", why);
    }
}

void round_draw_order(const Round *round, Side order[SIDE_COUNT])
{
    bool head_first = g_rand_boolean(round->random);

    order[0] = head_first ? SIDE_HEAD : SIDE_BASE;
    order[1] = head_first ? SIDE_BASE : SIDE_HEAD;
}
