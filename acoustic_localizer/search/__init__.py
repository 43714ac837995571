"""From spectra to detections: grids, likelihoods and peaks."""
