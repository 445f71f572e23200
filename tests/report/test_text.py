from support import BUG, write

UNQUOTED = "#if A == {}\n#error not supported\n#endif\n"


def test_a_long_run_of_unquoted_errors_is_counted(cli):
    write({"a.cl": "".join(map(UNQUOTED.format, range(5))), "z.cl": BUG})
    assert cli().stdout.count("warning[unquoted-error]") == 5
    write({"b.cl": "".join(map(UNQUOTED.format, range(4)))})
    run = cli()
    assert run.stdout.count("warning[unquoted-error]") == 4
    assert "warning[unquoted-error]: 6 more in 2 files" in run.stdout
    assert ("z.cl:1:5: error" in run.stdout, "10 findings" in run.stdout, run.returncode) == (True, True, 1)
    assert cli("--format", "concise").stdout.count("warning[unquoted-error]") == 9
