"""Print the cache variables of a CMakePresets.json as -D options, for msopgen's build.sh."""

import json
import sys
from pathlib import Path

if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("usage: preset_parse.py CMakePresets.json")
    file = Path(sys.argv[1]).absolute()
    try:
        presets = json.loads(file.read_bytes()).get("configurePresets", [])
    except (OSError, ValueError) as error:
        sys.exit(f"{file} cannot be read: {error}")
    options = [
        f"-D{name}={value['value'] if isinstance(value, dict) else value}"
        for preset in presets
        for name, value in preset.get("cacheVariables", {}).items()
        if value is not None
    ]
    print(" ".join(options).replace("${sourceDir}", str(file.parent)))
