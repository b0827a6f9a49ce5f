#include "gate/base/janitor.h"

#include "gate/base/file.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_GROUPS = 256 };
static const int ENDING_SIGNALS[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};

/* Signal handlers and atexit() take no argument, so this is per process. */
static struct {
    pid_t owner;
    pid_t helper;
    int lifeline;
    volatile pid_t *groups; /* shared with the helper */
    char *scratch;
} janitor;

static void kill_groups(void)
{
    for (size_t i = 0; i < MAX_GROUPS; i++)
        if (janitor.groups[i])
            kill(-janitor.groups[i], SIGKILL);
}

static void serve(int lifeline)
{
    char byte = 0;

    /* Its own session escapes a kill of perfgate's group. It must hold no lock or pipe open. */
    setsid();
    dup2(lifeline, STDIN_FILENO);
    closefrom(STDIN_FILENO + 1);
    while (read(STDIN_FILENO, &byte, 1) > 0)
        continue;
    kill_groups();
    file_remove_tree(janitor.scratch, NULL);
    _exit(0);
}

static void finish(void)
{
    if (janitor.owner != getpid())
        return;
    close(janitor.lifeline);
    waitpid(janitor.helper, NULL, 0);
    for (size_t i = 0; i < MAX_GROUPS; i++)
        if (janitor.groups[i])
            waitpid(janitor.groups[i], NULL, 0);
    janitor.owner = 0;
}

static void finish_on_signal(int number)
{
    finish();
    raise(number);
}

static void arrange_finish(void)
{
    struct sigaction action = {.sa_handler = finish_on_signal, .sa_flags = (int)SA_RESETHAND};

    sigfillset(&action.sa_mask);
    for (size_t i = 0; i < G_N_ELEMENTS(ENDING_SIGNALS); i++) {
        struct sigaction before;
        sigaction(ENDING_SIGNALS[i], NULL, &before);
        if (before.sa_handler != SIG_IGN)
            sigaction(ENDING_SIGNALS[i], &action, NULL);
    }
    atexit(finish);
}

bool janitor_start(GError **error)
{
    if (janitor.owner == getpid())
        return true;

    int ends[2];
    void *groups = mmap(NULL, MAX_GROUPS * sizeof(pid_t), PROT_READ | PROT_WRITE,
                        MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (groups == MAP_FAILED || pipe2(ends, O_CLOEXEC) != 0)
        return file_fail(error, "start", "a helper process");
    janitor.groups = groups;
    janitor.scratch = g_dir_make_tmp("perfgate-XXXXXX", error);
    if (!janitor.scratch)
        return false;

    janitor.helper = fork();
    if (janitor.helper < 0)
        return file_fail(error, "start", "a helper process");
    if (janitor.helper == 0)
        serve(ends[0]);
    close(ends[0]);
    janitor.lifeline = ends[1];
    janitor.owner = getpid();
    arrange_finish();
    return true;
}

static void replace_group(pid_t old, pid_t replacement)
{
    for (size_t i = 0; i < MAX_GROUPS; i++)
        if (janitor.groups[i] == old) {
            janitor.groups[i] = replacement;
            return;
        }
    g_assert_not_reached();
}

void janitor_watch(pid_t group)
{
    replace_group(0, group);
}

void janitor_forget(pid_t group)
{
    replace_group(group, 0);
}

char *janitor_scratch_folder(GError **error)
{
    if (!janitor_start(error))
        return NULL;

    g_autofree char *path = g_build_filename(janitor.scratch, "XXXXXX", NULL);
    if (!g_mkdtemp(path)) {
        file_fail(error, "create", path);
        return NULL;
    }
    return g_steal_pointer(&path);
}
