#include "gate/doctor/fitness.h"

#include "gate/base/units.h"

#include <math.h>

#define CPU_FOLDER "/sys/devices/system/cpu/"

typedef struct {
    const Machine *machine;
    const char *root;
    GString *text;
} Survey;

static char *fact(const Survey *survey, const char *path, const char *key)
{
    g_autofree char *rooted = g_strconcat(survey->root, path, NULL);
    return machine_fact(rooted, key);
}

static bool fact_is(const Survey *survey, const char *path, const char *expected)
{
    g_autofree char *value = fact(survey, path, "");
    return g_strcmp0(value, expected) == 0;
}

static void say(const Survey *survey, const char *topic, const char *value, const char *remedy)
{
    g_string_append_printf(survey->text, "%-16s%s\n", topic,
                           value ? value : "not shown to this system");
    if (remedy)
        g_string_append_printf(survey->text, "%-16s! %s\n", "", remedy);
}

static void describe_processor(const Survey *survey)
{
    const Machine *machine = survey->machine;
    g_autofree char *cpu = g_strdup_printf("%s, %u usable", machine->cpu, machine->cpus);
    g_autofree char *l1 = units_format(machine->l1_bytes, "B");
    g_autofree char *l2 = units_format(machine->l2_bytes, "B");
    g_autofree char *l3 = units_format(machine->l3_bytes, "B");
    g_autofree char *caches = g_strdup_printf("L1 %s, L2 %s, L3 %s", l1, l2, *l3 ? l3 : "none");

    say(survey, "CPU", cpu,
        machine->cpus < 2 ? "Lost parallelism cannot show on one CPU. Use a runner with more."
                          : NULL);
    say(survey, "Caches", *l1 ? caches : NULL, NULL);
}

static void describe_clock(const Survey *survey)
{
    g_autofree char *governor = fact(survey, CPU_FOLDER "cpu0/cpufreq/scaling_governor", "");
    bool turbo = fact_is(survey, CPU_FOLDER "intel_pstate/no_turbo", "0") ||
                 fact_is(survey, CPU_FOLDER "cpufreq/boost", "1");
    bool no_turbo = fact_is(survey, CPU_FOLDER "intel_pstate/no_turbo", "1") ||
                    fact_is(survey, CPU_FOLDER "cpufreq/boost", "0");

    say(survey, "Governor", governor,
        governor && !g_str_equal(governor, "performance")
            ? "The clock follows the load. Run `sudo cpupower frequency-set -g performance`."
            : NULL);
    if (turbo)
        say(survey, "Turbo", "on",
            "The clock follows the heat. Write 0 to cpufreq/boost, or 1 to intel_pstate/no_turbo, "
            "in " CPU_FOLDER ".");
    else
        say(survey, "Turbo", no_turbo ? "off" : NULL, NULL);
}

static void describe_sharing(const Survey *survey)
{
    g_autofree char *flags = fact(survey, "/proc/cpuinfo", "flags");
    g_autofree char *load = fact(survey, "/proc/loadavg", "");

    if (fact_is(survey, CPU_FOLDER "smt/active", "1"))
        say(survey, "SMT", "on",
            "A sibling thread shares each core. Write `off` to " CPU_FOLDER "smt/control.");
    else
        say(survey, "SMT", fact_is(survey, CPU_FOLDER "smt/active", "0") ? "off" : NULL, NULL);

    if (load)
        load[strcspn(load, " ")] = '\0';
    say(survey, "Load", load,
        load && g_ascii_strtod(load, NULL) > 0.5 * survey->machine->cpus
            ? "Other work keeps the CPUs busy, so verdicts take longer. Run one job at a time."
            : NULL);

    if (flags && strstr(flags, " hypervisor"))
        say(survey, "Virtualisation", "a virtual machine",
            "Other guests share caches and memory, so stored times drift. Keep the paired check; "
            "use --against baseline only on a dedicated machine.");
    else
        say(survey, "Virtualisation", flags ? "none" : NULL, NULL);
}

/* In CPUs; NAN without a limit. `quota` is "max" or microseconds, then the period unless given. */
static double parse_quota(const char *quota, const char *period)
{
    char *end = NULL;
    double allowed = quota ? g_ascii_strtod(quota, &end) : 0;
    return allowed > 0 ? allowed / g_ascii_strtod(period ? period : end, NULL) : NAN;
}

static double quota_cpus(const Survey *survey)
{
    g_autofree char *old_quota = fact(survey, "/sys/fs/cgroup/cpu/cpu.cfs_quota_us", "");
    g_autofree char *old_period = fact(survey, "/sys/fs/cgroup/cpu/cpu.cfs_period_us", "");
    g_autofree char *own = fact(survey, "/proc/self/cgroup", "0::");
    g_autofree char *group = g_strconcat("/", own, NULL);
    double cpus = parse_quota(old_quota, old_period);

    /* The tightest limit counts, of this group and those above it. */
    for (char *slash = strchr(group, '\0'); slash; slash = strrchr(group, '/')) {
        *slash = '\0';
        g_autofree char *path = g_strconcat("/sys/fs/cgroup", group, "/cpu.max", NULL);
        g_autofree char *quota = fact(survey, path, "");
        cpus = fmin(cpus, parse_quota(quota, NULL));
    }
    return cpus;
}

static void describe_quota(const Survey *survey)
{
    double cpus = quota_cpus(survey);
    g_autofree char *quota = g_strdup_printf("%.3g CPUs", cpus);

    say(survey, "CPU quota", isnan(cpus) ? "none" : quota,
        cpus < survey->machine->cpus
            ? "The kernel pauses benchmarks that use up the quota. Give the container whole CPUs "
              "(--cpuset-cpus) instead."
            : NULL);
}

char *fitness_describe(const Machine *machine, const char *root)
{
    Survey survey = {machine, root, g_string_new(NULL)};

    describe_processor(&survey);
    describe_clock(&survey);
    describe_sharing(&survey);
    describe_quota(&survey);
    return g_string_free(survey.text, FALSE);
}
