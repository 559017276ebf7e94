/* What tilekey bench prints. The report is made as JSON, which --against reads back, and the text is a view
 * of that. Release 1.0.0 wrote the same medians and spreads, but no "version", samples or description. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

#include <tilekey/cpu.h>

#include "bench.h"
#include "source/settings.h"

enum { REPORT_VERSION = 1 };

/* ---- Making it ---- */

/* Linux names the model of an x86 processor, and for others this is the architecture. */
static json_t *cpu_name(void) {
    char line[256], name[sizeof line];
    bool found = false;
    FILE *info = fopen("/proc/cpuinfo", "r");
    while (info && !found && fgets(line, sizeof line, info))
        found = sscanf(line, "model name : %255[^\n]", name) == 1;
    if (info)
        fclose(info);
    struct utsname system;
    return cli_json_text(found ? name : uname(&system) == 0 ? system.machine : "unknown");
}

static json_t *describe(cli_subject *subject) {
    json_t *report = json_pack("{so}", "subject", cli_json_text(subject->name));
    json_object_update_new(report, subject->facts);
    for (const cli_timing *timing = subject->timings; timing < subject->timings + subject->timing_count;
         timing++) {
        json_t *samples = json_array();
        for (size_t round = 0; round < CLI_BENCH_ROUNDS; round++)
            json_array_append_new(samples, json_real(timing->samples[round]));
        json_object_set_new(report, timing->name,
                            json_pack("{sf ss sf so}", "ns", timing->nanoseconds, "per", timing->item,
                                      "spread", timing->spread, "samples", samples));
    }
    return report;
}

static double number_in(const json_t *object, const char *name) {
    return json_number_value(json_object_get(object, name));
}

static void add_ratio(json_t *ratios, const char *name, double ratio, double spread) {
    json_object_set_new(ratios, name, json_pack("{sf sf}", "ratio", ratio, "spread", spread));
}

/* Round by round, which cancels whatever slowed both. */
static void compare_subjects(const cli_subject *first, const cli_subject *second, json_t *ratios) {
    for (const cli_timing *a = first->timings; a < first->timings + first->timing_count; a++) {
        for (const cli_timing *b = second->timings; b < second->timings + second->timing_count; b++) {
            if (strcmp(a->name, b->name) != 0)
                continue;
            double each[CLI_BENCH_ROUNDS], spread;
            for (size_t round = 0; round < CLI_BENCH_ROUNDS; round++)
                each[round] = b->samples[round] / a->samples[round];
            double ratio = cli_median(each, &spread);
            add_ratio(ratios, a->name, ratio, spread);
        }
    }
}

static void warn_of_differences(const char *path, const json_t *earlier, const json_t *report) {
    static const struct {
        const char *field, *what;
    } conditions[] = {
        {"cpu", "another CPU"},    {"isa", "another instruction set"},       {"traffic", "other keys"},
        {"bytes", "other inputs"}, {"threads", "another number of threads"},
    };
    for (size_t i = 0; i < sizeof conditions / sizeof *conditions; i++) {
        const json_t *then = json_object_get(earlier, conditions[i].field);
        if (then && !json_equal(then, json_object_get(report, conditions[i].field)))
            cli_print(stderr, "warning: %s was measured with %s\n", path, conditions[i].what);
    }
    if (!json_object_get(earlier, "version"))
        cli_print(
            stderr,
            "warning: %s is from tilekey 1.0.0, which did not record the CPU or the keys, and timed the keys "
            "that failed too\n",
            path);
}

