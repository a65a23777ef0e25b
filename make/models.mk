# The coreference model, and the joint scorers that are trained on its output and ELQ's.
# Each run resumes from $(RUNS).

.PHONY: coref-weights joint-weights

COREF := $(PYTHON) scripts/train.py coref --data $(DATA)/coref --work $(RUNS)/coref

$(RUNS)/coref/frozen/config.json: | install
	$(COREF) --epochs 8 --out $(@D)

$(RUNS)/coref/pruned/config.json: $(RUNS)/coref/frozen/config.json
	$(COREF) --model $(<D) --prune 0.6 --out $(@D)

$(RUNS)/coref/adapted/config.json: $(RUNS)/coref/pruned/config.json | $(RUNS)/sample-kb/manifest.json
	$(COREF) --model $(<D) --adapters 32 --epochs 3 --articles $(RUNS)/articles.jsonl --out $(@D)

$(RUNS)/coref/last/config.json: $(RUNS)/coref/adapted/config.json
	$(COREF) --model $(<D) --epochs 1 --learning-rate 0.0001 --out $(@D)

coref-weights: $(RUNS)/coref/last/config.json
	cp -R $(<D)/config.json $(<D)/weights.safetensors $(<D)/encoder coref/weights/ranker

joint-weights: $(RUNS)/sample-kb/manifest.json
	$(PYTHON) scripts/train.py joint --data $(DATA)/coref --articles $(RUNS)/articles.jsonl \
		--work $(RUNS)/coref --out joint/weights
