"""The project as users get it: a wheel, the pre-commit hooks and the Action. These install packages."""

import os
import re
import shutil
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest
import yaml
from support import BUG, CLEAN, ROOT, commit, copy_project, git, needs, needs_posix, write

pytestmark = needs("git")


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return copy_project(tmp_path_factory.mktemp("project"))


def run(*command, **options):
    return subprocess.run(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False, **options
    )


def test_the_wheel_holds_every_module_and_no_top_level_rules(project):
    built = run(sys.executable, "-m", "pip", "wheel", "--no-deps", "-w", "dist", str(project))
    assert built.returncode == 0, built.stdout
    names = set(zipfile.ZipFile(next(Path("dist").iterdir())).namelist())
    shipped = (
        path for path in (ROOT / "cl_lint").rglob("*") if path.suffix in (".py", ".c", ".json", ".toml")
    )
    expected = {path.relative_to(ROOT).as_posix() for path in shipped}
    expected |= {f"cl_lint/rules/{path.name}" for path in (ROOT / "rules").glob("*.py")}
    assert {name for name in names if ".dist-info/" not in name} == expected | {"cl_lint/py.typed"}


def test_the_source_archive_holds_what_the_tests_read():
    ignore = shutil.ignore_patterns(".git", ".*cache", ".venv", "__pycache__", "*.egg-info", "build")
    shutil.copytree(ROOT, "copy", ignore=ignore)
    built = run(sys.executable, "-m", "build", "--sdist", "--outdir", "dist", "copy")
    assert built.returncode == 0, built.stdout
    with tarfile.open(next(Path("dist").iterdir())) as archive:
        names = {name.partition("/")[2] for name in archive.getnames()}
    folders = ("cl_lint", "rules", "tests", "docs", "examples", "scripts", "benchmarks", ".github")
    needed = {
        path.relative_to("copy").as_posix() for name in folders for path in Path("copy", name).rglob("*.*")
    }
    assert {*needed, "action.yml", ".pre-commit-hooks.yaml"} - names == set()


@pytest.mark.long
def test_the_hooks_through_pre_commit(project, monkeypatch, tmp_path):
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "cache"))
    pre_commit = (sys.executable, "-m", "pre_commit")
    assert run(*pre_commit, "validate-manifest", str(project / ".pre-commit-hooks.yaml")).returncode == 0
    revision = git("rev-parse", "HEAD", cwd=project).stdout.strip()
    hooks = [{"id": "cl-lint"}, {"id": "cl-lint-fix", "stages": ["manual"]}]
    Path("repo").mkdir()
    monkeypatch.chdir("repo")
    git("init")
    config = yaml.safe_dump({"repos": [{"repo": str(project), "rev": revision, "hooks": hooks}]})
    write({".pre-commit-config.yaml": config, "k/a b.cl": CLEAN, "notes.txt": BUG, "-odd.cl": CLEAN})
    write({"k/tiled.cl": '#include "sizes.h"\n#if TILE > 4\n#endif\n', "k/sizes.h": "#define TILE 8\n"})
    write({"host/sizes.h": BUG, "host/main.cpp": BUG})
    assert run(*pre_commit, "install").returncode == 0
    git("add", ".")
    harmless = git("commit", "-m", "harmless")
    assert harmless.returncode == 0, harmless.stderr

    write({"k/a b.cl": BUG})
    stopped = git("commit", "-am", "broken")
    assert stopped.returncode == 1
    assert "k/a b.cl:1:5: error[always-true-guard]" in stopped.stderr

    write({"k/a b.cl": CLEAN, "k/sizes.h": "#define TILE\n"})
    stopped = git("commit", "-am", "an empty macro")
    assert (stopped.returncode, "k/tiled.cl:2:" in stopped.stderr) == (1, True)

    write({"k/sizes.h": "#define TILE 8\n", "cl-lint.toml": 'extend-suffixes = [".cpp"]\n'})
    git("add", ".")
    stopped = git("commit", "-m", "new settings")
    assert (stopped.returncode, "host/main.cpp:1:" in stopped.stderr) == (1, True)
    git("rm", "--force", "cl-lint.toml")

    write(
        {".pre-commit-config.yaml": config.replace("- id: cl-lint\n", "- id: cl-lint\n    files: ^host/\n")}
    )
    git("add", ".")
    own_pattern = run(*pre_commit, "run", "--all-files").stdout
    assert re.findall(r"^(\S+):1:5: error", own_pattern, re.MULTILINE) == ["host/main.cpp", "host/sizes.h"]

    write({".pre-commit-config.yaml": config.replace("- id: cl-lint\n", "- id: cl-lint-changes\n")})
    write({"k/a b.cl": BUG})
    git("commit", "--no-verify", "-am", "an old fault")
    write({"k/a b.cl": "int a;\n" + BUG, "k/scratch.cl": BUG})
    assert git("commit", "-am", "beside it").returncode == 0
    git("rm", "k/sizes.h", "host/sizes.h")
    stopped = git("commit", "-m", "a header less")
    assert (stopped.returncode, "k/tiled.cl:1:10: error[missing-include]" in stopped.stderr) == (1, True)
    git("commit", "--no-verify", "-m", "a header less")
    refs = ("--from-ref", "HEAD~1", "--to-ref", "HEAD")
    assert [run(*pre_commit, "run", *args).returncode for args in ((), refs)] == [0, 1]

    write({"k/a b.cl": "#if A\n#endif A\n"})
    run(*pre_commit, "run", "--hook-stage", "manual", "--all-files", "cl-lint-fix")
    assert Path("k/a b.cl").read_text() == "#if A\n#endif // A\n"


