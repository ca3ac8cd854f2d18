"""Writes the table in docs/settings.md and the VS Code manifest's settings from their definitions."""

import json
import re
from pathlib import Path

import msgspec

from foretype.settings import SECRETS, Settings

ROOT = Path(__file__).resolve().parent.parent
MANUAL, MANIFEST = ROOT / "docs/settings.md", ROOT / "clients/vscode/package.json"
NOUNS = {
    "array": "list",
    "boolean": "`true`, `false`",
    "integer": "whole number",
    "null": "unset",
    "number": "number",
    "object": "table",
    "string": "text",
}
BOUNDS = {"minimum": "from", "exclusiveMinimum": "over", "maximum": "to", "exclusiveMaximum": "under"}


def schemas(settings: type[msgspec.Struct]) -> dict[str, dict]:
    """Each setting's JSON schema, with its default and with no references, which VS Code does not follow."""
    whole = msgspec.json.schema(settings)

    def inline(node):
        if isinstance(node, list):
            return [inline(item) for item in node]
        if not isinstance(node, dict):
            return node
        target = whole["$defs"][node["$ref"].split("/")[-1]] if "$ref" in node else {}
        return {key: inline(value) for key, value in (target | node).items() if key not in ("$ref", "$defs")}

    # The schema has no default where a factory makes it.
    defaults = json.loads(msgspec.json.encode(settings(), order="deterministic"))
    return {name: schema | {"default": defaults[name]} for name, schema in inline(whole)["properties"].items()}


def values(schema: dict) -> str:
    if "anyOf" in schema:
        return " or ".join(map(values, schema["anyOf"]))
    if "enum" in schema:
        return ", ".join(f"`{value}`" for value in schema["enum"])
    if schema.get("items"):
        return f"list of {values(schema['items'])}"
    bounds = [f"{word} {schema[key]}" for key, word in BOUNDS.items() if key in schema]
    return " ".join([NOUNS.get(schema.get("type"), "anything"), *bounds])


def table(settings: dict[str, dict]) -> str:
    rows = ["| Name | Default | Values | Meaning |", "|---|---|---|---|"]
    for name, schema in settings.items():
        cells = (f"`{name}`", f"`{json.dumps(schema['default'])}`", values(schema), schema["description"])
        rows.append("| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |")
    return "\n".join(rows) + "\n"


def contribution(name: str, schema: dict) -> dict:
    # The machine's scope is one that a workspace cannot set. Exclusions only restrict, so it may add its own.
    entry = {**schema, "scope": "machine-overridable" if name == "exclude" else "machine"}
    entry["markdownDescription"] = entry.pop("description")
    # Without a type, VS Code offers no list to pick from.
    if "enum" in schema:
        entry["type"] = "string" if isinstance(schema["default"], str) else "integer"
    return entry


def generated() -> dict[Path, str]:
    """What each file should hold."""
    settings = schemas(Settings)
    manual = re.sub(r"(?m)^\| Name \|.*\n(\|.*\n)+", lambda _: table(settings), MANUAL.read_text("utf-8"), count=1)
    manifest = json.loads(MANIFEST.read_text("utf-8"))
    [group] = (group for group in manifest["contributes"]["configuration"] if group["title"] == "Server")
    group["properties"] = {
        f"foretype.{name}": contribution(name, schema) for name, schema in settings.items() if name not in SECRETS
    }
    return {MANUAL: manual, MANIFEST: json.dumps(manifest, indent=2, ensure_ascii=False) + "\n"}


if __name__ == "__main__":
    for path, text in generated().items():
        path.write_text(text, "utf-8")
