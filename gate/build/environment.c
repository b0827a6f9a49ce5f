#include "gate/build/environment.h"

#include "gate/base/list.h"
#include "gate/base/process.h"
#include "gate/build/digest.h"

#include <stdlib.h>

/* They name a job server that the child cannot reach, and carry the outer command line. */
static const char *const OUTER_MAKE[] = {"MAKEFLAGS",      "MFLAGS",       "MAKELEVEL",
                                         "MAKEOVERRIDES",  "MAKE_TERMOUT", "MAKE_TERMERR",
                                         "CARGO_MAKEFLAGS"};

/* Whatever is not listed counts, so that an oversight costs a build and never a verdict. */
static const char *const INCIDENTAL[] = {
    /* Shells, terminals and logins */
    "_", "PWD", "OLDPWD", "SHLVL", "COLUMNS", "LINES", "TERM", "TERM_*", "*COLOR", "COLORTERM",
    "LS_COLORS", "TMPDIR", "TMUX*", "STY", "WINDOWID", "*DISPLAY", "XAUTHORITY", "SSH_*", "GPG_*",
    "DBUS_*", "XDG_SESSION_*", "XDG_RUNTIME_DIR", "VSCODE_*", "KITTY_*", "ALACRITTY_*", "WEZTERM_*",
    "KONSOLE_*", "GNOME_TERMINAL_*", "WT_SESSION", "WSL_INTEROP", "SUDO_*", "HOSTNAME",
    "INVOCATION_ID", "JOURNAL_STREAM", "SYSTEMD_EXEC_PID", "MEMORY_PRESSURE_*", "*_PROXY",
    "*_proxy",
    /* git's hooks */
    "GIT_AUTHOR_*", "GIT_COMMITTER_*", "GIT_EDITOR", "GIT_REFLOG_ACTION", "GIT_ASKPASS",
    /* CI jobs */
    "GITHUB_*", "RUNNER_*", "ACTIONS_*", "STATS_*", "ENABLE_RUNNER_TRACING", "CI_*", "GITLAB_*",
    "BUILDKITE_*", "CIRCLE_*", "TRAVIS_*", "JENKINS_*", "BUILD_ID", "BUILD_NUMBER", "BUILD_TAG",
    "BUILD_URL", "BUILD_DISPLAY_NAME", "EXECUTOR_NUMBER", "PYTEST_CURRENT_TEST",
    /* Where results are kept, and not what they are */
    "PERFGATE_*", "CCACHE_DIR", "CCACHE_MAXSIZE"};

void environment_set(GStrv *environment, const char *name, const char *value)
{
    *environment = g_environ_setenv(*environment, name, value, TRUE);
}

void environment_prepend(GStrv *environment, const char *name, const char *folder)
{
    const char *rest = g_environ_getenv(*environment, name);
    g_autofree char *value =
        rest && *rest ? g_strconcat(folder, ":", rest, NULL) : g_strdup(folder);

    environment_set(environment, name, value);
}

bool environment_is_plain(const char *path)
{
    return !path[strspn(path, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "/._-+@")];
}

static char *name_of(const char *variable)
{
    return g_strndup(variable, strcspn(variable, "="));
}

GStrv environment_new(char *const *variables)
{
    GStrv environment = process_environment();

    for (size_t i = 0; i < G_N_ELEMENTS(OUTER_MAKE); i++)
        environment = g_environ_unsetenv(environment, OUTER_MAKE[i]);
    for (; variables && *variables; variables++) {
        g_autofree char *name = name_of(*variables);
        const char *equals = strchr(*variables, '=');
        environment_set(&environment, name, equals ? equals + 1 : "");
    }
    if (!g_environ_getenv(environment, "PATH"))
        environment_set(&environment, "PATH", "/usr/local/bin:/usr/bin:/bin");
    return environment;
}

static bool is_incidental(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(INCIDENTAL); i++)
        if (g_pattern_match_simple(INCIDENTAL[i], name))
            return true;
    return false;
}

static bool is_named(const char *script, const char *name)
{
    g_autofree char *bare = g_strconcat("$", name, NULL);
    g_autofree char *braced = g_strconcat("${", name, NULL);

    /* The script's shell sets PWD anew. */
    return script && !g_str_equal(name, "PWD") && (strstr(script, bare) || strstr(script, braced));
}

void environment_identify(char **environment, char *const *variables, const char *script,
                          GChecksum *digest)
{
    g_auto(GStrv) sorted = g_strdupv(environment);

    qsort(sorted, g_strv_length(sorted), sizeof *sorted, texts_compare);
    for (char **variable = sorted; *variable; variable++) {
        g_autofree char *name = name_of(*variable);
        if (!is_incidental(name) || is_named(script, name) ||
            (variables && g_strv_contains((const char *const *)variables, *variable)))
            digest_add(digest, *variable);
    }
}
