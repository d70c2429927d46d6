"""LGAJM, AARCNN and their baselines: a file for each, over shared layers and one trainer."""
