"""The alignment flags reach every compiler, and ccache hits across the private copies."""

import os
import shutil

import pytest
from building import build, needs

# Prints 1 if its functions are aligned and the project's own flags arrived.
PROBE = """#include <stdio.h>
#include <stdint.h>
#define F(n) int f##n(int x); int f##n(int x) { return x + n; }
F(1) F(2) F(3)
int main(void)
{
    volatile uintptr_t all = (uintptr_t)f1 | (uintptr_t)f2 | (uintptr_t)f3;
    return printf("%d", __OPTIMIZE__ && all % 64 == 0) < 0;
}
"""
FILES = {
    "probe.c": PROBE,
    "empty.s": '.section .note.GNU-stack,"",%progbits\n',
    "Makefile": "CFLAGS ?= -O2\nb/probe: probe.c\n\tmkdir b; $(CC) $(CFLAGS) $< -o $@\n",
    "CMakeLists.txt": "cmake_minimum_required(VERSION 3.16)\nproject(p C)\n"
                      "add_executable(probe probe.c)\n"
                      "target_compile_options(probe PRIVATE -O2 -g)\n",
    "meson.build": "project('p', 'c', default_options: ['optimization=2', 'werror=true'])\n"
                   "executable('probe', 'probe.c')\n",
}
MAKE = "make >&2; b/probe"
CMAKE = "cmake -B b >&2; cmake --build b >&2; b/probe"
MESON = "meson setup b >&2; ninja -C b >&2; b/probe"
GCC = shutil.which("gcc", path="/usr/bin")
CLANG = shutil.which("clang", path="/usr/bin")


def requiring(program, *values):
    return pytest.param(*values, marks=needs(program))


@pytest.fixture
def probe(empty_project):
    empty_project.commit(FILES)
    for name in [name for name in empty_project.env if name.startswith("CCACHE_")]:
        del empty_project.env[name]
    return empty_project


@pytest.mark.parametrize("compiler", [
    "cc", "g++", os.path.basename(os.path.realpath(GCC)), GCC, requiring("clang", "clang"),
    requiring("clang", CLANG), requiring("ccache", "ccache gcc"),
    requiring("ccache", f"ccache {GCC}")])
def test_every_way_to_name_a_compiler(probe, compiler):
    strict = f"{compiler} -O2 -Wall -Wextra -Werror"
    script = f"exec 2>&1; {strict} -c probe.c; {strict} -c empty.s; {strict} *.o; ./a.out"
    assert build(probe, script) == "1"
    assert build(probe, script, extra="align: false\n") == "0"


@pytest.mark.parametrize("script, compiler", [
    (MAKE, None), (MAKE, f"{GCC} -pipe"), requiring("ccache", MAKE, "ccache gcc"),
    requiring("cmake", CMAKE, GCC), requiring("meson", MESON, None)],
    ids=["make", "make-absolute", "make-ccache", "cmake", "meson"])
def test_build_systems_keep_their_flags(probe, tmp_path, script, compiler):
    variables = {"CC": compiler} if compiler else {}
    assert build(probe, script, env={**variables, "PERFGATE_CACHE": f"{tmp_path}/a cache"}) == "1"


def test_the_projects_own_alignment_wins(probe):
    assert build(probe, "cc -O2 -falign-functions=8 probe.c; ./a.out") == "0"


@needs("ccache")
def test_stand_ins_on_path_do_not_loop(probe, tmp_path):
    (tmp_path / "masks").mkdir()
    (tmp_path / "masks/gcc").symlink_to(shutil.which("ccache"))
    probe.write({"../masks/cc": '#!/bin/sh\nexec gcc "$@"\n'})
    (tmp_path / "masks/cc").chmod(0o755)
    probe.env["PATH"] = f"{tmp_path}/masks:{os.environ['PATH']}"
    for command in ("gcc", "cc", f"PATH={tmp_path}/masks:$PATH gcc"):
        assert build(probe, f"{command} -O2 probe.c; ./a.out") == "1"


@needs("nvcc")
def test_nvcc(probe):
    assert build(probe, "nvcc -O2 -Werror all-warnings probe.c; ./a.out") == "1"


@needs("rustc")
def test_rust(probe):
    probe.commit({"probe.rs": """
        fn a() -> u8 { 1 } fn b() -> u8 { 2 } fn c() -> u8 { 3 }
        fn main() { print!("{}", [a, b, c].iter().all(|f| *f as usize % 64 == 0)) }"""})
    rustup = {"RUSTUP_HOME": os.environ.get("RUSTUP_HOME", os.path.expanduser("~/.rustup"))}
    assert build(probe, "rustc probe.rs; ./probe", env=rustup) == "true"


@needs("ccache")
@pytest.mark.parametrize("script", ['cc -O2 -g -I"$PWD" -c "$PWD/probe.c"; cc probe.o; ./a.out',
                                    requiring("cmake", CMAKE)], ids=["script", "cmake"])
def test_ccache_hits_across_copies(probe, tmp_path, script):
    statistics = f'export CCACHE_STATSLOG="{tmp_path}/log"; {script}'
    assert build(probe, statistics) == "1"
    probe.commit({"README": "Another commit"})
    (tmp_path / "log").unlink()
    assert build(probe, statistics) == "1"
    log = (tmp_path / "log").read_text()
    assert "preprocessed_cache_hit" in log.split("probe.c\n")[1].split("#")[0]


def test_a_new_header_hides_an_old_one(probe):
    script = "cc -Ifirst -Isecond -c main.c; cc main.o; ./a.out || echo $?"
    probe.commit({"main.c": "#include <v.h>\nint main(void) { return V; }\n", "first/other": "",
                  "second/v.h": "#define V 2\n"})
    assert build(probe, "touch -d yesterday main.c */*; " + script) == "2"
    probe.commit({"first/v.h": "#define V 1\n"})
    assert build(probe, "touch -d yesterday main.c */*; " + script) == "1"


def test_a_program_finds_its_own_source(probe):
    probe.commit({"main.c": "#include <stdio.h>\nint main(void) { puts(__FILE__); }\n"})
    script = 'mkdir b; cd b; cc -c "$(dirname "$PWD")/main.c"; cc main.o; cd ..; b/a.out; pwd'
    for _ in range(2):
        source, copy = build(probe, script).splitlines()
        assert source == f"{copy}/main.c"
        probe.commit()
