CHROMIUM ?= chromium

.PHONY: screenshot

# docs/screenshot.png. The first mention of the first entity has the focus, so its cluster is lit.
screenshot: install
	mkdir -p $(RUNS)
	$(PYTHON) -m joint.annotate --format html < examples/article.txt \
		| sed 's/class="mention" data-entity="0"/& autofocus/' > $(RUNS)/screenshot.html
	$(CHROMIUM) --headless --disable-gpu --disable-background-networking --disable-component-update \
		$$([ "$$(id -u)" = 0 ] && echo --no-sandbox) --log-level=3 --hide-scrollbars \
		--window-size=1100,690 --virtual-time-budget=1000 --screenshot=docs/screenshot.png \
		"file://$(abspath $(RUNS))/screenshot.html"
