#include "gate/base/file.h"
#include "gate/base/janitor.h"
#include "gate/base/list.h"
#include "reporters/charts.h"
#include "reporters/data_files.h"
#include "reporters/html.h"
#include "reporters/rating.h"
#include "reporters/reporters.h"
#include "tests/unit/unit.h"

#include <math.h>

#define GOLDEN "tests/reports/golden/"

static const char *const SAMPLES[] = {"minimal", "check", "quadratic", "run", "bisect", "baseline"};

static cJSON *read_sample(const char *name)
{
    g_autofree char *path = g_strconcat(GOLDEN, name, ".json", NULL);
    return json_read_file(path, NULL);
}

static Result *sample(const char *name)
{
    g_autoptr(cJSON) json = read_sample(name);
    Result *result = result_from_json(json, NULL);
    ck_assert_ptr_nonnull(result);
    return result;
}

/* With UPDATE_GOLDEN=1 in the environment, it writes the file instead. Takes the text. */
static void assert_golden(const char *name, const char *suffix, char *text)
{
    g_autofree char *actual = text;
    g_autofree char *path = g_strconcat(GOLDEN, name, suffix, NULL);

    if (g_getenv("UPDATE_GOLDEN"))
        ck_assert(file_write(path, actual, -1, NULL));
    g_autofree char *expected = file_read(path, 1 << 20, NULL, NULL);
    ck_assert_msg(g_strcmp0(actual, expected) == 0, "%s differs; see UPDATE_GOLDEN", path);
}

START_TEST(reports_match_their_golden_files)
{
    g_autoptr(Result) result = sample(SAMPLES[_i]);

    assert_golden(SAMPLES[_i], ".txt", report_terminal(result, false));
    assert_golden(SAMPLES[_i], ".md", report_markdown(result, NULL));
}
END_TEST

START_TEST(other_forms_match_their_golden_files)
{
    g_autoptr(Result) check = sample("check");
    g_autoptr(Result) bisect = sample("bisect");
    MarkdownOptions comment = {.brief = true,
                               .from_fork = true,
                               .byte_limit = 2000,
                               .chart_url = "https://example.org/a (1).svg?raw=true",
                               .run_url = "https://example.org/runs/1"};

    assert_golden("check", ".csv", report_csv(check));
    assert_golden("check", ".rounds.csv", report_rounds_csv(check));
    assert_golden("check", ".trace.json", report_trace(check));
    assert_golden("check", ".diff", report_code_diff(check));
    assert_golden("check", ".comment.md", report_markdown(check, &comment));
    assert_golden("bisect", ".issue.md",
                  report_culprit_markdown(bisect, bisect->culprits->pdata[0], NULL));
}
END_TEST

#define CASE(rest) "{'name':'a','unit':'ns','head':{'median':1}," rest "}"

static Result *parse(const char *fields)
{
    g_autofree char *text = g_strdelimit(g_strdup_printf("{'schema':1,%s}", fields), "'", '"');
    g_autoptr(cJSON) json = json_parse(text, NULL);
    Result *result = result_from_json(json, NULL);
    ck_assert_ptr_nonnull(result);
    return result;
}

static const char *const HEADLINES[][2] = {
    {"'verdict':'pass','cases':[" CASE("'verdict':'unchanged'") "]",
     "Passed: no regression in 1 case."},
    {"'verdict':'pass','cases':[]", "Not checked: no case was measured."},
    {"'verdict':'pass','cases':[{'name':'a','unit':'ns','verdict':'skipped'}]",
     "Not checked: no case was measured; 1 skipped."},
    {"'verdict':'pass','cases':[" CASE("'verdict':'new'") "]",
     "Measured: 1 case, compared with nothing; 1 new."},
    {"'verdict':'pass','trouble':'x','cases':[" CASE("'verdict':'unchanged'") "]",
     "Incomplete: no regression in 1 case."},
    {"'verdict':'pass','cases':[" CASE("'verdict':'regressed'") "]", "Failed: a regressed."},
    {"'verdict':'fail','ungated':true,'cases':[" CASE("'verdict':'failed'") "]",
     "Would fail, but the gate is off: 1 case failed."},
    {"'verdict':'pass','cases':[" CASE("'verdict':'regressed','ungated':true") "," CASE(
         "'verdict':'unchanged'") "]",
     "Passed on the gated cases: a regressed."},
    {"'verdict':'pass','cases':[" CASE("'verdict':'inconclusive','ungated':true") "]",
     "Inconclusive: no verdict; 0 of 1 case decided, and a slowdown of any size could be hiding."},
    {"'verdict':'inconclusive','cases':[" CASE("'verdict':'unchanged'") "," CASE(
         "'verdict':'inconclusive','interval':[0,0.07]") "]",
     "Inconclusive: no regression found; 1 of 2 cases decided, and up to +7.0% could be hiding."},
    {"'kind':'bisect','verdict':'pass','cases':[" CASE("'verdict':'unchanged'") "]",
     "No culprit: no regression in 1 case."},
};

