from pathlib import Path

import msgspec
import pytest

from foretype.settings import Settings, SettingsError, user_settings


def test_later_sources_override_earlier_ones(config_file, monkeypatch):
    assert user_settings({}).model == "auto"
    config_file.write_bytes(b'\xef\xbb\xbfmodel = "7b"\r\nthreads = 3\r\n')
    assert user_settings({}).model == "7b"
    monkeypatch.setenv("FORETYPE_MODEL", "1.5b")
    assert user_settings({}).model == "1.5b"
    assert user_settings({"model": "tiny"}) == Settings(model="tiny", threads=3)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('threads = "two"', r"config.toml: Expected `int`, got `str` - at `threads`"),
        ("snippet_lines = 61", r"<= 60 - at `snippet_lines`"),
        ("prompt_tokens = 5", r"prompt_tokens must be 0, or at least 64"),
        ("confidense = 0.5", r"Unknown setting 'confidense' in .*Did you mean 'confidence'"),
        ("model = tiny", r"Could not read .*config.toml.*line 1"),
    ],
)
def test_an_error_names_the_setting_and_its_source(config_file, text, message):
    config_file.write_text(text)
    with pytest.raises(SettingsError, match=message):
        user_settings({})


def test_the_manual_has_each_setting_with_its_default_and_description():
    manual = (Path(__file__).parent.parent / "docs/settings.md").read_text()
    for name, schema in msgspec.json.schema(Settings)["$defs"]["Settings"]["properties"].items():
        assert f"| `{name}` | `{msgspec.json.encode(schema['default']).decode()}` | {schema['description']} |" in manual
