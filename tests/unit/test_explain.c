#include "gate/base/janitor.h"
#include "gate/explain/counters.h"
#include "gate/explain/explain.h"
#include "gate/explain/listing.h"
#include "gate/explain/suspects.h"
#include "tests/unit/unit.h"

#include <linux/perf_event.h>
#include <math.h>

static const char X86[] = "0000000000001139 <scale>:\n"
                          "    1139:\tpxor   %xmm1,%xmm1\n"
                          "    113d:\tmovaps %xmm0,%xmm2\n"
                          "    1140:\tmovss  0xec4(%rip),%xmm0        # 2004 <factors+0x4>\n"
                          "    1148:\tcs nopw 0x0(%rax,%rax,1)\n"
                          "    1150:\tmulps  %xmm0,%xmm1\n"
                          "    1153:\tvaddps (%rdi),%ymm0,%ymm0\n"
                          "    1157:\tjne    1150 <scale+0x17>\n"
                          "    1159:\tcall   1030 <malloc@plt>\n"
                          "    115e:\tjmp    1200 <std::vector<int>::clear()>\n";

START_TEST(a_listing_has_no_addresses_and_no_padding)
{
    g_autoptr(Listing) listing = listing_parse(X86);

    ck_assert_str_eq(listing->name, "scale");
    ck_assert_str_eq(listing->code->str, "pxor   %xmm1,%xmm1\n"
                                         "movaps %xmm0,%xmm2\n"
                                         "movss  (%rip),%xmm0        # <factors>\n"
                                         "mulps  %xmm0,%xmm1\n"
                                         "vaddps (%rdi),%ymm0,%ymm0\n"
                                         "jne    .L\n"
                                         "call   <malloc>\n"
                                         "jmp    <std::vector<int>::clear()>\n");
    ck_assert_uint_eq(listing->instructions, 8);
    ck_assert_uint_eq(listing->vector_instructions, 2);
    ck_assert_uint_eq(listing->calls->len, 2);
    ck_assert_str_eq(listing->calls->pdata[0], "malloc");
}
END_TEST

START_TEST(arm_code_reads_too)
{
    g_autoptr(Listing) listing = listing_parse("0000000000000754 <f>:\n"
                                               " 754:\tfadd\tv0.4s, v0.4s, v1.4s\n"
                                               " 758:\tfadd\ts0, s0, s1\n"
                                               " 75c:\tb.ne\t754 <f>  // b.any\n"
                                               " 760:\tbl\t600 <free@plt>\n");

    ck_assert_uint_eq(listing->vector_instructions, 1);
    ck_assert_ptr_nonnull(strstr(listing->code->str, "b.ne\t.L  // b.any\n"));
    ck_assert_str_eq(listing->calls->pdata[0], "free");
}
END_TEST

static void add_samples(Profile *profile, unsigned count, const char *symbol, const char *call)
{
    while (count-- > 0)
        profile_add(
            profile,
            (Place){.symbol = symbol, .file = "/bench", .library_call = g_intern_string(call)});
}

static Explanation *explain(Profile *base, Profile *head, double change)
{
    Explanation *explanation = schema_new(&explanation_schema);
    suspects_find(explanation, (Profile *[]){base, head}, change);
    return explanation;
}

START_TEST(the_function_that_gained_is_named_and_not_the_hottest)
{
    g_autoptr(Profile) base = profile_new();
    g_autoptr(Profile) head = profile_new();
    add_samples(base, 1600, "kernel", NULL);
    add_samples(base, 400, "pack", NULL);
    add_samples(head, 1620, "kernel", NULL);
    add_samples(head, 400, "pack.constprop.0", NULL);
    add_samples(head, 180, "pack", "malloc");

    Explanation *explanation = explain(base, head, 0.1);
    ck_assert_uint_eq(explanation->suspects->len, 1);
    const Suspect *suspect = explanation->suspects->pdata[0];
    ck_assert_str_eq(suspect->name, "pack");
    ck_assert_double_eq_tol(suspect->extra, 0.09, 1e-9);
    ck_assert_str_eq(suspect->library_call, "malloc");
    schema_free(&explanation_schema, explanation);
}
END_TEST

START_TEST(a_gain_within_the_sampling_noise_names_nobody)
{
    g_autoptr(Profile) base = profile_new();
    g_autoptr(Profile) head = profile_new();
    add_samples(base, 50, "a", NULL);
    add_samples(base, 50, "b", NULL);
    add_samples(head, 55, "a", NULL);
    add_samples(head, 45, "b", NULL);

    Explanation *explanation = explain(base, head, 0.05);
    ck_assert_uint_eq(explanation->suspects->len, 0);
    schema_free(&explanation_schema, explanation);
}
END_TEST

