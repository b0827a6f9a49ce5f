#include "gate/measure/subject.h"

Worker *subject_open(const Trial *trial, Side side, const char *extra, double deadline_s)
{
    const Subject *subject = trial->state;
    Worker *worker = worker_start(&trial->driver->programs[side], deadline_s);

    worker_open(worker, subject->index[side], trial->c->name + strlen(trial->c->suite) + 1, extra);
    return worker;
}

bool subject_goes_on(Trial *trial, Side side, const Worker *worker)
{
    if (worker->state == WORKER_FAILED)
        trial_stop(trial, side, VERDICT_FAILED, "%s", worker->why);
    if (worker->state == WORKER_SKIPPED)
        trial_stop(trial, side, VERDICT_SKIPPED, "%s", worker->why);
    return worker->state == WORKER_FINE;
}
