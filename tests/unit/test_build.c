#include "gate/base/clock.h"
#include "gate/build/build.h"
#include "tests/unit/unit.h"
#include "tests/unit/workspace.h"

#include <math.h>

/* As a run of its own would. Without a snapshot, it builds the working tree. */
static Build *try_build(BuildRequest request, GError **error)
{
    g_autoptr(Snapshot) tree = workspace_snapshot(NULL);
    Builder *builder = builder_new(NULL);

    request.snapshot = request.snapshot ? request.snapshot : tree;
    request.deadline_s = request.deadline_s > 0 ? request.deadline_s : INFINITY;
    Build *build = builder_build(builder, &request, error);
    builder_free(builder);
    return build;
}

static Build *must_build(BuildRequest request)
{
    g_autoptr(GError) error = NULL;
    Build *build = try_build(request, &error);

    ck_assert_msg(build, "%s", error ? error->message : "");
    return build;
}

static bool is_fresh(const char *script)
{
    g_autoptr(Build) build = must_build((BuildRequest){.script = script});
    return build->fresh;
}

static void run_in(const Build *build, const char *script)
{
    g_autofree char *whole = g_strdup_printf("cd '%s'; %s", build->folder, script);
    workspace_run(whole);
}

static const char *const CAUSES[] = {"echo 2 >a",
                                     "chmod +x a",
                                     "touch b",
                                     "rm a",
                                     "commit",
                                     "git tag v1",
                                     "git config core.autocrlf true"};

START_TEST(a_change_to_the_repository_rebuilds)
{
    workspace_run("echo 1 >a; commit");
    ck_assert(is_fresh("true"));
    workspace_run("touch a; git branch other");
    ck_assert(!is_fresh("true"));
    workspace_run(CAUSES[_i]);
    ck_assert(is_fresh("true"));
}
END_TEST

START_TEST(only_variables_that_matter_rebuild)
{
    const char *reader = "echo $GITHUB_SHA >version";

    ck_assert(is_fresh("true") && is_fresh(reader));
    g_setenv("GITHUB_SHA", "1", TRUE);
    g_setenv("SHLVL", "77", TRUE);
    g_setenv("MAKEFLAGS", "-j77", TRUE);
    g_setenv("SOME_TOKEN", "1", TRUE);
    ck_assert(!is_fresh("true"));
    ck_assert(is_fresh(reader));
    ck_assert(is_fresh("test -z \"$MAKEFLAGS$SOME_TOKEN\""));
    g_setenv("USE_FAST_PATH", "1", TRUE);
    ck_assert(is_fresh("true"));
}
END_TEST

START_TEST(what_a_benchmark_wrote_is_undone)
{
    const char *script = "echo 1 >data";
    Build *build = must_build((BuildRequest){.script = script});
    run_in(build, "mkdir warm; touch warm/cache");
    build_free(build);

    build = must_build((BuildRequest){.script = script});
    ck_assert(!build->fresh);
    run_in(build, "test ! -e warm; echo 22 >data");

    g_autoptr(Build) beside = must_build((BuildRequest){.script = script});
    ck_assert(beside->fresh);
    ck_assert_uint_eq(strlen(beside->folder), strlen(build->folder));
    run_in(build, "grep -x 22 data");
    build_free(build);
    ck_assert(is_fresh(script));
}
END_TEST

START_TEST(a_failure_lasts_for_one_run)
{
    g_autoptr(Snapshot) tree = workspace_snapshot(NULL);
    BuildRequest request = {
        .snapshot = tree, .script = "echo why; test -e ~/fixed", .deadline_s = INFINITY};
    Builder *builder = builder_new(NULL);
    g_autoptr(GError) error = NULL;

    ck_assert_ptr_null(builder_build(builder, &request, &error));
    ck_assert(error_is(error, ERROR_BUILD) && strstr(error->message, "why"));
    workspace_run("touch ~/fixed");
    ck_assert_ptr_null(builder_build(builder, &request, NULL));
    builder_free(builder);
    ck_assert(is_fresh(request.script));
}
END_TEST

START_TEST(the_deadline_ends_a_build)
{
    g_autoptr(GError) error = NULL;

    ck_assert_ptr_null(try_build(
        (BuildRequest){.script = "sleep 1000", .deadline_s = clock_now_s() + 0.1}, &error));
    ck_assert(error_is(error, ERROR_DEADLINE));
}
END_TEST

START_TEST(the_least_used_go_but_none_in_use)
{
    const char *const scripts[] = {"head -c 3000000 /dev/urandom >a",
                                   "head -c 3000000 /dev/urandom >b",
                                   "head -c 3000000 /dev/urandom >c"};

    g_setenv("PERFGATE_CACHE_MB", "8", TRUE);
    g_autoptr(Build) held = must_build((BuildRequest){.script = "touch oldest"});
    ck_assert(is_fresh(scripts[0]) && is_fresh(scripts[1]));
    workspace_run("touch -d yesterday \"$PERFGATE_CACHE\"/builds/*/used");
    ck_assert(!is_fresh(scripts[0]));
    ck_assert(is_fresh(scripts[2]));

    ck_assert(!is_fresh(scripts[0]));
    ck_assert(is_fresh(scripts[1]));
    run_in(held, "test -e oldest");
}
END_TEST

