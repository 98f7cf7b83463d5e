# A host program's locale changes nothing that the library reads or writes.
source "$(dirname "$0")/../support/script.sh"

test_a_german_host_reads_and_writes_the_same_bytes() {
    need_program localedef
    localedef -i de_DE -f UTF-8 ./de_DE.UTF-8 || skip "no locale sources"
    cat >host.c <<'END'
#include <locale.h>
#include <ppl/checkpoint.h>
#include <ppl/log.h>
#include <ppl/ppl.h>
#include <ppl/report.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    const ppl_setting settings[] = {{"prior", "crp:0.25"}, {NULL, NULL}};
    ppl_run_options options = {.size = sizeof options, .steps = 300, .on_step = ppl_log_step};
    const ppl_seed seed = {1, 0};
    ppl_body *body = NULL;
    ppl_agent *agent = NULL;
    ppl_report *report = NULL;
    ppl_error error = {""};
    if (argc < 2 || !setlocale(LC_ALL, ""))
        return 2;
    fprintf(stderr, "%.1f", 0.5);
    const bool failed =
        ppl_body_open(argv[1], NULL, seed, NULL, &body, &error) ||
        ppl_agent_new(ppl_explorer_type(), ppl_body_describe(body), settings, seed, &agent, &error) ||
        ppl_log_open("run.csv", agent, body, (ppl_log **)&options.user, &error) ||
        ppl_run(agent, body, &options, &error) || ppl_log_flush(options.user, &error) ||
        ppl_checkpoint_save("run.ppl", agent, body, NULL, &error) ||
        ppl_model_export(ppl_explorer_model(agent), stdout, &error) ||
        ppl_report_new(&report, &error) || ppl_report_add(report, NULL, "run.csv", &error) ||
        ppl_report_add(report, NULL, "run.ppl", &error) ||
        ppl_report_write_page(report, "run.html", &error);
    ppl_parse_real("slip", "2.5", 0.25, 0.75, &(double){0}, failed ? NULL : &error);
    puts(error.message);
    ppl_report_free(report);
    ppl_log_free(options.user);
    ppl_agent_free(agent);
    ppl_body_free(body);
    return failed;
}
END
    env ${LINK_PROGRAM:-cc} -I"$ROOT/include" host.c "$BUILD"/lib/*.so -Wl,-rpath,"$BUILD/lib" -o host
    export LOCPATH=$PWD
    for body in "$ROOT/examples/worlds/machine.mdp" "arena:$ROOT/examples/worlds/corner.arena"; do
        mkdir -p plain german
        expect_equal "$(cd plain && LC_ALL=C ../host "$body" 2>&1 >said)" 0.5
        expect_equal "$(cd german && LC_ALL=de_DE.UTF-8 ../host "$body" 2>&1 >said)" 0,5
        diff -r plain german
    done
}

run_tests
