"""The words of `trim`. `proposal` has those of each kind of evidence that `analysis/trim` finds."""
