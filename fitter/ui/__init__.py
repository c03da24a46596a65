"""`fitter ui`: a page, served on this machine, for writing rules and fitting vectors."""
