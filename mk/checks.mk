# The tests again, under instruments. Each has a build folder of its own.

SANITIZE := -O1 -g -fno-omit-frame-pointer -fno-sanitize-recover=all
# The project's own tests build and install it afresh, which no instrument would see.
instrumented = $(MAKE) --no-print-directory BUILD=build-$(1) CFLAGS="$(2)" EXCEPT=tests/project

.PHONY: check-sanitizers check-threads check-strict coverage
check-sanitizers: ## Run the tests under AddressSanitizer and UBSan
	+@$(call instrumented,asan,$(SANITIZE) -fsanitize=address -fsanitize=undefined) check

check-threads: ## Run the threaded tests under ThreadSanitizer
	+@TSAN_OPTIONS=halt_on_error=1 $(call instrumented,tsan,$(SANITIZE) -fsanitize=thread) \
	    CC=clang check ONLY=threads

check-strict: ## Build the source with gcc and clang, warnings as errors
	+@$(call instrumented,gcc,-O2 -Werror) CC=gcc all examples
	+@$(call instrumented,clang,-O2 -Werror) CC=clang all examples

coverage: ## Run the tests, and fail unless they reach 90% of the lines of lib/
	@find build-coverage -name '*.gcda' -delete 2>/dev/null || true
	+@$(call instrumented,coverage,-O1 --coverage) check
	@scripts/coverage build-coverage 90

.PHONY: samples
samples: all examples ## Save the sample checkpoints of a new format, before its release
	@BUILD=$(abspath $(BUILD)) tests/checkpoint/make-samples

.PHONY: soak soak-models
soak: $(BUILD)/tests/soak/test_soak soak-models ## Take a billion steps with each agent, and check for drift
	$< 1000000000

soak-models: $(BUILD)/tests/soak/test_caps ## Run each model far past its caps, and check its memory and pace
	$< 500
