# The starter KB's tables: the sample dump's KB, less its descriptions.

.PHONY: starter-tables

$(RUNS)/sample-kb/manifest.json: | install
	$(PYTHON) scripts/build_kb.py $(DATA)/wikipedia/*.xml.bz2 --out $(RUNS)/sample-kb --no-vectors \
		--export-articles $(RUNS)/articles.jsonl

starter-tables: $(RUNS)/sample-kb/manifest.json
	$(PYTHON) -m indexes.starter_archive $(RUNS)/sample-kb
