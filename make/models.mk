# The coreference models. Each run resumes from $(RUNS), and the shipped large model teaches the others.

.PHONY: large-weights coref-weights fast-weights feature-weights

COREF_RUNS := $(RUNS)/coref
COREF := $(PYTHON) scripts/train.py coref --data $(DATA)/coref --work $(COREF_RUNS) \
	--articles $(COREF_RUNS)/articles.jsonl
STUDENT := $(COREF) --teacher large

$(COREF_RUNS)/articles.jsonl: | install
	$(PYTHON) scripts/build_kb.py $(DATA)/wikipedia/*multistream1.xml.bz2 --no-vectors \
		--out $(COREF_RUNS)/part-kb --export-articles $@

$(COREF_RUNS)/large/config.json: | $(COREF_RUNS)/articles.jsonl
	$(COREF) --encoder FacebookAI/roberta-large --layers 13 16 19 --epochs 5 --out $(@D)

$(COREF_RUNS)/pruned/config.json: coref/weights/large/config.json | $(COREF_RUNS)/articles.jsonl
	$(STUDENT) --mixture taught --prune 0.6 --out $(@D)

$(COREF_RUNS)/taught/config.json: $(COREF_RUNS)/pruned/config.json
	$(STUDENT) --model $(<D) --mixture taught --tune-encoder --epochs 4 --learning-rate 0.0004 --out $(@D)

$(COREF_RUNS)/gold/config.json: $(COREF_RUNS)/taught/config.json
	$(COREF) --model $(<D) --mixture gold --tune-encoder --epochs 3 --learning-rate 0.0002 --out $(@D)

$(COREF_RUNS)/default/config.json: $(COREF_RUNS)/gold/config.json
	$(COREF) --model $(<D) --mixture final --tune-encoder --epochs 4 --learning-rate 0.0002 --out $(@D)

$(COREF_RUNS)/imitated/config.json: $(COREF_RUNS)/gold/config.json
	$(COREF) --teacher $(<D) --word-vectors-from FacebookAI/roberta-large --mixture taught --imitate \
		--epochs 6 --learning-rate 0.003 --out $(@D)

$(COREF_RUNS)/fast-taught/config.json: $(COREF_RUNS)/imitated/config.json
	$(COREF) --teacher $(COREF_RUNS)/gold --model $(<D) --mixture taught \
		--epochs 2 --learning-rate 0.0006 --out $(@D)

$(COREF_RUNS)/fast/config.json: $(COREF_RUNS)/fast-taught/config.json
	$(COREF) --model $(<D) --mixture final --epochs 2 --learning-rate 0.0003 --out $(@D)

large-weights: $(COREF_RUNS)/large/config.json
	mkdir -p coref/weights/large
	cp $(<D)/config.json $(<D)/weights.safetensors coref/weights/large

coref-weights: $(COREF_RUNS)/default/config.json
	cp -R $(<D)/config.json $(<D)/weights.safetensors $(<D)/encoder coref/weights/default

fast-weights: $(COREF_RUNS)/fast/config.json
	mkdir -p coref/weights/fast
	cp -R $(<D)/config.json $(<D)/weights.safetensors $(<D)/words coref/weights/fast

# The classifier of `--method features`. It learns on the default model's mentions.
feature-weights: | install
	$(PYTHON) -m coref.training.feature_weights $(DATA)/coref
