#include "gate/base/log.h"
#include "gate/base/text.h"
#include "gate/cli/arguments.h"

#include <locale.h>
#include <signal.h>
#include <stdio.h>

extern const Command init_command, list_command, run_command, check_command, bisect_command,
    baseline_refresh_command, baseline_show_command, baseline_accept_command,
    baseline_backfill_command, baseline_import_command, baseline_prune_command, compare_command,
    report_command, post_command, doctor_command;

static const Command *const COMMANDS[] = {&init_command,
                                          &list_command,
                                          &run_command,
                                          &check_command,
                                          &bisect_command,
                                          &baseline_refresh_command,
                                          &baseline_show_command,
                                          &baseline_accept_command,
                                          &baseline_backfill_command,
                                          &baseline_import_command,
                                          &baseline_prune_command,
                                          &compare_command,
                                          &report_command,
                                          &post_command,
                                          &doctor_command};

static void print_commands(FILE *stream, const char *prefix)
{
    fputs("Usage: perfgate COMMAND [OPTION...]\n\n", stream);
    for (size_t i = 0; i < G_N_ELEMENTS(COMMANDS); i++)
        if (g_str_has_prefix(COMMANDS[i]->name, prefix))
            fprintf(stream, "  %-18s %s\n", COMMANDS[i]->name, COMMANDS[i]->summary);
    fputs("\n`perfgate COMMAND --help` lists the options.\n"
          "Exit codes: 0 no regression, 1 regression, 2 could not do the job, 3 inconclusive "
          "(with --strict).\n",
          stream);
}

/* Where the command's name starts: after any -C DIR and --quiet. */
static char **skip_leading_options(char **words)
{
    while (*words && **words == '-') {
        bool has_value = g_str_equal(*words, "-C") && words[1];
        if (!g_str_has_prefix(*words, "-C") && !g_str_equal(*words, "-q") &&
            !g_str_equal(*words, "--quiet"))
            break;
        words += 1 + has_value;
    }
    return words;
}

static const Command *find_command(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(COMMANDS); i++)
        if (g_str_equal(COMMANDS[i]->name, name))
            return COMMANDS[i];
    return NULL;
}

static bool asks_for_help(const char *word)
{
    return word && g_strv_contains((const char *[]){"help", "--help", "-h", NULL}, word);
}

static ExitCode explain_unknown(char **name)
{
    const char *names[G_N_ELEMENTS(COMMANDS) + 1] = {0};
    g_autofree char *group = g_strconcat(name[0], " ", NULL);
    bool is_group = false;

    for (size_t i = 0; i < G_N_ELEMENTS(COMMANDS); i++) {
        names[i] = COMMANDS[i]->name;
        is_group |= g_str_has_prefix(names[i], group);
    }
    if (is_group && (!name[1] || asks_for_help(name[1]))) {
        print_commands(name[1] ? stdout : stderr, group);
        return name[1] ? EXIT_PASS : EXIT_TROUBLE;
    }

    g_autofree char *typed = is_group ? g_strconcat(group, name[1], NULL) : g_strdup(name[0]);
    const char *nearest = text_nearest(typed, names);
    if (nearest)
        log_problem("'%s' is not a command; did you mean '%s'?", typed, nearest);
    else
        log_problem("'%s' is not a command; see `perfgate --help`", typed);
    return EXIT_TROUBLE;
}

static ExitCode run(const Command *command, char **argv, char **name)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    char **after_name = name + (strchr(command->name, ' ') ? 2 : 1);

    for (char **word = argv; *word; word++)
        if (word < name || word >= after_name)
            g_strv_builder_add(builder, *word);

    g_auto(GStrv) words = g_strv_builder_end(builder);
    g_auto(Options) options = {0};
    g_autoptr(GError) error = NULL;
    ExitCode code = arguments_parse(command, &words, &options, &error)
                        ? command->run(&options, words + 1, &error)
                        : EXIT_TROUBLE;
    if (error)
        log_problem("%s", error->message);
    return error ? EXIT_TROUBLE : code;
}

int main(G_GNUC_UNUSED int argc, char **argv)
{
    /* Only the character set follows the user's locale: numbers always have a decimal point. */
    setlocale(LC_CTYPE, "");
    /* A closed pipe must not keep the verdict from being posted, or change the exit code. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGCHLD, SIG_DFL);

    char **name = skip_leading_options(argv + 1);
    if (!*name || asks_for_help(*name)) {
        print_commands(*name ? stdout : stderr, "");
        return *name ? EXIT_PASS : EXIT_TROUBLE;
    }
    if (g_str_equal(*name, "--version")) {
        puts("perfgate " PERFGATE_VERSION);
        return EXIT_PASS;
    }

    g_autofree char *two_words = g_strjoin(" ", name[0], name[1], NULL);
    const Command *command = find_command(two_words);
    command = command ? command : find_command(name[0]);
    return (int)(command && !strchr(name[0], ' ') ? run(command, argv, name)
                                                  : explain_unknown(name));
}