START_TEST(only_what_was_measured_reads_as_a_pass)
{
    g_autoptr(Result) result = parse(HEADLINES[_i][0]);
    g_autofree char *headline = report_headline(result);
    ck_assert_str_eq(headline, HEADLINES[_i][1]);
}
END_TEST

START_TEST(a_comment_on_a_pass_shows_only_the_verdict)
{
    g_autoptr(Result) passed = parse(HEADLINES[0][0]);
    g_autoptr(Result) first = parse(HEADLINES[3][0]);
    g_autofree char *quiet = report_markdown(passed, &(MarkdownOptions){.brief = true});
    g_autofree char *open = report_markdown(first, &(MarkdownOptions){.brief = true});

    ck_assert(g_str_has_prefix(strchr(quiet, '\n'), "\n\n<details>"));
    ck_assert_ptr_null(strstr(open, "<details>"));
}
END_TEST

START_TEST(the_size_limit_drops_the_least_important_rows)
{
    g_autoptr(Result) result = sample("minimal");
    for (unsigned i = 0; i < 3000; i++) {
        Case *c = schema_copy(&case_schema, result->cases->pdata[result->cases->len - 1]);
        c->verdict = VERDICT_UNCHANGED;
        g_ptr_array_insert(result->cases, 0, c);
    }
    g_autofree char *text = report_markdown(result, &(MarkdownOptions){.byte_limit = 65000});

    ck_assert_uint_le(strlen(text), 65000);
    ck_assert_uint_gt(strlen(text), 64000);
    ck_assert_ptr_nonnull(strstr(text, "**regressed**"));
    ck_assert_ptr_nonnull(strstr(text, "Left out to fit the size limit"));
}
END_TEST

START_TEST(colour_comes_only_when_asked_for)
{
    g_autoptr(Result) result = sample("minimal");
    g_autofree char *coloured = report_terminal(result, true);
    g_autofree char *line = report_case_line(result->cases->pdata[0]);

    ck_assert_ptr_nonnull(strstr(coloured, "\033[31mregressed\033[0m"));
    ck_assert_str_eq(line, "+5.1% time (+4.2% to +6.0%), 100 ns -> 105 ns");
}
END_TEST

START_TEST(the_slower_ceiling_binds)
{
    g_autoptr(Result) result = sample("run");
    g_autoptr(Case) c = case_new("s", "s/add");

    c->flops = 1e8;
    c->bytes = 12e8;
    c->primary.sides[SIDE_HEAD].median = 8e7;
    Rating large = rating_of(c, &result->machine);
    ck_assert_str_eq(large.bound, "memory");
    ck_assert_double_eq_tol(large.share, 0.5, 1e-9);

    c->flops = 1e3;
    c->bytes = 12e3;
    ck_assert_str_eq(rating_of(c, &result->machine).bound, "L1 cache");

    case_metric(c, "cpu", "%", BETTER_LOWER)->sides[SIDE_HEAD].median = 390;
    ck_assert_double_nan(rating_of(c, &result->machine).share);
}
END_TEST

START_TEST(action_benchmark_takes_one_direction)
{
    g_autoptr(Result) result = parse(
        "'verdict':'pass','cases':[" CASE("'better':'lower'") "," CASE("'verdict':'failed'") "]");
    g_autofree char *text = report_action_benchmark(result, NULL);
    ck_assert_str_eq(text, "[{\"name\":\"a\",\"unit\":\"ns\",\"value\":1}]\n");

    g_autoptr(Result) mixed = parse(
        "'verdict':'pass','cases':[" CASE("'better':'lower'") "," CASE("'better':'higher'") "]");
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(report_action_benchmark(mixed, &error));
    ck_assert_ptr_nonnull(strstr(error->message, "one direction"));
}
END_TEST

