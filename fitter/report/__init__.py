"""The HTML page of `fitter run --report`."""
