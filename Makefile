PYTHON ?= python3
BIN := .venv/bin
# mypy and import-linter need the folders under the name they install as.
LINKED := .cache/linked
SOURCE := api benchmarks agent ingest retrieval corpora

.PHONY: lint types

lint:
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .

types:
	mkdir -p $(LINKED) && ln -sfn $(CURDIR) $(LINKED)/yiju
	cd $(LINKED) && $(CURDIR)/$(BIN)/mypy --config-file $(CURDIR)/pyproject.toml $(addprefix yiju/,$(SOURCE))
