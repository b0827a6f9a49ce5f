/* The walks, against the git program on random histories, and on shallow clones. */
#include "gate/base/file.h"
#include "gate/base/process.h"
#include "gate/repo/history.h"
#include "tests/unit/unit.h"

#include <math.h>

enum { COMMITS = 60, PAIRS = 15, OUTPUT_LIMIT = 1 << 20 };

static char *folder;

G_GNUC_PRINTF(1, 2) static char *shell(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *script = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    g_autoptr(GError) error = NULL;
    ProcessSpec spec = {.script = script, .folder = folder, .output_limit = OUTPUT_LIMIT};
    g_autoptr(Process) process = process_run(&spec, INFINITY, &error);
    ck_assert_msg(process, "%s", error->message);
    return g_strchomp(g_strdup(process->output->str));
}

static void set_up(void)
{
    folder = g_dir_make_tmp("history-XXXXXX", NULL);
    g_setenv("HOME", folder, TRUE);
    g_unsetenv("GIT_DIR");
}

static void tear_down(void)
{
    file_remove_tree(folder, NULL);
    g_free(folder);
}

static Repo *open_repo(const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    Repo *repo = repo_open(path, NULL);

    ck_assert_ptr_nonnull(repo);
    return repo;
}

/* Commit N has the branch cN. Its time is N * tick_s, give or take skew_s. */
static Repo *make_origin(GRand *random, unsigned count, int tick_s, int skew_s, bool merges)
{
    g_autoptr(GString) stream = g_string_new(NULL);
    g_autofree char *path = g_build_filename(folder, "stream", NULL);

    for (int i = 1; i <= (int)count; i++) {
        int time = 1000000 + i * tick_s + g_rand_int_range(random, -skew_s, skew_s + 1);
        int first = merges ? g_rand_int_range(random, MAX(i - 4, 1), MAX(i, 2)) : i - 1;
        g_string_append_printf(stream,
                               "commit refs/heads/c%d\nmark :%d\n"
                               "committer T <t@example.invalid> %d +0000\ndata <<END\n%d\nEND\n",
                               i, i, time, i);
        if (i > 1)
            g_string_append_printf(stream, "from :%d\n", first);
        if (merges && first < i - 1 && g_rand_boolean(random))
            g_string_append_printf(stream, "merge :%d\n", i - 1);
    }
    ck_assert(file_write(path, stream->str, -1, NULL));
    g_free(shell("git init -q origin; git -C origin fast-import --quiet < stream"));
    return open_repo("origin");
}

static char *id_of(Repo *origin, int number)
{
    g_autofree char *branch = g_strdup_printf("c%d", number);
    return repo_resolve(origin, branch, NULL);
}

static int by_text(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static char *joined(GPtrArray *ids, bool sorted)
{
    ck_assert_ptr_nonnull(ids);
    if (sorted)
        g_ptr_array_sort(ids, by_text);
    g_ptr_array_add(ids, NULL);

    char *text = g_strjoinv("\n", (char **)ids->pdata);
    g_ptr_array_unref(ids);
    return text;
}

static void assert_unbroken(Repo *repo, const char *from, const char *to)
{
    g_autoptr(GPtrArray) line = history_line(repo, from, to, NULL);

    ck_assert_str_eq(line->pdata[0], from);
    ck_assert_str_eq(line->pdata[line->len - 1], to);
    for (unsigned i = 1; i < line->len; i++) {
        g_autoptr(Commit) commit = repo_commit(repo, line->pdata[i], NULL);
        ck_assert(g_strv_contains((const char *const *)commit->parents, line->pdata[i - 1]));
    }
}

static void assert_like_git(Repo *repo, const char *a, const char *b)
{
    g_autofree char *range = joined(history_range(repo, a, b, NULL), true);
    g_autofree char *git_range = shell("git -C origin rev-list %s..%s | LC_ALL=C sort", a, b);
    ck_assert_str_eq(range, git_range);

    g_autofree char *firsts = joined(history_first_parents(repo, a, b, NULL), false);
    g_autofree char *git_firsts =
        shell("git -C origin rev-list --reverse --first-parent %s..%s", a, b);
    ck_assert_str_eq(firsts, git_firsts);

    g_autofree char *base = history_merge_base(repo, a, b, NULL);
    g_autofree char *git_bases = shell("git -C origin merge-base --all %s %s", a, b);
    ck_assert_ptr_nonnull(strstr(git_bases, base));
    ck_assert_int_eq(history_is_ancestor(repo, a, b), g_str_equal(git_bases, a));
    assert_unbroken(repo, base, b);
}

/* Clocks that run, stand still and err; each in a full clone and in a shallow one. */
START_TEST(agrees_with_git)
{
    static const int clocks[][2] = {{100, 0}, {0, 0}, {100, 300}};
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)_i);
    g_autoptr(Repo) origin =
        make_origin(random, COMMITS, clocks[_i / 2][0], clocks[_i / 2][1], true);

    g_free(shell("git clone -q %s -b c%d file://\"$PWD\"/origin clone", _i % 2 ? "--depth=1" : "",
                 COMMITS));
    g_autoptr(Repo) clone = open_repo("clone");
    for (unsigned pair = 0; pair < PAIRS; pair++) {
        g_autofree char *a = id_of(origin, g_rand_int_range(random, 1, COMMITS + 1));
        g_autofree char *b = id_of(origin, g_rand_int_range(random, 1, COMMITS + 1));
        assert_like_git(clone, a, b);
    }
}

static Repo *make_shallow_clone(unsigned count, unsigned depth)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);

    repo_free(make_origin(random, count, 100, 0, false));
    g_free(shell("git clone -q --depth=%u -b c%u file://\"$PWD\"/origin clone", depth, count));
    return open_repo("clone");
}

START_TEST(fetching_changes_no_ref)
{
    g_autoptr(Repo) clone = make_shallow_clone(200, 1);
    g_autofree char *before = shell("git -C clone show-ref --head; ls clone/.git");
    g_autofree char *tip = history_branch_tip(clone, "c100", NULL);
    g_autofree char *expected = shell("git -C origin rev-parse c100");
    ck_assert_str_eq(tip, expected);

    g_autoptr(GPtrArray) all = history_first_parents(clone, NULL, tip, NULL);
    g_autofree char *after = shell("git -C clone show-ref --head; ls clone/.git");
    ck_assert_uint_eq(all->len, 100);
    ck_assert_str_eq(before, after);
    ck_assert_ptr_null(history_branch_tip(clone, "c1*", NULL));
}

START_TEST(without_origin_only_what_is_needed_is_missed)
{
    g_autoptr(Repo) clone = make_shallow_clone(10, 2);
    g_autofree char *head = repo_resolve(clone, "HEAD", NULL);
    g_autofree char *parent = repo_resolve(clone, "HEAD^", NULL);
    g_autoptr(GError) error = NULL;

    g_free(shell("rm -rf origin"));
    g_autofree char *near = joined(history_range(clone, parent, head, NULL), false);
    ck_assert_str_eq(near, head);
    ck_assert_ptr_null(history_first_parents(clone, NULL, head, &error));
    ck_assert(error_is(error, ERROR_MISSING));
    ck_assert_ptr_nonnull(strstr(error->message, "git fetch --unshallow"));
    ck_assert(!history_fetch(clone, "--all", 1, NULL));
}

void unit_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_loop_test(tests, agrees_with_git, 0, 6);
    tcase_add_test(tests, fetching_changes_no_ref);
    tcase_add_test(tests, without_origin_only_what_is_needed_is_missed);
}
