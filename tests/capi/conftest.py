"""Makes `import xgboost` give a copy of the installed package, with Graft's library for its own.

GRAFT_BUILD names the build. A process can hold one of the two libraries, so run this folder alone.
"""

import importlib.util
import os
import shutil
import sys
import tempfile
from pathlib import Path

import pytest

LIBRARY = Path(os.environ.get("GRAFT_BUILD", "build")).resolve() / "lib/graft/xgboost/libxgboost.so"


def pytest_configure(config):
    if not LIBRARY.exists():
        raise pytest.UsageError(f"{LIBRARY} is missing: build it, or set GRAFT_BUILD")
    installed = importlib.util.find_spec("xgboost")
    if installed is None:
        raise pytest.UsageError("these tests need XGBoost's Python package")
    folder = Path(tempfile.mkdtemp())
    config.add_cleanup(lambda: shutil.rmtree(folder))
    package = folder / "xgboost"
    shutil.copytree(Path(installed.origin).parent, package, ignore=shutil.ignore_patterns("lib"))
    (package / "lib").symlink_to(LIBRARY.parent)
    (package / "VERSION").write_text("3.4.2\n")  # An older release would refuse the library.
    sys.path.insert(0, str(folder))


@pytest.fixture(autouse=True, scope="session")
def graft_is_the_only_library():
    """Also after the tests, in case one of them loaded the other."""
    import xgboost

    def check():
        lines = Path("/proc/self/maps").read_text().splitlines()
        assert {line.split(maxsplit=5)[5] for line in lines if "libxgboost" in line} == {
            str(LIBRARY.resolve())
        }
        assert "GRAFT_VERSION" in xgboost.build_info()

    check()
    yield
    check()