@needs_posix
@needs("bash")
@pytest.mark.long
def test_the_actions_own_steps(project, tmp_path):
    action = yaml.safe_load((project / "action.yml").read_text())
    folder = """my "odd" kernel's $(touch pwned)"""
    write({f"work/{folder}/a.cl": BUG * 11, "work/other.cl": BUG, "work/cl_lint.py": "open('pwned', 'w')"})
    runner = {
        **os.environ,
        "PATH": os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]]),
        "GITHUB_ACTIONS": "true",
        "GITHUB_ACTION_PATH": str(project),
        "GITHUB_WORKSPACE": str(tmp_path / "work"),
        "GITHUB_STEP_SUMMARY": str(tmp_path / "summary.md"),
        "RUNNER_TEMP": str(tmp_path / "runner temp"),
    }

    def step(index, **given):
        inputs = {name: given.get(name, entry["default"]) for name, entry in action["inputs"].items()}
        spec = action["runs"]["steps"][index]
        assert "${{" not in spec["run"]
        env = {
            key: inputs[re.fullmatch(r"\$\{\{ inputs\.(.+) \}\}", text)[1]]
            for key, text in spec.get("env", {}).items()
        }
        return run(
            spec["shell"],
            "--noprofile",
            "--norc",
            "-eo",
            "pipefail",
            "-c",
            spec["run"],
            cwd="work",
            env={**runner, **env},
        )

    installed = step(0)
    assert installed.returncode == 0, installed.stdout
    checked = step(1, path=folder, args="'-DF(x)=`touch pwned`' --ignore dead-branch")
    assert (checked.returncode, checked.stdout.count(f"::error file={folder}/a.cl,")) == (1, 11)
    assert Path("summary.md").read_text().count("always-true-guard") == 11
    assert step(1, **{"fail-on": "never"}).returncode == 0
    assert step(1, path="--fix").stdout.startswith("cl-lint: --fix: no such file")
    assert not Path("work/pwned").exists()

    commit({"new.cl": "#ifdef TAIL\nint a;\n#endif\n"}, cwd="work")
    write({"work/new.cl": "#ifdef TAIL\nint b;\n#endif\n"})
    assert step(1, since="HEAD").returncode == 0
    assert "| new.cl | only when TAIL is defined | shown by -DTAIL=1 |" in Path("summary.md").read_text()
    assert step(1, since="--output=pwned").returncode == 2
