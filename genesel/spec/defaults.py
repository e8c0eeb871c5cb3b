"""A cell's settings from its tree: what is left out follows from the search."""

from typing import Any

from genesel.datasets.catalogue import CATALOGUE
from genesel.settings.base import method_name, models_in
from genesel.settings.cell import GENE_LISTS, Method, Ranking
from genesel.settings.classifiers import OwnClassifier
from genesel.settings.own import REGISTERED
from genesel.settings.searches import Forward, NoSearch, OwnSearch, Search
from genesel.spec.axes import BARE_KEYS, leaves
from genesel.spec.paths import found_from, gene_or_file, with_paths
from genesel.spec.tree import Node

# Any search takes these, so that one spec or shell loop can run them all.
_SIZE_KEYS = ("population", "features", "generations")
_OWN: dict[str, Any] = {"search": OwnSearch, "classifier": OwnClassifier}
_PREDICTORS = {"survival": "cox", "outcome": "linear"}  # by the key that names the outcome


def with_defaults(cell: Node, model: type[Method], named: dict[str, set[Any]]) -> dict[str, Any]:
    """The values to validate.

    `named` holds the methods that the spec names anywhere, by section. A key that suits only
    another of those is dropped, so an axis or `--set` can switch the method.
    """
    values = {key: value for key, value in cell.plain().items() if value is not None}
    dataset = {}
    if isinstance(values.get("dataset"), dict):
        written = cell.value["dataset"].value
        dataset = values["dataset"] = with_paths(
            values["dataset"], lambda key, text: found_from(written[key].folder, key, text)
        )
    for key in (key for key in GENE_LISTS if isinstance(values.get(key), list)):
        values[key] = [gene_or_file(item.folder, item.plain()) for item in cell.value[key].value]
    default = NoSearch() if values.get("genes") else Forward()
    search = _section(values, "search", default.algorithm)
    _hand_down_sizes(search)
    inner = search.get("of") or search.get("like")
    chosen = _search_named((inner if isinstance(inner, dict) else search).get("algorithm"))
    needs_ranking = "ranking" in values or (not chosen.chooses and "n_genes" in values)
    ranking = chosen.companions["ranking"] or ("f_test" if needs_ranking else Ranking().method)
    _section(values, "ranking", ranking)
    _section(values, "classifier", _predictor_for(dataset) or chosen.companions["classifier"])
    if "estimator" in model.model_fields:
        _section(values, "estimator", "kfold")

    for section in ("search", "classifier", "estimator"):
        if isinstance(values.get(section), dict) and section in model.model_fields:
            _drop_foreign_keys(values[section], section, model, named.get(section, set()))
    return values


def methods_named(trees: list[Node]) -> dict[str, set[Any]]:
    named: dict[str, set[Any]] = {}
    for tree in trees:
        for key, leaf in leaves(tree):
            section, _, rest = key.partition(".")
            if rest == BARE_KEYS.get(section):
                named.setdefault(section, set()).add(leaf.value)
    return named


def _search_named(name: Any) -> Any:
    """Its settings' class. A user's own search, or a misspelt one, goes with the default's."""
    return next((model for model in models_in(Search) if method_name(model) == name), Forward)


def _hand_down_sizes(search: dict[str, Any]) -> None:
    model = _search_named(search.get("algorithm"))
    if (inner := model.sizes_go_to) and isinstance(search.get(inner, {}), dict):
        usual = {"algorithm": model.model_fields[inner].default.algorithm}
        sizes = {key: search.pop(key) for key in _SIZE_KEYS if key in search}
        search[inner] = usual | sizes | search.get(inner, {})


def _predictor_for(dataset: dict[str, Any]) -> str | None:
    """None for classes."""
    for key, name in _PREDICTORS.items():
        if dataset.get(key):
            return name
    entry = None if dataset.get("labels") else CATALOGUE.get(str(dataset.get("path")))
    return _PREDICTORS["survival"] if entry and entry.classes is None else None


def _section(values: dict[str, Any], name: str, default: str) -> dict[str, Any]:
    section = values.setdefault(name, {})
    if not isinstance(section, dict):
        return {}
    if section.get(BARE_KEYS[name]) is None:
        section[BARE_KEYS[name]] = default
    return section


def _drop_foreign_keys(
    section: dict[str, Any], name: str, model: type[Method], named: set[Any]
) -> None:
    keys = {
        method_name(m): set(m.model_fields) for m in models_in(model.model_fields[name].annotation)
    }
    for own, plugin in REGISTERED.get(BARE_KEYS[name], {}).items():
        keys[own] = {*plugin.keys, *_OWN[name].model_fields}
    foreign = {key for method in named for key in keys.get(method, ())}
    foreign.update(_SIZE_KEYS if name == "search" else ())
    for key in foreign - keys.get(str(section[BARE_KEYS[name]]), foreign):
        section.pop(key, None)
