"""The interactive widgets. Only this package imports ipywidgets."""
