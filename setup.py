"""Build the kernel, once for each instruction set. Everything else is in pyproject.toml."""

import ast
import os
import re
import shlex
import subprocess
import sysconfig
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, find_packages, setup

KERNEL = Path("src/scoreline/engine/kernel")
COMPILE = Path(__file__).parent / "src/scoreline/engine/compile"
PLATFORM = sysconfig.get_platform()

# No fused multiply-add and no fast-math: every build must round alike, so that a seed gives one answer.
if PLATFORM.startswith("win"):
    FLAGS = KERNEL_FLAGS = ["/O2", "/fp:precise"]
    VECTORS = {"avx2": ["/arch:AVX2"], "avx512": ["/arch:AVX512"]}
else:
    FLAGS = ["-O3", "-g0", "-ffp-contract=off", "-fno-trapping-math", "-fno-strict-aliasing", "-fno-wrapv"]
    FLAGS += ["-Wno-sign-compare"]  # Cython counts to an enum with a signed index
    KERNEL_FLAGS = [
        *FLAGS,
        # These change no rounding. They make a minimum or a square root one instruction.
        *("-fno-math-errno", "-ffinite-math-only", "-fno-signed-zeros"),
        # The steps run faster, and compile sooner, as functions of their own.
        *("-fno-inline-functions", "-fno-inline-functions-called-once"),
        "-fno-jump-tables",  # a jump to the next step is harder to predict than a few branches
        *("-funroll-loops", "--param=max-unroll-times=2"),  # loops over lanes are so short that counting them shows
        # Without these, gcc leaves the ranking of a group unvectorised.
        *("--param=vect-max-version-for-alias-checks=64", "--param=max-completely-peeled-insns=1000"),
    ]
    VECTORS = {
        "sse4": ["-msse4.1"],
        "avx2": ["-mavx2", "-mtune=skylake"],
        "avx512": ["-mavx512f", "-mavx512bw", "-mavx512cd", "-mavx512dq", "-mavx512vl", "-mprefer-vector-width=512"],
    }
# A universal Python on macOS compiles for two processors at once, and only x86-64 may be given these flags.
ONLY_X86 = ["-Xarch_x86_64"] if PLATFORM.startswith("macosx") else []
BUILDS = {"baseline": []}
if PLATFORM.endswith(("x86_64", "amd64", "universal2")):
    BUILDS |= {build: [word for flag in flags for word in (*ONLY_X86, flag)] for build, flags in VECTORS.items()}
SHARED = "scoreline._cython"  # Cython's own support code, which takes longer to compile than most of the loops
OTHER_LOOPS = [".".join(path.with_suffix("").parts[2:]) for path in sorted(Path("src").rglob("_*.pyx"))]


def declare_steps(folder):
    """Write steps.pxi: a struct for each class of compile/steps.py, and the function that hands each to its code."""
    classes, aliases = (ast.parse((COMPILE / f).read_text()).body for f in ("steps.py", "bounds.py"))
    lists = [a.targets[0].id for a in aliases if isinstance(a, ast.Assign) and "Sequence" in ast.unparse(a)]
    structs, union, calls, listing = ["cdef struct List:", "    int32_t start, count"], [], [], []
    for op, step in enumerate(node for node in classes if isinstance(node, ast.ClassDef)):
        fields = {f.target.id: ast.unparse(f.annotation) for f in step.body if isinstance(f, ast.AnnAssign)}
        name = re.sub(r"(?<=.)(?=[A-Z])", "_", step.name).lower()
        structs.append(f"cdef struct {step.name}:")
        structs += [f"    {'List' if t in lists or 'Sequence' in t else 'int32_t'} {f}" for f, t in fields.items()]
        union.append(f"    {step.name} {name}")
        calls.append(f"    {'elif' if op else 'if'} step.op == {op}: {name}(block, &step.fields.{name})")
        listing.append((step.name, *fields))
    lines = [
        *structs,
        *("cdef union Fields:", *union),
        *("cdef struct Step:", "    int32_t op", "    Fields fields"),
        *("cdef void carry_out(Block* block, const Step* step) noexcept nogil:", *calls),
        f"STEPS, STEP_WIDTH = {listing}, sizeof(Step) // sizeof(int32_t)",
    ]
    path, text = Path(folder, "steps.pxi"), "\n".join(lines) + "\n"
    if not path.exists() or path.read_text() != text:  # pip runs this file three times, and Cython goes by dates
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)


def kernel(build, shared=None):
    folder = f"build/{build}"
    declare_steps(folder)
    extension = Extension(
        f"scoreline.engine.kernel.{build}",
        [(KERNEL / "kernel.pyx").as_posix()],
        include_dirs=[KERNEL.as_posix()],
        depends=[(KERNEL / "vectors.h").as_posix()],
    )
    (translated,) = cythonize(
        [extension], build_dir=folder, include_path=[folder], shared_utility_qualified_name=shared, quiet=True
    )
    # Only now, since Cython remembers a source's flags, and would give each build those of the builds before it.
    translated.extra_compile_args = KERNEL_FLAGS + BUILDS[build]
    return translated


def other_loops(name, shared=None):
    source = f"src/scoreline/{name.replace('.', '/')}.pyx"
    extension = Extension(f"scoreline.{name}", [source], extra_compile_args=FLAGS)
    return cythonize([extension], build_dir="build/others", shared_utility_qualified_name=shared, quiet=True)[0]


def shared_code():
    Path("build").mkdir(exist_ok=True)
    extension = Extension(SHARED, ["build/_cython.c"], extra_compile_args=[*FLAGS, "-O1"])
    return cythonize([extension], shared_utility_qualified_name=SHARED, quiet=True)[0]


def builds_wanted():
    """Return the best build for this machine and the plain one. A wheel for others needs SCORELINE_KERNELS=all."""
    if os.environ.get("SCORELINE_KERNELS") == "all" or PLATFORM.startswith("win"):  # MSVC cannot be asked
        return list(BUILDS)[::-1]
    compiler = shlex.split(os.environ.get("CC") or sysconfig.get_config_var("CC"))
    macros = subprocess.run([*compiler, "-march=native", "-dM", "-E", "-"], input=b"", capture_output=True).stdout
    signs = {"avx512": b"__AVX512BW__", "avx2": b"__AVX2__", "sse4": b"__SSE4_1__"}
    return [*[build for build, sign in signs.items() if sign in macros and build in BUILDS][:1], "baseline"]


if __name__ == "__main__":  # the check of vectorised loops reads the flags from here
    kernels = [kernel(build, SHARED) for build in builds_wanted()]
    if len(kernels) == 2:  # the plain one only stands by, so it is compiled in haste
        kernels[-1].extra_compile_args.append("-O1")
    setup(
        ext_modules=[*kernels, shared_code(), *(other_loops(name, SHARED) for name in OTHER_LOOPS)],
        options={"build_ext": {"parallel": os.cpu_count()}},
        # data/ goes into the wheel from where it stands.
        packages=[*find_packages("src"), "scoreline.bundled"],
        package_dir={"": "src", "scoreline.bundled": "data"},
    )
