"""LGAJM and AARCNN: their architectures, trainer, runtime, experiments and heat maps."""
