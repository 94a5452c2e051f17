# What works best on one or two cores: the defaults. It made the bundled model.
version: 1
