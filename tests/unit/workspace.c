#include "tests/unit/workspace.h"

#include "gate/base/janitor.h"
#include "gate/base/log.h"
#include "gate/base/process.h"

#include <check.h>
#include <math.h>
#include <unistd.h>

static Repo *repo;

void workspace_run(const char *script)
{
    g_autofree char *whole =
        g_strconcat("commit() { git add -A; git commit -q --allow-empty -m \"${1:-Change}\"; }\n",
                    script, NULL);
    g_autoptr(GError) error = NULL;
    g_autoptr(Process) process = process_run(&(ProcessSpec){.script = whole}, INFINITY, &error);

    ck_assert_msg(process, "%s", error ? error->message : "");
}

void workspace_set_up(void)
{
    g_autofree char *home = janitor_scratch_folder(NULL);
    g_autofree char *cache = g_build_filename(home, "cache", NULL);

    log_set_quiet(true);
    g_setenv("HOME", home, TRUE);
    g_setenv("PERFGATE_CACHE", cache, TRUE);
    g_unsetenv("XDG_CONFIG_HOME");
    ck_assert_int_eq(chdir(home), 0);
    workspace_run("git config --global user.name Tester\n"
                  "git config --global user.email tester@example.invalid\n"
                  "git init -q -b main 'a projéct'");
    ck_assert_int_eq(chdir("a projéct"), 0);
    repo = repo_open(".", NULL);
    ck_assert_ptr_nonnull(repo);
}

void workspace_tear_down(void)
{
    g_clear_pointer(&repo, repo_free);
}

Repo *workspace_repo(void)
{
    return repo;
}

Snapshot *workspace_snapshot(const char *revision)
{
    g_autoptr(GError) error = NULL;
    Snapshot *snapshot = snapshot_take(repo, revision, &error);

    ck_assert_msg(snapshot, "%s", error ? error->message : "");
    return snapshot;
}