static int compare_with_earlier(const char *path, const cli_subject *subject, json_t *report,
                                json_t *ratios) {
    json_t *earlier = cli_read_json(path);
    if (!earlier)
        return CLI_FAILED;
    json_object_set_new(report, "earlier", earlier);
    json_object_del(earlier, "earlier");
    if (number_in(earlier, "version") > REPORT_VERSION)
        return cli_fail("%s has version %g, which needs a later tilekey", path,
                        number_in(earlier, "version"));
    if (!json_is_string(json_object_get(earlier, "isa")))
        return cli_fail("%s is not a report of tilekey bench --json", path);
    for (const cli_timing *now = subject->timings; now < subject->timings + subject->timing_count; now++) {
        const json_t *then = json_object_get(earlier, now->name);
        if (number_in(then, "ns") > 0)
            add_ratio(ratios, now->name, now->nanoseconds / number_in(then, "ns"),
                      hypot(now->spread, number_in(then, "spread")));
    }
    if (json_object_size(ratios) == 0)
        return cli_fail("%s has no figure for '%s': it measured another kind of subject", path,
                        subject->timings[0].name);
    warn_of_differences(path, earlier, report);
    return CLI_OK;
}

/* ---- As text ---- */

static void print_timing(const char *name, const json_t *timing) {
    static const char *const units[] = {"ns", "us", "ms", "s"};
    double time = number_in(timing, "ns");
    size_t unit = 0;
    for (; time >= 999.5 && unit + 1 < sizeof units / sizeof units[0]; unit++)
        time /= 1000;
    printf("%-16s%.3g %s a %s, ±%.0f%%\n", name, time, units[unit],
           json_string_value(json_object_get(timing, "per")), 100 * number_in(timing, "spread"));
}

static void print_subject(json_t *subject, bool is_named) {
    const char *name;
    json_t *value;
    json_object_foreach(subject, name, value) {
        if (strcmp(name, "traffic") == 0 || (strcmp(name, "subject") == 0 && !is_named))
            continue;
        if (json_is_string(value))
            cli_print(stdout, "%-16s%s\n", name, json_string_value(value));
        else if (json_is_integer(value))
            printf("%-16s%" JSON_INTEGER_FORMAT "\n", name, json_integer_value(value));
        else if (json_is_real(value))
            printf("%-16s%.2f\n", name, json_real_value(value));
        else if (json_object_get(value, "per"))
            print_timing(name, value);
    }
}

static void print_text(json_t *report) {
    json_t *second = json_object_get(report, "second"), *ratios = json_object_get(report, "ratios"), *ratio;
    print_subject(report, second != NULL);
    if (second) {
        putchar('\n');
        print_subject(second, true);
    }
    if (ratios)
        puts(second ? "\nthe second's time over the first's:" : "\nthis time over the earlier one:");
    const char *name;
    json_object_foreach(ratios, name, ratio) {
        double times = number_in(ratio, "ratio"), spread = number_in(ratio, "spread");
        printf("%-16s%.3g×, ±%.0f%%%s\n", name, times, 100 * spread,
               fabs(log(times)) <= spread ? ", which is within the noise" : "");
    }
}

int cli_report_bench(const cli_args *args, cli_subject *subjects, size_t count) {
    bool as_json = cli_has(args, "json");
    json_object_set_new(subjects->facts, "isa", json_string(tk_cpu_isa_name()));
    json_object_set_new(subjects->facts, "cpu", cpu_name());
    json_t *report =
        as_json ? json_pack("{si ss}", "version", REPORT_VERSION, "tilekey", tk_version()) : json_object();
    json_t *ratios = json_object();
    json_object_update_new(report, describe(&subjects[0]));
    int status = CLI_OK;
    if (count > 1) {
        json_object_set_new(report, "second", describe(&subjects[1]));
        compare_subjects(&subjects[0], &subjects[1], ratios);
    } else if (cli_has(args, "against")) {
        status = compare_with_earlier(cli_value(args, "against"), subjects, report, ratios);
    }
    if (json_object_size(ratios) > 0)
        json_object_set(report, "ratios", ratios);
    json_decref(ratios);
    if (status == CLI_OK && as_json)
        return cli_print_json(report);
    if (status == CLI_OK)
        print_text(report);
    json_decref(report);
    return status;
}
