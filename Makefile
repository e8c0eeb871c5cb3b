PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

PAPER_2005 := leukemia_figure2 leukemia_table1 leukemia_table2 leukemia_table3 leukemia_table5 \
	nci60_figure4 leukemia_pool_sizes nci60_table4 bootstrap632 leukemia_top55 nci60_top40 ranking_claim
PAPER_2014 := gems_table2 gcm_table9 gems_table1 gems_table3 gems_fair
BENCHMARKS ?= knn_search swarm overheads methods rivals readers features

.PHONY: demo install test check bench reproduce-2005 reproduce-2014 reproduce-all reference

demo: install
	$(BIN)/genesel run configs/leukemia_table2.yaml

install: $(VENV)/.base

test: $(VENV)/.dev
	$(BIN)/pytest -q -n auto --dist worksteal

check: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(VENV)/.bench
	for name in $(BENCHMARKS); do $(BIN)/python benchmarks/$$name.py || exit 1; done

reproduce-2005: install
	$(BIN)/genesel run $(PAPER_2005:%=configs/%.yaml)

reproduce-2014: install
	$(BIN)/genesel run $(PAPER_2014:%=configs/%.yaml)

reproduce-all: install
	$(MAKE) reproduce-2005
	$(MAKE) reproduce-2014
	$(BIN)/genesel index $(addprefix results/,$(PAPER_2005) $(PAPER_2014)) --out results/reproduced

reference: install
	$(BIN)/genesel schema > docs/spec.schema.json
	$(BIN)/genesel schema --markdown > docs/spec-reference.md

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.base: pyproject.toml | $(BIN)/python
	$(BIN)/pip install -q -e .
	$(BIN)/python -m compileall -q genesel
	touch $@

$(VENV)/.dev $(VENV)/.bench: $(VENV)/.%: pyproject.toml | $(BIN)/python
	$(BIN)/pip install -q -e ".[$*]"
	$(BIN)/python -m compileall -q genesel
	touch $@ $(VENV)/.base
