/* A benchmark whose cases are the lines of costs.txt: NAME NANOSECONDS [BEHAVIOUR [NUMBER]].
 * $FAKE_SPEED multiplies every time, as a slower machine would. */
#include <perfgate.h>

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_CASES = 20000 };

typedef struct {
    double ns;
    char *behaviour;
    double number;
} Line;

static const char *names[MOST_CASES + 1];
static Line lines[MOST_CASES];

static char *next_word(char *line)
{
    const char *word = strtok(line, " \n");
    return strdup(word ? word : "");
}

static const char *const *read_costs(void)
{
    FILE *file = fopen("costs.txt", "r");
    char line[8192];

    for (size_t i = 0; file && i < MOST_CASES && fgets(line, sizeof line, file); i++) {
        names[i] = next_word(line);
        lines[i].ns = strtod(next_word(NULL), NULL);
        lines[i].behaviour = next_word(NULL);
        lines[i].number = strtod(next_word(NULL), NULL);
    }
    if (file)
        fclose(file);
    return names;
}

static bool does(const Line *line, const char *behaviour)
{
    return strcmp(line->behaviour, behaviour) == 0;
}

static void misbehave(pg_bench *b, const Line *line)
{
    if (does(line, "crash"))
        raise(SIGSEGV);
    if (does(line, "skip"))
        pg_skip(b, "not on this machine");
    if (does(line, "closes"))
        closefrom(0);
    for (int i = 0; does(line, "floods") && i < 20000; i++)
        puts("::error::a line that the benchmark prints, over and over again");
    if (does(line, "hang") || (does(line, "lingers") && fork() == 0))
        for (;;)
            pause();
    if (does(line, "memory"))
        pg_keep(memset(malloc((size_t)line->number), 1, (size_t)line->number));
}

static void work(pg_bench *b)
{
    const char *speed = getenv("FAKE_SPEED");
    size_t index = 0;
    while (strcmp(names[index], pg_axis_text(b, "case")) != 0)
        index++;

    const Line *line = &lines[index];
    double ns = line->ns * (speed ? strtod(speed, NULL) : 1);
    uint64_t period = does(line, "stalls") || does(line, "tail") ? (uint64_t)line->number : 0;
    double extra_ns = does(line, "stalls") ? 0.2 * line->number * ns : ns;

    misbehave(b, line);
    for (uint64_t count = 1; pg_timing(b); count++) {
        pg_elapsed(b, period && count % period == 0 ? ns + extra_ns : ns);
        if (count == 1 && does(line, "lazy"))
            pg_elapsed(b, line->number);
    }
    if (does(line, "never-ends"))
        pause();
    if (does(line, "wrong") && pg_checking(b))
        pg_fail(b, "2 + 2 gave 5");
}
PG_BENCHMARK(work, PG_AXIS_FROM("case", read_costs));
