"""The checks, in one module for each subject. Each defines its evidence, and yields the mistakes that it finds."""
