#include "gate/run/explaining.h"

#include "gate/base/clock.h"
#include "gate/base/list.h"
#include "gate/explain/explain.h"
#include "gate/measure/turn.h"

#include <math.h>
#include <unistd.h>

/* The verdict is ready, and should not wait long for another perfgate's measuring. */
static const double PATIENCE_S = 10;

static bool has_work(const Machine *machine, const GPtrArray *cases)
{
    FOR_EACH (const Case, c, cases)
        if (c->verdict == VERDICT_REGRESSED || (!machine->ceilings && explain_can_rate(c)))
            return true;
    return false;
}

void explaining_run(Session *session, const GPtrArray *stages, GPtrArray *cases)
{
    Machine *machine = &session->result->machine;
    double deadline_s = session->options->deadline_s;
    double start_s = clock_now_s();
    if (!has_work(machine, cases))
        return;

    int turn = turn_take(fmin(deadline_s, start_s + PATIENCE_S), NULL);
    if (turn < 0) {
        result_note(session->result, "No profile or rating was made, since the machine was busy.");
        return;
    }
    explain_ceilings(machine, cases);
    FOR_EACH (const Stage, stage, stages)
        explain_regressions(cases, stage->driver->programs, deadline_s);
    close(turn);
    session_add_span(session, "explain", "explaining", start_s);
}
