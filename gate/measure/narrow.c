#include "gate/measure/narrow.h"

#include "gate/base/list.h"
#include "gate/measure/script.h"

/* Linux passes at most 128 KiB in one argument, and the whole script is one. */
enum { COMMAND_LIMIT = 100000 };

typedef struct {
    GPtrArray *kept, *dropped; /* groups */
} Groups;

char *narrow_pattern(const GPtrArray *names)
{
    GString *pattern = g_string_new("^(");

    FOR_EACH (const char, name, names) {
        for (const char *c = name; *c; c++)
            if (*c == ']' || *c == '}') /* libstdc++ refuses a backslash before these */
                g_string_append_printf(pattern, "[%c]", *c);
            else
                g_string_append_printf(pattern, strchr(".[{()*+?|^$\\", *c) ? "\\%c" : "%c", *c);
        g_string_append_c(pattern, '|');
    }
    pattern->str[pattern->len - 1] = ')';
    return g_string_free(g_string_append_c(pattern, '$'), FALSE);
}

static void add_pattern(GString *command, const char *flag, const GPtrArray *names)
{
    g_autofree char *pattern = narrow_pattern(names);

    if (flag)
        script_add_argument(command, flag);
    script_add_argument(command, pattern);
}

/* pytest deselects by prefix. */
static void narrow_pytest(GString *command, const Groups *groups)
{
    FOR_EACH (const char, name, groups->dropped) {
        bool is_prefix = false;
        FOR_EACH (const char, kept, groups->kept)
            is_prefix |= g_str_has_prefix(kept, name);
        if (is_prefix)
            continue;
        script_add_argument(command, "--deselect");
        script_add_argument(command, name);
        if (command->len > COMMAND_LIMIT)
            return;
    }
}

static void narrow_catch2(GString *command, const Groups *groups)
{
    FOR_EACH (const char, name, groups->dropped) {
        g_autofree char *exclusion = g_strdup_printf("~\"%s\"", name);
        if (!strpbrk(name, "\\\",*"))
            script_add_argument(command, exclusion);
    }
}

static void add_arguments(GString *command, Format format, const Groups *groups)
{
    const char *text = command->str;

    if (format == FORMAT_GO && strstr(text, "go test ")) {
        add_pattern(command, "-bench", groups->kept);
    } else if (format == FORMAT_GO && strstr(text, " -test.bench")) {
        add_pattern(command, "-test.bench", groups->kept);
    } else if (format == FORMAT_JMH && strstr(text, "java ")) {
        add_pattern(command, "-e", groups->dropped);
    } else if (format == FORMAT_CRITERION && (strstr(text, "cargo ") || strstr(text, " --bench"))) {
        add_pattern(command, strstr(text, "cargo ") && !strstr(text, " -- ") ? "--" : NULL,
                    groups->kept);
    } else if (format == FORMAT_PYTEST && strstr(text, "pytest")) {
        narrow_pytest(command, groups);
    } else if (format == FORMAT_CATCH2) {
        narrow_catch2(command, groups);
    } else if (format == FORMAT_NVBENCH && !strstr(text, " -b ") && !strstr(text, " --benchmark")) {
        FOR_EACH (const char, name, groups->kept) {
            script_add_argument(command, "--benchmark");
            script_add_argument(command, name);
        }
    }
}

/* One command, perhaps after "cd FOLDER &&". Arguments must never reach another program. */
static bool ends_with_harness(const char *command)
{
    return g_regex_match_simple("^(cd [^&|;\\n]+&&)?+(>&|[^&|;#\\n'\"]|'[^']*+'|\"[^\"]*+\")*+$",
                                command, 0, 0);
}

char *narrow_command(const char *command, const Reading *all, GHashTable *wanted)
{
    g_autoptr(GPtrArray) kept = g_ptr_array_new();
    g_autoptr(GPtrArray) dropped = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GString) narrowed = script_begin_command(command);
    size_t length = narrowed->len;

    FOR_EACH (const Entry, entry, all->entries)
        if (entry->group && g_hash_table_add(seen, entry->group))
            g_ptr_array_add(g_hash_table_contains(wanted, entry->group) ? kept : dropped,
                            entry->group);
    if (kept->len > 0 && dropped->len > 0 && ends_with_harness(narrowed->str))
        add_arguments(narrowed, all->format, &(Groups){kept, dropped});
    return narrowed->len > length && narrowed->len < COMMAND_LIMIT ? g_strdup(narrowed->str) : NULL;
}
