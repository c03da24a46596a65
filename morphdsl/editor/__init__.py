"""The language server. Only `server` and `protocol` need pygls."""
