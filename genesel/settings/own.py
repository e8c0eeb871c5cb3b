"""The settings of a method that a user has registered. A spec can only name one."""

import logging
from typing import Any, ClassVar, Protocol, Self

from pydantic import ConfigDict, Discriminator, PrivateAttr, model_validator
from pydantic_core import PydanticCustomError

from genesel.settings.base import MethodSettings

BUILT_IN, OWN = "(built in)", "(own)"  # the two branches of a section's union

log = logging.getLogger(__name__)


class Plugin(Protocol):
    name: str
    thing: Any
    outcome: str
    keys: frozenset[str]  # that a spec may set

    def digest(self) -> str: ...


# By the key that names the method in its section.
REGISTERED: dict[str, dict[str, Plugin]] = {"algorithm": {}, "name": {}}


class Own(MethodSettings):
    model_config = ConfigDict(extra="allow")
    built_in = False
    named_by: ClassVar[str]

    digest: str = ""  # of its code and parameters, so that tasks of another version never count
    _plugin: Plugin = PrivateAttr()  # travels with the settings to the workers

    @property
    def plugin(self) -> Plugin:
        return self._plugin

    @property
    def outcomes(self) -> frozenset[str]:  # type: ignore[override]
        return frozenset({self._plugin.outcome})

    @property
    def parameters(self) -> dict[str, Any]:
        return self.model_extra or {}

    @model_validator(mode="wrap")
    @classmethod
    def _bind(cls, values: Any, build: Any) -> Self:
        if isinstance(values, cls):
            return values
        plugin = REGISTERED[cls.named_by][values[cls.named_by]]
        known = [*sorted(plugin.keys), *cls.model_fields]
        if unknown := [key for key in values if key not in known]:
            about = {"key": unknown[0], "name": plugin.name, "known": known}
            raise PydanticCustomError("unknown_parameter", "{name} has no key '{key}'", about)
        digest = plugin.digest()
        if values.get("digest", digest) != digest:
            log.warning("%s has changed since this file was saved: results may too.", plugin.name)
        settings = build(values | {"digest": digest})
        settings._plugin = plugin
        return settings


def by_origin(named_by: str) -> Discriminator:
    def origin(section: Any) -> str:
        if isinstance(section, dict):
            return OWN if str(section.get(named_by)) in REGISTERED[named_by] else BUILT_IN
        return OWN if isinstance(section, Own) else BUILT_IN

    return Discriminator(origin)
