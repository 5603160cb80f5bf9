PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
# mypy and import-linter need the folders under the name they install as.
LINKED := .cache/linked
SOURCE := api benchmarks agent ingest retrieval corpora

.PHONY: demo test check lint types layers bench ocr-test-models constraints

demo: $(READY)
	$(BIN)/yiju demo

test: $(READY) ocr-test-models
	$(BIN)/pytest -q $(PYTEST_FLAGS)

check: lint types layers

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .

types: $(READY) $(LINKED)
	cd $(LINKED) && "$(CURDIR)/$(BIN)/mypy" --config-file yiju/pyproject.toml $(addprefix yiju/,$(SOURCE))

layers: $(READY) $(LINKED)
	cd $(LINKED) && "$(CURDIR)/$(BIN)/lint-imports" --config yiju/pyproject.toml

bench: $(READY) ocr-test-models
	YIJU_OCR_MODELS="$(CURDIR)/.cache/ocr" $(BIN)/python -m yiju.benchmarks.speed $(DATA) $(AREAS)

ocr-test-models: .cache/ocr

.cache/ocr: | $(READY)
	$(BIN)/python scripts/ocr_test_models.py

constraints:
	$(BIN)/pip freeze --exclude-editable | sed 's/+cpu$$//' > constraints.txt

$(READY): pyproject.toml constraints.txt
	test -d .venv || $(PYTHON) -m venv .venv
	$(BIN)/pip install $(PIP_FLAGS) --constraint constraints.txt --editable '.[dev]'
	touch $@

$(LINKED):
	mkdir -p $@ && ln -s ../.. $@/yiju
