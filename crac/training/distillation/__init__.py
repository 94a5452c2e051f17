"""Training a student on a teacher's probabilities (Hinton et al. 2015)."""
