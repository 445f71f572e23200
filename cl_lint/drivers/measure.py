"""Measure a real compiler by building the probes of probes.toml. The result is a profile.

Under each version of OpenCL C, one program prints the macros' values and names each built-in. A second one
holds every feature's probe, each in a header of its own. The probes that the log blames are taken out, and
the rest is built again, until it builds. Where the log blames none, as after a crash, each half is tried.
"""

import os
import re
from bisect import bisect_left
from contextlib import closing
from dataclasses import replace
from functools import cache, partial
from typing import Any

from cl_lint.devices import profile_file
from cl_lint.devices.device import Device, Driver
from cl_lint.drivers import logs, probes
from cl_lint.drivers.finder import find_drivers
from cl_lint.drivers.workshop import EMPTY_KERNEL, Workshop
from cl_lint.errors import ClLintError

_STANDARDS = ("CL1.1", "CL1.2", "CL2.0", "CL3.0")
_JOBS = 4
_MOST_KIB = 4096
_QUOTE = "#define QUOTE_(text) #text\n#define QUOTE(text) QUOTE_(text)\n"
_PRINT = '#ifdef {0}\n#pragma message("<<{0}=" QUOTE({0}) ">>")\n#endif\n'
_PRINTED = re.compile(r"<<(\w+)=([^\"\n]*)>>")


def real_devices(word: str, is_cached: bool) -> list[Device]:
    """The devices of `local` or `ocloc:NAME`. Their drivers judge each build, so a quick profile will do."""
    return [
        replace(profile_file.device_in(measure(driver, False, is_cached), word), driver=driver)
        for driver in find_drivers(word)
    ]


@cache
def measure(driver: Driver, is_whole: bool = True, is_cached: bool = False) -> profile_file.Profile:
    """A compiler's profile. Unless it `is_whole`, only the front end is asked.

    Raises ClLintError if the compiler does not work.
    """
    with closing(Workshop(is_cached)) as workshop:
        log = workshop.build(driver, EMPTY_KERNEL)
        if not log.is_built:
            cause = log.failure or logs.errors_in(log.text)[0].message
            raise ClLintError(f"{driver.name}: cannot build an empty kernel: {cause}")
        prober = _Prober(driver, workshop, is_whole)
        default, *others = workshop.map(prober.dialect, ["", *_STANDARDS], _JOBS)
        options = dict(workshop.map(prober.option, probes.OPTIONS if is_whole else (), _JOBS))
        limits = dict(workshop.map(prober.limit, probes.LIMITS if is_whole else (), _JOBS))
        if workshop.timeouts or not default:
            raise ClLintError(f"{driver.name}: it hung on a probe, or its log does not show macros' values")
    return {
        profile_file.MARK: profile_file.VERSION,
        "name": driver.name,
        "driver": driver.version,
        "extensions": driver.extensions.split(),
        "limits": limits,
        "options": options,
        "default": default,
        "standards": {
            standard: {part: dict(sorted(own[part].items() - default[part].items())) for part in own}
            for standard, own in zip(_STANDARDS, others, strict=True)
            if own
        },
    }


class _Prober:
    def __init__(self, driver: Driver, workshop: Workshop, links: bool) -> None:
        self._build = partial(workshop.build, driver)
        self._macros = [*probes.MACROS, *filter(str.isidentifier, driver.extensions.split())]
        naming = "".join(f"(void){name};\n" for name in probes.BUILT_INS)
        printing = "".join(map(_PRINT.format, [*self._macros, *probes.BUILT_INS]))
        # Not an #error, at which PoCL stops before it parses. Some drivers keep only a failed build's log.
        stop = workshop.header("stop", b"void stop(void) { 0 = 0; }\n")
        self._names = workshop.header("names", f"void f() {{ {naming}}}\n{_QUOTE}{printing}".encode()) + stop
        self._probes = {name: workshop.header(name, probe_text(name).encode()) for name in probes.FEATURES}
        self._end = "" if links else stop

    def option(self, option: str) -> tuple[str, bool]:
        return option, self._build(EMPTY_KERNEL, [option]).is_built

    def limit(self, name: str) -> tuple[str, int | None]:
        """The most KiB that build, or None if no size is refused."""

        def is_refused(size: int) -> bool:
            return not self._build(f"#define KIB {size}\n{probes.LIMITS[name]}").is_built

        return name, bisect_left(range(1, _MOST_KIB), True, key=is_refused) if is_refused(_MOST_KIB) else None

    def dialect(self, standard: str) -> dict[str, dict[str, Any]]:
        """What the compiler has under one -cl-std, or under none. Empty if it lacks that version."""
        options = [f"-cl-std={standard}"] if standard else []
        log = self._build(self._names, options).text
        values = dict(_PRINTED.findall(log))
        if not values or not _blamed(log) <= {"names", "stop"}:  # its own header may fail
            return {}
        undeclared = {error.line for error in logs.errors_in(log) if "undeclared" in error.message}
        accepted = self._accepted(list(probes.FEATURES), options)
        return {
            "macros": {name: values.get(name) for name in self._macros},
            # A macro with parameters expands to its own name.
            "built-ins": {
                name: line not in undeclared or values.get(name) == name
                for line, name in enumerate(probes.BUILT_INS, 1)
            },
            "features": {name: name in accepted for name in probes.FEATURES},
        }

    def _accepted(self, names: list[str], options: list[str]) -> list[str]:
        log = self._build("".join(self._probes[name] for name in names) + self._end, options)
        blamed = _blamed(log.text)
        if log.is_built or blamed == {"stop"}:
            return names
        if not blamed.isdisjoint(names):
            return self._accepted([name for name in names if name not in blamed], options)
        half = len(names) // 2
        return self._accepted(names[:half], options) + self._accepted(names[half:], options) if half else []


def probe_text(feature: str) -> str:
    probe = probes.FEATURES[feature]
    text = f"{probe.get('top', '')}\nkernel void $_kernel(global int* p) {{ {probe.get('body', '')} }}\n"
    return text.replace("$", "probe_" + feature.replace(" ", "_"))


def _blamed(log: str) -> set[str]:
    return {os.path.basename(error.path) for error in logs.errors_in(log)}
