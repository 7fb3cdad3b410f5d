"""The words of `check`: each finding's problem and remedy, the titles of fixes, and the summary.

The sentences for `analysis/checks/subjects/NAME.py` are in `subjects/NAME.py` here, whose `SENTENCES` maps each type of
evidence to a function. `finding.py` imports such a module when it first gets a mistake from it. A problem says what
happens and what it costs, and a remedy says what to do.
"""