static bool has_file(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

START_TEST(no_stale_report_stays_and_no_other_file_goes)
{
    g_autoptr(Result) rich = sample("check");
    g_autoptr(Result) plain = sample("minimal");
    g_autofree char *ours = janitor_scratch_folder(NULL);
    g_autofree char *theirs = janitor_scratch_folder(NULL);
    g_autofree char *keepsake = g_build_filename(theirs, "notes.txt", NULL);

    ck_assert(reporters_write(rich, ours, NULL));
    ck_assert(has_file(ours, ".gitignore") && has_file(ours, "code.diff") &&
              has_file(ours, "roofline.svg"));
    ck_assert(reporters_write(plain, ours, NULL));
    ck_assert(has_file(ours, "chart.svg") && !has_file(ours, "code.diff") &&
              !has_file(ours, "roofline.svg"));

    ck_assert(file_write(keepsake, "", -1, NULL) && reporters_write(plain, theirs, NULL));
    ck_assert(reporters_prepare(theirs, NULL));
    ck_assert(has_file(theirs, "notes.txt") && !has_file(theirs, ".gitignore"));
    ck_assert(!has_file(theirs, "result.json") && !has_file(theirs, "index.html"));
    ck_assert(!reporters_prepare(keepsake, NULL));
}
END_TEST

static void spoil_value(cJSON *json, GRand *random)
{
    static const char *const TEXTS[] = {
        "", "`", "\001x\004\003y\005z", "\xff", "%s%n", "{t}", "'\"\n", "=", "/"};
    static const double NUMBERS[] = {0,      1,   -1,       7,         1e-320, 1e308,
                                     -1e308, 4e9, INFINITY, -INFINITY, NAN};

    if (cJSON_IsString(json))
        cJSON_SetValuestring(json, TEXTS[g_rand_int_range(random, 0, G_N_ELEMENTS(TEXTS))]);
    else
        json->valuedouble = NUMBERS[g_rand_int_range(random, 0, G_N_ELEMENTS(NUMBERS))];
}

/* Removes or replaces some values, but makes no change that reading would refuse. */
static void spoil(const cJSON *root, cJSON *parent, GRand *random)
{
    for (int index = cJSON_GetArraySize(parent) - 1; index >= 0; index--) {
        cJSON *child = cJSON_GetArrayItem(parent, index);
        spoil(root, child, random);
        if (g_rand_int_range(random, 0, 8) > 0)
            continue;

        cJSON *original = cJSON_Duplicate(child, true);
        bool removed = child->child || g_rand_int_range(random, 0, 4) == 0;
        int type = child->type;
        if (removed && parent->type == cJSON_Object)
            child->type = cJSON_NULL;
        else
            spoil_value(child, random);

        g_autoptr(Result) result = result_from_json(root, NULL);
        if (!result) {
            child->type = type;
            child->valuedouble = original->valuedouble;
            if (original->valuestring)
                cJSON_SetValuestring(child, original->valuestring);
        }
        cJSON_Delete(original);
    }
}

START_TEST(any_result_that_reads_also_renders)
{
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)_i);
    g_autoptr(cJSON) json = read_sample(SAMPLES[(size_t)_i % G_N_ELEMENTS(SAMPLES)]);
    spoil(json, json, random);
    g_autoptr(Result) result = result_from_json(json, NULL);
    ck_assert_ptr_nonnull(result);

    MarkdownOptions options = {.byte_limit = (size_t)g_rand_int_range(random, 1, 4000)};
    g_autofree char *markdown = report_markdown(result, &options);
    ck_assert_uint_le(strlen(markdown), options.byte_limit);
    FOR_EACH (const Culprit, culprit, result->culprits) {
        g_autofree char *issue = report_culprit_markdown(result, culprit, &options);
        ck_assert_uint_le(strlen(issue), options.byte_limit);
    }

    g_autoptr(GError) error = NULL;
    Drawing drawing = charts_start(result);
    g_autoptr(GHashTable) charts = charts_finish(&drawing, &error);
    ck_assert_msg(!error, "%s", error ? error->message : "");

    char *texts[] = {report_terminal(result, false),
                     report_markdown(result, NULL),
                     report_csv(result),
                     report_rounds_csv(result),
                     report_trace(result),
                     page_finish(page_start(result), charts)};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        ck_assert(g_utf8_validate(texts[i], -1, NULL));
        ck_assert_ptr_null(strpbrk(texts[i], "\001\002\003\004\005\033"));
        g_free(texts[i]);
    }
}
END_TEST

void unit_tests(TCase *tests)
{
    tcase_add_loop_test(tests, reports_match_their_golden_files, 0, G_N_ELEMENTS(SAMPLES));
    tcase_add_test(tests, other_forms_match_their_golden_files);
    tcase_add_loop_test(tests, only_what_was_measured_reads_as_a_pass, 0, G_N_ELEMENTS(HEADLINES));
    tcase_add_test(tests, a_comment_on_a_pass_shows_only_the_verdict);
    tcase_add_test(tests, the_size_limit_drops_the_least_important_rows);
    tcase_add_test(tests, colour_comes_only_when_asked_for);
    tcase_add_test(tests, the_slower_ceiling_binds);
    tcase_add_test(tests, action_benchmark_takes_one_direction);
    tcase_add_test(tests, no_stale_report_stays_and_no_other_file_goes);
    tcase_add_loop_test(tests, any_result_that_reads_also_renders, 0, 60);
}
