"""A standard validator accepts the example vault by the published schemas, and refuses faults."""

import json
import re
import unittest
from pathlib import Path

import yaml
from jsonschema import Draft7Validator

PROJECT = Path(__file__).parents[2]
EXAMPLE = PROJECT / "tests/example"


def validator(name):
    schema = json.loads((PROJECT / f"syntaxes/{name}.schema.json").read_text())
    Draft7Validator.check_schema(schema)
    return Draft7Validator(schema)


class Schemas(unittest.TestCase):
    def test_metadata_and_events(self):
        of_metadata, of_event = validator("metadata"), validator("event")
        notes = list(EXAMPLE.rglob("*.md"))
        self.assertEqual(len(notes), 13)
        for note in notes:
            metadata, *events = map(json.loads, re.findall(r"```json\n(.*?)```", note.read_text(), re.DOTALL))
            of_metadata.validate(metadata)
            self.assertFalse(of_metadata.is_valid({**metadata, "id": "a b", "workflowId": "a b"}))
            for event in events:
                of_event.validate(event)
                self.assertFalse(of_event.is_valid({**event, "actor": None}))

    def test_config(self):
        text = (EXAMPLE / ".agent-notes.yaml").read_text()
        validator("config").validate(yaml.safe_load(text))
        self.assertFalse(
            validator("config").is_valid(yaml.safe_load(text.replace("role: work", "role: busy")))
        )
