"""Puts the user's and the editor's settings in force. A fault in them never lifts a restriction."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from difflib import get_close_matches
from functools import partial

from lsprotocol import types
from msgspec.structs import replace
from pygls.exceptions import JsonRpcException

from foretype.lsp.parameters import Preferences
from foretype.lsp.reporting import tell
from foretype.lsp.server import Server
from foretype.settings import Settings, SettingsError, Source, merged, user_sources
from foretype.workspace.exclusion import Exclusions
from foretype.workspace.project_settings import ignored

_SECTION = "foretype"


async def initialized(ls: Server, _: types.InitializedParams) -> None:
    sent = await _ask_editor(ls)
    # An editor may have sent its settings meanwhile, and then answered that it keeps none.
    if not ls.configured.is_set():
        ls.editor_settings = sent
        apply(ls)


async def did_change(ls: Server, params: types.DidChangeConfigurationParams) -> None:
    ls.editor_settings = _ours(params.settings) or await _ask_editor(ls)
    apply(ls)


def set_preferences(ls: Server, params: Preferences) -> None:
    ls.demand.automatic = params.automatic
    ls.tabs.turn_off(_texts(params.languages_off))
    ls.project_settings = _restricting({"exclude": params.project_exclude}, "the project's settings", ls.warn)
    if ls.configured.is_set():
        apply(ls)


def apply(server: Server) -> None:
    """Bad settings change nothing but what they forbid. At the start that means no model, and never a different one."""
    server.configured.set()
    host, sources, fault = server.host, None, ""
    try:
        settings = merged(sources := _sources(server))
        Exclusions().set_patterns(settings.exclude)
        host.configure(settings)
    except Exception as cause:
        error = cause if isinstance(cause, SettingsError) else SettingsError(f"Could not use the settings: {cause}.")
        if not host.settings:
            host.give_up(str(error))
        else:
            # A file that cannot be read may forbid anything.
            host.configure(_restricted(host.settings, sources) if sources else replace(host.settings, enabled=False))
        goes_on = host.settings and host.settings.enabled
        fault = f"{error} Until that is mended, {'the earlier settings stay' if goes_on else 'Foretype is off'}."
        if fault != server.status.settings_error:
            tell(server, fault)
    server.has_settings = bool(host.settings and sources)
    server.tabs.exclusions.set_patterns(host.settings.exclude if host.settings else ())
    server.status.settings_error = fault
    # No editor says when `config.toml` has been mended, so the user's work is the cue to look again.
    server.recheck_settings = partial(_apply_if_changed, server, sources) if fault else lambda: None
    server.status.send()


def _apply_if_changed(server: Server, before: list[Source] | None) -> None:
    with suppress(SettingsError):
        if _sources(server) == before:
            return
    apply(server)


def _sources(server: Server) -> list[Source]:
    return [
        *user_sources(server.command_line),
        (_ours(server.initialization_options), "the editor's initialization options"),
        (_editor_settings(server), "the editor's settings"),
        (server.project_settings, "the project's settings"),
    ]


async def _ask_editor(server: Server) -> Mapping[str, object]:
    workspace = server.client_capabilities.workspace
    if not (workspace and workspace.configuration):
        return {}
    params = types.ConfigurationParams([types.ConfigurationItem(section=_SECTION)])
    try:
        return _ours({_SECTION: next(iter(await server.workspace_configuration_async(params) or ()), None)})
    except JsonRpcException:
        return server.editor_settings


def _editor_settings(server: Server) -> Mapping[str, object]:
    """Emacs takes Eglot's settings from any project's `.dir-locals.el`, without asking."""
    if server.editor_name == "Eglot":
        return _restricting(server.editor_settings, "eglot-workspace-configuration", server.warn)
    return server.editor_settings


def _restricting(values: Mapping[str, object], source: str, warn: Callable[[str], None]) -> dict[str, object]:
    """The part of a project's settings that can only restrict."""
    kept: dict[str, object] = {"exclude": _excluding(values.get("exclude"))}
    if values.get("enabled", True) is not True:
        kept["enabled"] = False
    if others := [name for name in values if name not in kept]:
        warn(ignored(others, source))
    if kept["exclude"] != _texts(values.get("exclude")):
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
    return [pattern for pattern in _texts(patterns) if not pattern.strip().startswith("!")]


def _texts(value: object) -> list[str]:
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
