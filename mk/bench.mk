# Benchmarks: each bench/bench_*.c is a program. `make bench ONLY=word` runs some of them.

BENCHMARKS = $(patsubst %.c,$(BUILD)/%,$(call only,$(sort $(wildcard bench/bench_*.c))))
PYTHON_BENCHMARK = $(and $(strip $(call only,bench/bench_python.py)),$(HAS_PYTHON),bench/bench_python.py)
BENCH_HELPERS := $(call objects_of,$(filter-out bench/bench_%,$(wildcard bench/*.c)))

$(BUILD)/bench/%: $(BUILD)/obj/bench/%.o $(BENCH_HELPERS) $(STATIC_LIBS)
	@mkdir -p $(@D)
	@$(LINK) $(filter %.o,$^) $(ALL_LIBS) -o $@

# The worlds with sensors, and the walkers, are those of the tests.
$(BUILD)/bench/bench_sensors: $(call objects_of,$(call helpers_in,tests/sensors))
$(BUILD)/bench/bench_choices: $(call objects_of,$(call helpers_in,tests/choices))

.PHONY: bench
bench: $$(BENCHMARKS) $(BINARIES) $$(if $$(PYTHON_BENCHMARK),python) ## Measure speed and memory
	@for program in $(BENCHMARKS); do \
	    PATH="$(abspath $(BUILD))/bin:$$PATH" $$program || exit 1; done
	@$(if $(PYTHON_BENCHMARK),PYTHONPATH=$(BUILD)/python $(PYTHON) $(PYTHON_BENCHMARK))
