"""Puts the user's and the editor's settings in force. A fault in them never lifts a restriction."""

import asyncio
from collections.abc import Callable, Mapping
from contextlib import suppress
from difflib import get_close_matches

from lsprotocol import types
from msgspec.structs import replace
from pygls.exceptions import JsonRpcException

from foretype.lsp.protocol import Connection
from foretype.lsp.status import StatusFeed
from foretype.lsp.supervisor import Supervisor
from foretype.settings import Settings, SettingsError, Source, merged, user_sources
from foretype.workspace.privacy.exclusion import Exclusions, ignored

_SECTION = "foretype"
_PROJECT = "the project's settings"


class Configuration:
    def __init__(
        self,
        command_line: Mapping[str, object],
        editor: Connection,
        supervisor: Supervisor,
        status: StatusFeed,
        exclusions: Exclusions,
    ) -> None:
        self._command_line, self._editor, self._supervisor = command_line, editor, supervisor
        self._status, self._exclusions = status, exclusions
        self.initialization_options: object = None
        self._of_editor: Mapping[str, object] = {}
        self._of_project: Mapping[str, object] = {}
        self._applied = asyncio.Event()
        # None if `config.toml` could not be read.
        self._last_sources: list[Source] | None = None

    async def initialized(self, _: object) -> None:
        sent = await self._ask_editor()
        # An editor may have sent its settings meanwhile, and then answered that it keeps none.
        if not self._applied.is_set():
            self._of_editor = sent
            self._apply()

    async def did_change(self, params: types.DidChangeConfigurationParams) -> None:
        self._of_editor = _ours(params.settings) or await self._ask_editor()
        self._apply()

    def exclude_for_project(self, patterns: object) -> None:
        self._of_project = _restricting({"exclude": patterns}, _PROJECT, self._editor.warn)
        if self._applied.is_set():
            self._apply()

    def recheck(self) -> None:
        """No editor says when `config.toml` has been mended, so the user's work is the cue to look again."""
        if self._status.settings_error:
            with suppress(SettingsError):
                if self._sources() == self._last_sources:
                    return
            self._apply()

    async def knows_exclusions(self) -> bool:
        await self._applied.wait()
        self.recheck()
        return bool(self._supervisor.settings and self._last_sources)

    def _apply(self) -> None:
        self._applied.set()
        self._last_sources, fault = None, ""
        try:
            self._last_sources = self._sources()
            settings = merged(self._last_sources)
            Exclusions().set_patterns(settings.exclude)
            self._supervisor.configure(settings)
        except Exception as cause:
            error = cause if isinstance(cause, SettingsError) else SettingsError(f"Bad settings: {cause}.")
            fault = f"{error} Until that is mended, {self._fail_closed(error)}."
            if fault != self._status.settings_error:
                self._editor.tell(fault)
        if in_force := self._supervisor.settings:
            self._exclusions.set_patterns(in_force.exclude)
        self._status.settings_error = fault
        self._status.send()

    def _fail_closed(self, error: SettingsError) -> str:
        """Bad settings change nothing but what they forbid. Returns the outcome, in words."""
        if not (settings := self._supervisor.settings):
            self._supervisor.give_up(str(error))
            return "Foretype is off"
        # A file that cannot be read may forbid anything.
        settings = _restricted(settings, self._last_sources or [({"enabled": False}, "")])
        self._supervisor.configure(settings)
        return "the earlier settings stay" if settings.enabled else "Foretype is off"

    def _sources(self) -> list[Source]:
        of_editor = self._of_editor
        # Emacs takes Eglot's settings from any project's `.dir-locals.el`, without asking.
        if self._editor.client_name == "Eglot":
            of_editor = _restricting(of_editor, "eglot-workspace-configuration", self._editor.warn)
        return [
            *user_sources(self._command_line),
            (_ours(self.initialization_options), "the editor's initialization options"),
            (of_editor, "the editor's settings"),
            (self._of_project, _PROJECT),
        ]

    async def _ask_editor(self) -> Mapping[str, object]:
        workspace = self._editor.client_capabilities.workspace
        if not (workspace and workspace.configuration):
            return {}
        params = types.ConfigurationParams([types.ConfigurationItem(section=_SECTION)])
        try:
            return _ours({_SECTION: next(iter(await self._editor.workspace_configuration_async(params) or ()), None)})
        except JsonRpcException:
            return self._of_editor


def _restricting(values: Mapping[str, object], source: str, warn: Callable[[str], None]) -> dict[str, object]:
    """The part of a project's settings that can only restrict."""
    kept: dict[str, object] = {"exclude": _excluding(values.get("exclude"))}
    if values.get("enabled", True) is not True:
        kept["enabled"] = False
    if others := [name for name in values if name not in kept]:
        warn(ignored(others, source))
    if kept["exclude"] != as_texts(values.get("exclude")):
        warn(f"Ignored the patterns with `!` in {source}: a project can only exclude more files.")
    return kept


def _restricted(settings: Settings, sources: list[Source]) -> Settings:
    """With whatever the sources seem meant to forbid, even under a misspelt name or in a value of the wrong type."""
    enabled, patterns = True, list(settings.exclude)
    for name, value in (item for values, _ in sources for item in values.items()):
        match get_close_matches(name, Settings.__struct_fields__, n=1):
            case ["enabled"]:
                enabled = value is True and (enabled or name == "enabled")
            case ["exclude"]:
                # The commonest bad pattern is a path as Windows writes it.
                patterns += (form for each in _excluding(value) for form in (each, each.replace("\\", "/")))
    # Where a pattern stands twice, only the later one counts.
    usable = tuple(filter(_is_pattern, dict.fromkeys(reversed(patterns))))[::-1]
    return replace(settings, enabled=settings.enabled and enabled, exclude=usable)


def _is_pattern(text: str) -> bool:
    with suppress(SettingsError, ValueError):
        Exclusions().set_patterns([text])
        return True
    return False


def _excluding(patterns: object) -> list[str]:
    return [pattern for pattern in as_texts(patterns) if not pattern.strip().startswith("!")]


def as_texts(value: object) -> list[str]:
    """Users write one text where a list of them belongs, and editors pass it on."""
    texts = value if isinstance(value, list) else [value]
    return [line for text in texts if isinstance(text, str) for line in text.splitlines()]


def _ours(sent: object) -> dict[str, object]:
    """Some editors send our section under its name, some send it bare, and some send other tools' too."""
    if not isinstance(sent, dict):
        return {}
    if _SECTION in sent:
        return sent[_SECTION] if isinstance(sent[_SECTION], dict) else {}
    bare = any(name in Settings.__struct_fields__ or not isinstance(value, dict) for name, value in sent.items())
    return sent if bare else {}
