import subprocess
import tempfile
from pathlib import Path

import gates
import pytest

ROOT = Path(__file__).parents[3]


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))


@pytest.fixture(scope="session")
def library():
    return gates.build()


def cargo(command, *arguments):
    line = ["cargo", command, "--quiet", "--manifest-path", ROOT / "Cargo.toml", *arguments]
    return subprocess.check_output(line, text=True)


@pytest.fixture(scope="session")
def peer():
    """Runs tests/programs/python_peer.rs, and gives the lines that it prints."""
    return lambda *arguments: cargo("run", "--all-features", "--example", "python_peer", "--", *arguments).splitlines()


@pytest.fixture(scope="session")
def compile_c():
    """Compiles a file of the repository, with the headers in the current folder, as ./program."""
    target = ROOT / "target/c/cargo"
    cargo("build", "-p", "planlib-c", "--profile", "c-host", "--target-dir", target)
    flags = ["-std=c99", "-Wall", "-Werror", "-I.", f"-I{ROOT}/bindings/c/include", "-o", "program"]
    libraries = [target / "c-host/libplanlib_c.a", "-pthread", "-ldl"]
    return lambda source: subprocess.run(["cc", *flags, ROOT / source, *libraries], check=True)
