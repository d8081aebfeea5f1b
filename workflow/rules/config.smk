# Checks the config as it was typed, loads it, and checks what it says.

import os
import sys

from signpair.config import check_config
from signpair.config_yaml import check_file, with_arguments
from signpair.errors import InputError

try:
    for config_path in [*map(os.path.relpath, workflow.configfiles), "config/config.yaml"]:
        check_file(config_path)
except InputError as error:
    sys.exit(f"Error: {error}")

if os.path.exists("config/config.yaml"):

    configfile: "config/config.yaml"


def checked_config():
    arguments = workflow.config_settings.config_args or []
    files = dict.fromkeys(map(os.path.relpath, workflow.configfiles))
    origin = " + ".join([*files, "--config"] if arguments else files) or "config"
    return check_config(with_arguments(config, arguments), origin)
