"""The grammar of the .morph language, installed as `morphdsl.grammar`."""
