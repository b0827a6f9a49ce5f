#include "gate/repo/git_setting.h"

GStrv git_setting_add(GStrv environment, const char *key, const char *value)
{
    const char *count = g_environ_getenv(environment, "GIT_CONFIG_COUNT");
    unsigned index = count ? (unsigned)g_ascii_strtoull(count, NULL, 10) : 0;
    g_autofree char *key_variable = g_strdup_printf("GIT_CONFIG_KEY_%u", index);
    g_autofree char *value_variable = g_strdup_printf("GIT_CONFIG_VALUE_%u", index);
    g_autofree char *new_count = g_strdup_printf("%u", index + 1);

    environment = g_environ_setenv(environment, key_variable, key, TRUE);
    environment = g_environ_setenv(environment, value_variable, value, TRUE);
    return g_environ_setenv(environment, "GIT_CONFIG_COUNT", new_count, TRUE);
}
