# The Python package. pip builds it by setup.py, which asks for python-libraries.

# Debian's own comes first, since make deps installs its packages.
PYTHON ?= $(firstword $(wildcard /usr/bin/python3) python3)
export PYTHON
PYTHON_PACKAGE := $(BUILD)/python/libppl
HAS_PYTHON = $(shell $(PYTHON) -c 'import cffi, numpy, setuptools' 2>/dev/null && echo yes)

.PHONY: python python-libraries
python-libraries: $(STATIC_LIBS)
	@test -n "$(filter study,$(PARTS))" || \
	    { echo "The Python package needs zlib, libcsv and jansson: try make deps"; exit 1; }
	@echo $(ALL_LIBS) >$(BUILD)/$@

$(BUILD)/python/built: $(STATIC_LIBS) $(wildcard python/native/*.*) setup.py
	@echo "  PY  $(PYTHON_PACKAGE)"
	@MAKEFLAGS=-s LIBPPL_BUILD=$(BUILD) $(PYTHON) -W ignore setup.py -q build_ext -b $(@D) -t $(BUILD)/obj/python
	@touch $@

python: $(BUILD)/python/built ## Build the Python package, for use with PYTHONPATH=build/python
	@rm -f $(PYTHON_PACKAGE)/*.py && cp python/libppl/*.py* python/libppl/py.typed $(PYTHON_PACKAGE)

check: $$(if $$(and $$(filter tests/python/%,$$(SCRIPT_TESTS)),$$(HAS_PYTHON)),python)
