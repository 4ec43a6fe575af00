PYTHON ?= python$(shell cat .python-version)
BIN := .venv/bin

.PHONY: run test lint protos

run: .venv/.installed
	$(BIN)/simtrans serve $(ARGS)

test: .venv-scorers/.installed .venv/.kenlm
	$(BIN)/pytest $(ARGS)

lint: .venv/.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

protos: .venv/.installed
	$(BIN)/python -m grpc_tools.protoc -Iprotos --python_out=. --pyi_out=. --grpc_python_out=. \
		protos/simtrans/v1/translator.proto

.venv/.installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --upgrade pip
	$(BIN)/pip install --constraint constraints.txt --editable '.[dev]'
	touch $@

.venv/.kenlm: .venv/.installed
	scripts/install-kenlm.sh $(BIN)/python
	touch $@

# SimulEval pins an old tqdm, so the scorers get their own packages and borrow the rest.
.venv-scorers/.installed: .venv/.installed tests/scorers.txt
	$(BIN)/python -m venv --without-pip .venv-scorers
	$(BIN)/python -c "import site; print(f'import site; site.addsitedir({site.getsitepackages()[0]!r})')" \
		> "$$(echo .venv-scorers/lib/python3.*/site-packages)/borrowed.pth"
	.venv-scorers/bin/python -m pip install --quiet --no-deps --requirement tests/scorers.txt
	touch $@
