from .analysis import Analysis
from .constraints.compiler import compile_rules
from .constraints.model import Constraints
from .constraints.saving import save_constraints
from .errors import Cancelled, MorphError
from .files.frequency import load_word_list
from .files.gold import read_gold
from .keys import Keys
from .language.checker import language_code, load_rules, parse_rules
from .language.diagnostics import RuleError
from .language.model import RuleSet, WordPair
from .language.spelling import Spelling
from .matching.vocabulary import Vocabulary
from .stemming import snowball_stems
from .workbench.check import check_rules
from .workbench.diff import diff_analyses, diff_rules, judge_edit
from .workbench.explain import explain_pair, explain_word
from .workbench.lemmas import list_lemmas
from .workbench.score import Scorer, score_rules

__all__ = [
    "Analysis",
    "Cancelled",
    "Constraints",
    "Keys",
    "MorphError",
    "RuleError",
    "RuleSet",
    "Scorer",
    "Spelling",
    "Vocabulary",
    "WordPair",
    "check_rules",
    "compile_rules",
    "diff_analyses",
    "diff_rules",
    "explain_pair",
    "explain_word",
    "judge_edit",
    "language_code",
    "list_lemmas",
    "load_rules",
    "load_word_list",
    "parse_rules",
    "read_gold",
    "save_constraints",
    "score_rules",
    "snowball_stems",
]
