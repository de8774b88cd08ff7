"""Plugins, devices, and the installation that the package carries."""

import os
from importlib.metadata import entry_points
from pathlib import Path
from typing import NamedTuple

from . import _native
from ._calls import relayed, warn


class Component(NamedTuple):
    interface: str
    """device, matrix, objective, metric, updater, predictor or collective."""
    name: str
    device: str
    """The kind that it runs on; empty for any."""
    help: str


class Plugin(NamedTuple):
    path: Path
    refusal: str
    """Why it was not loaded; empty if it was."""
    components: list[Component]


class Device(NamedTuple):
    id: str
    """As the parameter `device` takes it, such as "cuda:0"."""
    name: str
    problem: str
    """If not empty, `id` is a kind of device, and this is why none can be used."""


def _described(files: "_native.Files") -> list[Plugin]:
    return [
        Plugin(Path(path), refusal, [Component(*offer) for offer in offers])
        for path, refusal, offers in files
    ]


@relayed
def load_plugin(plugin: str | os.PathLike[str]) -> list[Plugin]:
    """Puts a plugin ahead of all others: a file, or a name to seek on the search path."""
    is_file = not isinstance(plugin, str) or (plugin.endswith(".so") and Path(plugin).is_file())
    return _described(_native.load_plugin(str(Path(plugin).absolute() if is_file else plugin)))


@relayed
def plugins() -> list[Plugin]:
    """Every file on the search path, in the order in which they win a name."""
    return _described(_native.plugins())


@relayed
def devices(*, unusable: bool = False) -> list[Device]:
    """The devices that can be used; and if `unusable`, also each kind that has none."""
    found = []
    for kind, names, problem in _native.devices():
        found += [Device(f"{kind}:{ordinal}", name, "") for ordinal, name in enumerate(names)]
        if unusable and not names:
            found.append(Device(kind, "", problem))
    return found


def prefix() -> Path:
    """The folder with bin, lib and include: give it to CMake as CMAKE_PREFIX_PATH."""
    return Path(_native.__file__).parent


def offered_folders() -> list[str]:
    """Each entry point of the group graftboost.plugins is a path, or a package that is one."""
    folders = []
    for point in sorted(entry_points(group="graftboost.plugins"), key=lambda point: point.name):
        try:
            offer = point.load()
            folders += [os.fspath(folder) for folder in getattr(offer, "__path__", [offer])]
        except Exception as error:
            warn(f"the plugins of the entry point {point.name} are left out: {error!r}")
    return folders