START_TEST(an_overlay_replaces_adds_and_removes)
{
    workspace_run(
        "mkdir bench; echo old | tee lib bench/a bench/gone bench/same >bench/swap; commit\n"
        "rm bench/gone bench/swap; mkdir bench/swap; echo new | tee lib bench/a >bench/swap/in\n"
        "commit; echo new >bench/untracked");
    g_autoptr(Snapshot) base = workspace_snapshot("HEAD^");
    g_autoptr(Snapshot) head = workspace_snapshot(NULL);
    g_autoptr(GPtrArray) sources = g_ptr_array_new();
    BuildRequest request = {.snapshot = base, .overlay = head, .sources = sources};

    g_ptr_array_add(sources, (char *)"bench/same");
    g_autoptr(Build) plain = must_build((BuildRequest){.snapshot = base});
    g_autoptr(Build) unaffected = must_build(request);
    ck_assert(plain->fresh && !unaffected->overlaid && !unaffected->fresh);

    g_ptr_array_add(sources, (char *)"bench/**");
    g_autoptr(Build) overlaid = must_build(request);
    ck_assert(overlaid->overlaid);
    run_in(overlaid, "grep old lib; diff -r bench ~/a*/bench");
}
END_TEST

START_TEST(the_working_tree_is_copied_exactly)
{
    workspace_run(
        "mkdir d e; touch d/x e/x f g run; ln -s f link; commit; git tag v1\n"
        "rm -r d e f; echo 1 >d; ln -s f e; mkdir f; touch f/x; chmod +x run; ln -sfn g link\n"
        "echo 1 >staged; git add staged; echo 2 >staged; git rm -q --cached g\n"
        "git init -q inner; touch inner/x");
    g_autoptr(Build) build = must_build((BuildRequest){0});

    run_in(build,
           "diff -r --no-dereference -x .git . ~/a*; test -x run; git ls-files | grep staged\n"
           "test $(git describe --tags --dirty) = v1-dirty");
}
END_TEST

START_TEST(a_conflicted_merge_is_copied)
{
    workspace_run("echo 0 >a; commit; git switch -qc side; echo 1 >a; commit; git switch -q main\n"
                  "echo 2 >a; commit; git merge side || echo 3 >a");
    ck_assert(is_fresh("grep -x 3 a"));
}
END_TEST

START_TEST(an_overlay_does_not_write_through_a_link)
{
    workspace_run("mkdir ~/data; echo mine >~/data/a; ln -s ~/data bench; commit\n"
                  "rm bench; mkdir bench; echo new >bench/a");
    g_autoptr(Snapshot) base = workspace_snapshot("HEAD");
    g_autoptr(Snapshot) head = workspace_snapshot(NULL);
    g_autoptr(GPtrArray) sources = g_ptr_array_new();
    g_ptr_array_add(sources, (char *)"bench/*");

    g_autoptr(Build) build =
        must_build((BuildRequest){.snapshot = base, .overlay = head, .sources = sources});
    run_in(build, "grep new bench/a; grep mine ~/data/a");
}
END_TEST

START_TEST(the_second_layout_moves_the_code)
{
    workspace_run("echo 'void f(void) {} void g(void) {} int main(void) {}' >main.c");
    BuildRequest request = {.script = "cc -O1 main.c; nm a.out | grep -E ' T (f|g)$' >places",
                            .align = true};
    g_autoptr(Build) first = must_build(request);
    request.layout = 1;
    g_autoptr(Build) second = must_build(request);
    g_autoptr(Build) cached = must_build(request);
    g_autoptr(Build) without_compiler = must_build((BuildRequest){.script = "true", .align = true});

    ck_assert(first->aligned && second->aligned && cached->aligned && !without_compiler->aligned);
    run_in(first, "set -- $(cat places); test $((0x$1 % 64)),$((0x$4 - 0x$1)) = 0,64; cp places ~");
    run_in(second, "set -- $(cat places); test $((0x$1 % 64)),$((0x$4 - 0x$1)) = 0,256\n"
                   "test -z \"$(grep -Ff places ~/places)\"");
}
END_TEST

void unit_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, workspace_set_up, workspace_tear_down);
    tcase_add_loop_test(tests, a_change_to_the_repository_rebuilds, 0, G_N_ELEMENTS(CAUSES));
    tcase_add_test(tests, only_variables_that_matter_rebuild);
    tcase_add_test(tests, what_a_benchmark_wrote_is_undone);
    tcase_add_test(tests, a_failure_lasts_for_one_run);
    tcase_add_test(tests, the_deadline_ends_a_build);
    tcase_add_test(tests, the_least_used_go_but_none_in_use);
    tcase_add_test(tests, an_overlay_replaces_adds_and_removes);
    tcase_add_test(tests, the_working_tree_is_copied_exactly);
    tcase_add_test(tests, a_conflicted_merge_is_copied);
    tcase_add_test(tests, an_overlay_does_not_write_through_a_link);
    tcase_add_test(tests, the_second_layout_moves_the_code);
}
