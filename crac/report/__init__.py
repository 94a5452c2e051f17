"""Tables, plots and pages. Never imports torch."""
