#include "gate/explain/threads.h"

#include "gate/base/clock.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/ptrace.h>
#include <sys/wait.h>

/* A thread that waits for a disk stops only afterwards. */
static const double STOP_TIMEOUT_S = 1;

static char *read_task_file(Thread thread, const char *name)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/task/%d/%s", thread.process, thread.id, name);
    char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) ? text : g_strdup("");
}

static bool is_running(Thread thread)
{
    g_autofree char *stat = read_task_file(thread, "stat");
    const char *name_end = strrchr(stat, ')');
    return name_end && g_str_has_prefix(name_end, ") R");
}

static void find_running(pid_t process, GArray *running, pid_t *youngest)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/task", process);
    g_autoptr(GDir) tasks = g_dir_open(path, 0, NULL);

    *youngest = process;
    for (const char *name = NULL; tasks && (name = g_dir_read_name(tasks));) {
        Thread thread = {process, (pid_t)strtol(name, NULL, 10)};
        if (is_running(thread))
            g_array_append_val(running, thread);

        g_autofree char *children = read_task_file(thread, "children");
        char *at = children;
        for (long child = 0; (child = strtol(at, &at, 10)) > 0;)
            find_running((pid_t)child, running, youngest);
    }
}

GArray *threads_at_work(pid_t leader)
{
    GArray *running = g_array_new(FALSE, FALSE, sizeof(Thread));
    pid_t youngest = leader;

    find_running(leader, running, &youngest);
    if (running->len == 0)
        g_array_append_vals(running, &(Thread){youngest, youngest}, 1);
    return running;
}

/* Only looks: the leader's exit status belongs to whoever started it. */
static siginfo_t await_stop(pid_t id)
{
    double deadline_s = clock_now_s() + STOP_TIMEOUT_S;
    siginfo_t state = {0};

    while (waitid(P_PID, (id_t)id, &state, WSTOPPED | WEXITED | WNOWAIT | WNOHANG | __WALL) == 0 &&
           state.si_pid == 0 && clock_now_s() < deadline_s)
        g_usleep(1);
    return state;
}

bool thread_inspect(Thread thread, pid_t leader, void (*inspect)(Thread, void *), void *data)
{
    bool seized = ptrace(PTRACE_SEIZE, thread.id, NULL, NULL) == 0;
    int refusal = errno;

    /* This also succeeds for a thread that is still ours, since it did not stop in time before. */
    if (ptrace(PTRACE_INTERRUPT, thread.id, NULL, NULL) != 0 && !seized) {
        errno = refusal;
        return false;
    }

    siginfo_t state = await_stop(thread.id);
    if (state.si_code == CLD_TRAPPED) {
        /* Where a signal stopped it first, the signal is handed on. */
        long signal = state.si_status >> 8 == PTRACE_EVENT_STOP ? 0 : state.si_status;
        inspect(thread, data);
        ptrace(PTRACE_DETACH, thread.id, NULL, (void *)signal);
    } else if (state.si_pid != 0 && thread.id != leader) {
        /* Its parent hears of its end only after its tracer has. */
        waitpid(thread.id, NULL, __WALL | WNOHANG);
    }
    return true;
}
