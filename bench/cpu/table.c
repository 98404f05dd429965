#include "figures.h"

#include <stdio.h>

static bool disagreed;

/* Real models have surfaces that coincide, where either may win. */
void compare(const subject *s, answer ours, answer theirs, tally *answers)
{
    answers->compared++;
    if (ours.node == GP_NONE || theirs.node == GP_NONE) {
        answers->agreed += ours.node == theirs.node;
        return;
    }
    float apart = fabsf(ours.distance - theirs.distance) / fmaxf(theirs.distance, s->size);
    bool same = ours.node == theirs.node && ours.element == theirs.element;
    answers->agreed += same ? apart < 1e-4 : s->kind == SUBJECT_FILE && apart < 1e-5;
}

bool all_agreed(void)
{
    return !disagreed;
}

void print_header(void)
{
    puts("| Figure | Scene | glpick | Peer | Which peer | Lead | Same answers |\n"
         "|---|---|--:|--:|---|--:|--:|");
}

/* Three figures, and no exponent. */
static void print_number(double value)
{
    printf("%.*f", value >= 99.95 ? 0 : value >= 9.995 ? 1 : value >= 0.0995 ? 2 : 3, value);
}

static void print_amount(double value, unit kind)
{
    double factor = 1;
    const char *name = "B";
    if (kind == UNIT_BYTES) factor = 1e-6, name = "MB";
    else if (kind == UNIT_SECONDS && value >= 1e-3) factor = 1e3, name = "ms";
    else if (kind == UNIT_SECONDS) factor = 1e6, name = "µs";
    print_number(value * factor);
    printf(" %s | ", name);
}

void print_row(const subject *s, const row *result)
{
    printf("| %s | %s | ", result->figure, s->name);
    print_amount(result->ours, result->unit);
    print_amount(result->theirs, result->unit);
    if (result->peer) printf("%s | ", result->peer);
    else printf("Embree: %s | ", result->setting);
    double lead = result->theirs / result->ours;
    print_number(lead);
    printf("x | ");
    tally answers = result->answers;
    bool agreed = answers.agreed >= 0.995 * answers.compared;
    if (answers.compared > 0)
        printf("%u of %u%s ", answers.agreed, answers.compared, agreed ? "" : " **differ**");
    puts("|");
    fflush(stdout);
    disagreed |= !agreed;
}