static Case *regressed_case(void)
{
    Case *c = case_new("s", "s/case");

    c->verdict = VERDICT_REGRESSED;
    c->primary.change = 1;
    c->primary.sides[SIDE_BASE].median = 1;
    c->primary.sides[SIDE_HEAD].median = 2;
    return c;
}

static const struct {
    Format format;
    const char *command;
    const char *gap;
} OBSTACLES[] = {
    {FORMAT_GO, "true", "cannot loop one case"},
    {FORMAT_PERFGATE, "sh -c 'exit 3' --", "exited with status 3"},

};

START_TEST(what_cannot_be_profiled_gets_a_note_and_keeps_its_verdict)
{
    SuiteConfig suite = {.name = (char *)"s",
                         .command = (char *)OBSTACLES[_i].command,
                         .format = OBSTACLES[_i].format,
                         .timeout_s = 60};
    const Program programs[] = {{&suite, "/", NULL}, {&suite, "/", NULL}};
    g_autoptr(Case) c = regressed_case();

    ck_assert(!explain_case(c, programs, 0) && !c->explanation);
    ck_assert(explain_case(c, programs, INFINITY));
    ck_assert_msg(strstr(c->explanation->gap, OBSTACLES[_i].gap), "%s", c->explanation->gap);
    ck_assert_int_eq(c->verdict, VERDICT_REGRESSED);
}
END_TEST

/* Software events take the same path as the hardware's, which few test machines have. */
START_TEST(counters_follow_the_children_and_skip_what_is_absent)
{
    const Event events[EVENT_COUNT] = {{"faults", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS},
                                       {"absent", PERF_TYPE_SOFTWARE, 9999},
                                       {"absent", PERF_TYPE_SOFTWARE, 9999},
                                       {"absent", PERF_TYPE_SOFTWARE, 9999}};
    SuiteConfig suite = {.format = FORMAT_TIME, .timeout_s = 60};
    g_autoptr(Case) c = regressed_case();
    Workload workload = {&(Program){&suite, "/", NULL}, c, 0.01, INFINITY};
    double one[EVENT_COUNT];
    double ten[EVENT_COUNT];

    suite.command = (char *)"env true";
    counters_measure(&workload, events, 1, one);
    suite.command = (char *)"for i in 0 1 2 3 4 5 6 7 8 9; do env true; done";
    counters_measure(&workload, events, 1, ten);
    ck_assert_double_nan(one[1]);
    ck_assert(isnan(one[0]) ? isnan(ten[0]) : one[0] > 0 && ten[0] > 4 * one[0]);
}
END_TEST

START_TEST(ceilings_are_measured_once_and_only_when_needed)
{
    g_autofree char *cache = janitor_scratch_folder(NULL);
    g_autoptr(GPtrArray) cases = case_list_new();
    Machine *first = schema_new(&machine_schema);
    Case *c = regressed_case();

    g_setenv("PERFGATE_CACHE", cache, TRUE);
    g_ptr_array_add(cases, c);
    machine_detect(first);
    ck_assert(!explain_can_rate(cases));

    Machine *second = schema_copy(&machine_schema, first);
    c->flops = 1;
    ck_assert(explain_can_rate(cases));
    explain_ceilings(first);
    explain_ceilings(second);
    ck_assert(first->ceilings->flops > 0 && first->ceilings->bytes[LEVEL_MEMORY] > 0);
    ck_assert_double_eq(first->ceilings->flops, second->ceilings->flops);
    schema_free(&machine_schema, first);
    schema_free(&machine_schema, second);
}
END_TEST

void unit_tests(TCase *tests)
{
    tcase_add_test(tests, a_listing_has_no_addresses_and_no_padding);
    tcase_add_test(tests, arm_code_reads_too);
    tcase_add_test(tests, the_function_that_gained_is_named_and_not_the_hottest);
    tcase_add_test(tests, a_gain_within_the_sampling_noise_names_nobody);
    tcase_add_loop_test(tests, what_cannot_be_profiled_gets_a_note_and_keeps_its_verdict, 0,
                        G_N_ELEMENTS(OBSTACLES));
    tcase_add_test(tests, counters_follow_the_children_and_skip_what_is_absent);
    tcase_add_test(tests, ceilings_are_measured_once_and_only_when_needed);
}
