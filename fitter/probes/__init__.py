"""Downstream tests of frozen vectors: dialogue state tracking and tagging."""

from morphdsl.errors import import_extra

import_extra("torch", "probe", "`fitter probe`")
