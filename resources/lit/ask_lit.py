"""Prints the tests that lit finds at a path, with their settings, as JSON.

Usage: ask_lit.py LIT PATH. LIT is lit's launcher, which knows where lit's modules are and, in a
build tree, which configuration belongs to which source folder.
"""

import importlib
import json
import os
import runpy
import sys
from typing import Any


def describe(test: Any) -> dict[str, Any]:
    config = test.config
    return {
        "file": test.getSourcePath(),
        "features": sorted(str(feature) for feature in config.available_features),
        "substitutions": [[str(a), str(b)] for a, b in config.substitutions],
        "environment": {str(a): str(b) for a, b in config.environment.items()},
        "expansions": config.recursiveExpansionLimit or 0,
        "unsupported": bool(config.unsupported),
        "pipefail": bool(config.pipefail),
        "internalShell": not getattr(config.test_format, "execute_external", False),
    }


def main() -> None:
    launcher, path = sys.argv[1:]
    answer = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # A configuration may print.
    parameters = runpy.run_path(launcher).get("builtin_parameters", {})
    discovery: Any = importlib.import_module("lit.discovery")
    find = discovery.find_tests_for_inputs

    def find_and_stop(*arguments: Any, **named: Any) -> None:
        json.dump([describe(test) for test in find(*arguments, **named)], answer)
        answer.close()
        sys.exit(0)

    discovery.find_tests_for_inputs = find_and_stop
    sys.argv = [launcher, path]
    importlib.import_module("lit.main").main(parameters)


if __name__ == "__main__":
    main()
