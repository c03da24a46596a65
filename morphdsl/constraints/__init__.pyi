from .compiler import compile_rules, refuse_if_empty, sources_of
from .folder import folder_files, load_constraints
from .inflecting import with_inflected_lists
from .links import MOST_ORIGINS, MOST_WORDS, Attraction, Groups, Pairs, refuse_too_many
from .model import Constraints, Origin, Sources, Verdict
from .resolving import UNRELATED, resolve
from .saving import check_folder, save_constraints
from .summary import count_by_rule, typical_pairs

__all__ = [
    "MOST_ORIGINS",
    "MOST_WORDS",
    "UNRELATED",
    "Attraction",
    "Constraints",
    "Groups",
    "Origin",
    "Pairs",
    "Sources",
    "Verdict",
    "check_folder",
    "compile_rules",
    "count_by_rule",
    "folder_files",
    "load_constraints",
    "refuse_if_empty",
    "refuse_too_many",
    "resolve",
    "save_constraints",
    "sources_of",
    "typical_pairs",
    "with_inflected_lists",
]
