#include "tests/unit/unit.h"
#include "tests/unit/workspace.h"

static const struct {
    const char *glob, *path;
    bool matches;
} GLOBS[] = {
    {"bench/**", "bench/a.c", true},
    {"bench/**", "bench/x/y/a.c", true},
    {"bench/**", "benches/a.c", false},
    {"bench", "bench/x/a.c", true},
    {"./bench/", "bench/a.c", true},
    {"*.c", "a.c", true},
    {"*.c", "src/a.c", false},
    {"**/*.c", "a.c", true},
    {"**/*.c", "x/y/a.c", true},
    {"**.c", "x/y/a.c", true},
    {"**.c", "x/y/a.h", false},
    {"src/**/a.[ch]", "src/a.h", true},
    {"Makefile", "src/Makefile", false},
    {".", "any/thing", true},
    {"lib/zlib/src/*.c", "lib/zlib/", true},
    {"**/*.c", "lib/zlib/", true},
    {"lib/zlib/src/*.c", "lib/zlib", false},
    {"src/**", "lib/zlib/", false},
};

START_TEST(globs_match)
{
    g_autoptr(GPtrArray) globs = g_ptr_array_new();

    g_ptr_array_add(globs, (char *)GLOBS[_i].glob);
    ck_assert_int_eq(snapshot_path_matches(globs, GLOBS[_i].path), GLOBS[_i].matches);
}
END_TEST

static void expect_file(const Snapshot *snapshot, const char *path, const char *expected)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *text = snapshot_read(snapshot, path, 100, NULL, &error);

    ck_assert_pstr_eq(text, expected);
    ck_assert(expected || error_is(error, ERROR_MISSING));
}

static void expect_changed(const char *old_revision, const char *new_revision, const char *expected)
{
    g_autoptr(Snapshot) old = workspace_snapshot(old_revision);
    g_autoptr(Snapshot) new = workspace_snapshot(new_revision);
    g_autoptr(GPtrArray) paths = snapshot_changed_paths(old, new, NULL);

    g_ptr_array_add(paths, NULL);
    g_autofree char *joined = g_strjoinv(",", (char **)paths->pdata);
    ck_assert_str_eq(joined, expected);
}

START_TEST(commits_are_read)
{
    workspace_run("commit First; commit 'Second\n\nWhy'; git tag -am Tag v1");
    g_autofree char *first = repo_resolve(workspace_repo(), "v1^", NULL);
    g_autofree char *second = repo_resolve(workspace_repo(), "v1", NULL);
    g_autoptr(Commit) commit = repo_commit(workspace_repo(), second, NULL);

    ck_assert_str_eq(commit->subject, "Second");
    ck_assert_str_eq(commit->parents[0], first);
    ck_assert_ptr_null(commit->parents[1]);

    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(repo_resolve(workspace_repo(), "v2", &error));
    ck_assert(error_is(error, ERROR_MISSING));
}
END_TEST

START_TEST(the_working_tree_is_frozen)
{
    workspace_run("printf 1 >kept; printf 1 >edited; printf 1 >gone; echo ignored >.gitignore\n"
                  "commit; printf 2 >edited; rm gone; printf 3 >'né w'; touch ignored");
    g_autoptr(Snapshot) snapshot = workspace_snapshot(NULL);
    workspace_run("printf 9 >kept; printf 9 >edited");

    ck_assert(snapshot->dirty);
    expect_file(snapshot, "kept", "1");
    expect_file(snapshot, "./edited", "2");
    expect_file(snapshot, "né w", "3");
    expect_file(snapshot, "gone", NULL);
    expect_file(snapshot, "ignored", NULL);
}
END_TEST

START_TEST(undone_changes_and_records_are_clean)
{
    workspace_run("echo 1 >a; commit; echo 2 >a; git add a; echo 1 >a\n"
                  "mkdir baselines; touch baselines/x.perfgate.json");
    g_autoptr(Snapshot) snapshot = workspace_snapshot(NULL);

    ck_assert(!snapshot->dirty);
    workspace_run("commit");
    expect_changed("HEAD^", "HEAD", "");
}
END_TEST

START_TEST(an_unborn_head_has_files)
{
    workspace_run("printf 1 >a");
    g_autoptr(Snapshot) snapshot = workspace_snapshot(NULL);

    ck_assert_ptr_null(snapshot->commit);
    expect_file(snapshot, "a", "1");
}
END_TEST

START_TEST(links_are_followed_and_limits_kept)
{
    workspace_run(
        "mkdir ci; printf 1 >ci/real; ln -s ci/real link; ln -s loop loop; seq 100 >big; commit");
    g_autoptr(Snapshot) snapshot = workspace_snapshot("HEAD");
    g_autoptr(GError) error = NULL;

    expect_file(snapshot, "link", "1");
    expect_file(snapshot, "loop", NULL);
    expect_file(snapshot, "ci", NULL);
    ck_assert_ptr_null(snapshot_read(snapshot, "big", 100, NULL, &error));
    ck_assert_ptr_nonnull(strstr(error->message, "limit"));
}
END_TEST

START_TEST(changed_paths_count_every_kind)
{
    workspace_run("mkdir d; touch same d/x mode swap; echo 1 >back; commit\n"
                  "rm -r d swap; mkdir swap; touch d swap/in; chmod +x mode; echo 2 >back\n"
                  "git init -q sub; (cd sub; commit); commit; echo 1 >back; touch new");

    expect_changed("HEAD^", "HEAD", "back,d,d/x,mode,sub/,swap,swap/in");
    expect_changed("HEAD^", NULL, "d,d/x,mode,new,sub/,swap,swap/in");
    workspace_run("touch sub/untracked");
    expect_changed("HEAD", NULL, "back,new,sub/");
}
END_TEST

void unit_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, workspace_set_up, workspace_tear_down);
    tcase_add_loop_test(tests, globs_match, 0, G_N_ELEMENTS(GLOBS));
    tcase_add_test(tests, commits_are_read);
    tcase_add_test(tests, the_working_tree_is_frozen);
    tcase_add_test(tests, undone_changes_and_records_are_clean);
    tcase_add_test(tests, an_unborn_head_has_files);
    tcase_add_test(tests, links_are_followed_and_limits_kept);
    tcase_add_test(tests, changed_paths_count_every_kind);
}
