# The coreference models. `large` learns from the labelled news, and teaches the other two.
# Each run resumes from $(RUNS).

.PHONY: large-weights coref-weights fast-weights feature-weights

COREF_RUNS := $(RUNS)/coref
# `large` and `fast` start from this commit's weights, which its own Makefile trains in a day.
BASE_COMMIT := 1f770f3
BASE := $(COREF_RUNS)/released
COREF = $(PYTHON) scripts/train.py coref --data $(DATA)/coref --work $(COREF_RUNS) \
	--articles $(COREF_RUNS)/articles.jsonl --out $(@D)
TEACHER := $(COREF_RUNS)/large
# Two epochs read half of the taught texts, and four would read them all.
TAUGHT = $(COREF) --teacher $(TEACHER) --mixture taught
FINAL = $(COREF) --model $(<D) --mixture final

# Every fifth article gives enough sentences to make contrasts from.
$(COREF_RUNS)/articles.jsonl: $(RUNS)/sample-kb/manifest.json
	mkdir -p $(@D)
	awk 'NR % 5 == 0' $(RUNS)/articles.jsonl > $@

$(BASE)/%/config.json:
	mkdir -p $(@D)
	git archive $(BASE_COMMIT):coref/weights/$* | tar -x -C $(@D)

$(TEACHER)/config.json: $(BASE)/large/config.json | $(COREF_RUNS)/articles.jsonl
	$(COREF) --model $(<D) --mixture news --epochs 3 --learning-rate 0.0005

$(COREF_RUNS)/pruned/config.json: $(TEACHER)/config.json
	$(TAUGHT) --encoder FacebookAI/roberta-base --layers 7 8 9 --prune 0.5

$(COREF_RUNS)/taught/config.json: $(COREF_RUNS)/pruned/config.json
	$(TAUGHT) --model $(<D) --tune-encoder --epochs 2 --learning-rate 0.0003

$(COREF_RUNS)/default/config.json: $(COREF_RUNS)/taught/config.json
	$(FINAL) --tune-encoder --epochs 2 --learning-rate 0.00015

$(COREF_RUNS)/fast-taught/config.json: $(BASE)/fast/config.json $(TEACHER)/config.json
	$(TAUGHT) --model $(<D) --epochs 2 --learning-rate 0.001

$(COREF_RUNS)/fast/config.json: $(COREF_RUNS)/fast-taught/config.json
	$(FINAL) --epochs 4 --learning-rate 0.0007

large-weights: $(TEACHER)/config.json
	cp $(<D)/config.json $(<D)/weights.safetensors coref/weights/large

coref-weights: $(COREF_RUNS)/default/config.json
	cp -R $(<D)/config.json $(<D)/weights.safetensors $(<D)/encoder coref/weights/default

fast-weights: $(COREF_RUNS)/fast/config.json
	cp -R $(<D)/config.json $(<D)/weights.safetensors $(<D)/words coref/weights/fast

# The classifier of `--method features`. It learns on the default model's mentions.
feature-weights: | install
	$(PYTHON) -m coref.training.feature_weights $(DATA)/coref
