"""One module for each group of rows. A measure takes a `Bench` and yields `Row`s."""
