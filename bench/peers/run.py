"""Calls one peer function for bench/python.ts: arguments as JSON in, its result as JSON out."""

import importlib
import json
import sys

import numpy as np


def decode(value):
    return np.fromfile(value["file"], value["dtype"]) if isinstance(value, dict) else value


module, function = sys.argv[1].split(".")
arguments = {name: decode(value) for name, value in json.load(sys.stdin).items()}
result = getattr(importlib.import_module(module), function)(**arguments)
json.dump(result, sys.stdout, default=lambda value: value.tolist())
