# The coreference model, and the joint scorers that are trained on its output and ELQ's.
# Each run resumes from $(RUNS).

.PHONY: coref-weights joint-weights

coref-weights: install
	$(PYTHON) scripts/train.py coref --data $(DATA)/coref --epochs 8 --work $(RUNS)/coref \
		--out $(RUNS)/coref/first
	$(PYTHON) scripts/train.py coref --data $(DATA)/coref --epochs 2 --work $(RUNS)/coref \
		--model $(RUNS)/coref/first --out $(RUNS)/coref/second
	cp $(RUNS)/coref/second/config.json $(RUNS)/coref/second/weights.safetensors coref/weights/ranker

joint-weights: $(RUNS)/sample-kb/manifest.json
	$(PYTHON) scripts/train.py joint --data $(DATA)/coref --articles $(RUNS)/articles.jsonl \
		--work $(RUNS)/coref --out joint/weights
