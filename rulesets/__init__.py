"""The bundled rules, installed as `morphdsl.rulesets`."""
