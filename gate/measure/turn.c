#include "gate/measure/turn.h"

#include "gate/base/clock.h"
#include "gate/base/file.h"
#include "gate/base/log.h"
#include "gate/base/text.h"
#include "gate/measure/placement.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* Not under $TMPDIR, which differs between users and between CI jobs. */
static const char DEFAULT_PATH[] = "/tmp/perfgate-measuring.lock";
enum { RETRY_US = 20000 };

static int open_lock(const char *path)
{
    /* In /tmp, O_CREAT alone is refused on another user's file. */
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_CREAT | O_EXCL, 0644);
    if (fd >= 0)
        fchmod(fd, 0644);
    else if (errno == EEXIST)
        fd = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    return fd;
}

int turn_take(double deadline_s, GError **error)
{
    const char *chosen = text_from_environment("PERFGATE_LOCK");
    const char *path = chosen ? chosen : DEFAULT_PATH;
    int fd = open_lock(path);

    for (bool told = false; fd >= 0; told = true) {
        if (flock(fd, LOCK_EX | LOCK_NB) == 0)
            return fd;
        if (errno != EWOULDBLOCK || clock_now_s() >= deadline_s)
            break;
        if (!told)
            log_info("Waiting for another perfgate to finish measuring");
        g_usleep(RETRY_US);
    }
    if (errno == EWOULDBLOCK)
        error_set(error, ERROR_DEADLINE,
                  "the deadline passed while another perfgate was measuring");
    else
        file_fail(error, "lock", path);
    if (fd >= 0)
        close(fd);
    return -1;
}

double turn_measure(Campaign campaign, double deadline_s, GError **error)
{
    int turn = turn_take(deadline_s, error);
    if (turn < 0)
        return NAN;

    double start_s = clock_now_s();
    campaign.now_s = clock_now_s;
    campaign.seed = g_random_int();
    campaign.goal.budget_s = fmin(campaign.goal.budget_s, deadline_s - start_s);

    int niceness = placement_raise_priority();
    engine_run(&campaign);
    placement_restore_priority(niceness);
    close(turn);
    return start_s;
}
