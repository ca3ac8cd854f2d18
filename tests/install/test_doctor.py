"""`foretype doctor`, with the real model."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

SCRIPTS = str(Path(sys.executable).parent)


def doctor(*arguments, path=SCRIPTS, **environment):
    command = [sys.executable, "-m", "foretype", "doctor", "--json", "--set", "threads=1", *arguments]
    done = subprocess.run(command, capture_output=True, env=os.environ | {"PATH": path, **environment})
    return done.returncode, [f"{f['verdict']} {f['subject']}: {f['text']}" for f in json.loads(done.stdout)]


def test_reports_a_sound_install_with_its_measured_speed(tiny):
    status, findings = doctor("--model", "tiny", "--set", "gpu_layers=0")
    assert status == 0
    subjects = ["install", "settings", "model", "device", "speed"]
    assert [finding.partition(":")[0] for finding in findings[:5]] == [f"ok {subject}" for subject in subjects]
    assert findings[2].endswith(Path(tiny).name)
    assert "tokens a second" in findings[4]


def test_gives_the_command_for_a_gpu_that_is_not_used(tiny, tmp_path):
    (lister := tmp_path / "nvidia-smi").write_text("#!/bin/sh\necho GPU 0\n")
    lister.chmod(0o755)
    status, findings = doctor("--model", "tiny", path=str(tmp_path))
    assert status == 0
    assert "not on PATH" in findings[0]
    assert findings[3].startswith("warning device")
    assert any("`make install BACKEND=cuda`" in finding for finding in findings)


@pytest.mark.parametrize(
    ("config", "last"),
    [
        ("modle = 1", "error settings: Unknown setting 'modle'"),
        ("model = '/no/such.gguf'", "error model: There is no model or file named"),
        ("model = '~nosuchuser/m.gguf'", "error model: "),
        ("exclude = ['src\\keys']", "error settings: Bad pattern"),
        ("", "error model: It is not downloaded yet. Run `foretype pull auto`."),
    ],
)
def test_names_what_is_wrong_and_downloads_nothing(config_file, tmp_path, config, last):
    config_file.write_text(config)
    status, findings = doctor(XDG_CACHE_HOME=str(tmp_path / "cache"))
    assert status == 1
    assert findings[-1].startswith(last)
    assert not (tmp_path / "cache").exists()
