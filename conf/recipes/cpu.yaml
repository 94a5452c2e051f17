# A good model in a few hours of one core: the defaults.
version: 2
