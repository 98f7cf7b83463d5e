# A first run: both programs, ending in one page of figures.

DEMO := $(BUILD)/demo

.PHONY: demo
demo: all ## Explore a maze, seek a light, and draw both on one page
	@mkdir -p $(DEMO)
	$(BUILD)/bin/ppl-pig --log $(DEMO)/explorer.csv --save $(DEMO)/explorer.ppl
	@echo
	$(BUILD)/bin/ppl-learn --agent context,dirichlet-q --runs 20 --log $(DEMO)/seeker.csv
	@echo
	$(BUILD)/bin/ppl-report $(DEMO)/explorer.csv $(DEMO)/explorer.ppl $(DEMO)/seeker.*.csv \
	    --output $(DEMO)/report.html
	@echo "Open $(DEMO)/report.html in a browser."
