"""The EM view: training, half an iteration at a time."""
