# Formatting and static checks. `make lint FILES="a.c b.h"` checks only those files.

FILES ?= $(shell find include lib cli tests bench examples firmware python -name '*.[ch]' 2>/dev/null)

.PHONY: format lint
format: ## Format the C code
	@clang-format -i $(filter %.c %.h,$(FILES))

lint: ## Run clang-format and clang-tidy
	@clang-format --dry-run --Werror $(filter %.c %.h,$(FILES))
	@printf '%s\n' $(filter %.c,$(FILES)) | xargs -P "$$(nproc)" -I{} clang-tidy --quiet {} -- \
	    $(LANGUAGE) $(DEFINES) $(INCLUDES) -Icli -Ibench $(TEST_FLAGS) -fno-caret-diagnostics
