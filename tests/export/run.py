"""Prints what f.py predicts for each reading of readings.json, or why it refuses."""

import json
from pathlib import Path

import f

for reading in json.loads(Path("readings.json").read_text(encoding="utf-8")):
    try:
        print(json.dumps(getattr(f, reading.get("ask", "predict"))(reading)))
    except ValueError as error:
        print(json.dumps({"refused": str(error)}))
