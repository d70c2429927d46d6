#!/usr/bin/env bash
# Redraws the papers' case studies. Usage: recipes/case_studies.sh DATA VECTORS
set -euo pipefail
labelled="$1/labelled"
vectors="$2"
models=.cache/case-studies

train() {
    [ -d "$models/$1" ] || aspectlens train "$labelled/$2/train.xml" \
        --architecture "$1" --vectors "$vectors" -o "$models/$1" --resume
}
draw() {
    aspectlens attention --model "$models/$1" -o "docs/figures/$1-$2.svg" --text "${@:3}"
}

mkdir -p docs/figures
for model in lam gam lgajm; do
    train "$model" semeval14-restaurant
    draw "$model" sandwiches \
        "Most of the sandwiches are made with soy mayonaise which is actually pretty good." \
        --target sandwiches
done
draw lam menu "The menu is limited but almost all of the dishes are excellent." \
    --target menu --target dishes

train aarcnn semeval16-restaurant
draw aarcnn service "The food was well prepared and the service impeccable."
