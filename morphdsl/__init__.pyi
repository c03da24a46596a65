from .analysis import Analysis
from .constraints.compiler import compile_rules
from .constraints.model import Constraints
from .constraints.saving import save_constraints
from .errors import Cancelled, MorphError
from .files.frequency import load_word_list
from .files.gold import read_gold
from .keys import Keys
from .language.checker import language_code, load_rules, parse_rules
from .language.diagnostics import RuleError, Span
from .language.model import RuleSet, WordPair
from .language.spelling import Spelling
from .matching.vocabulary import Vocabulary
from .stemming import snowball_stems
from .workbench.check import CheckResult, check_analysis, check_rules
from .workbench.diff import diff_analyses, diff_rules, judge_edit
from .workbench.explain import explain_pair, explain_pair_in, explain_word, explain_word_in
from .workbench.judging import judge_pair
from .workbench.lemmas import list_lemmas
from .workbench.reference import bundled_rules, statement_usage, textmate_grammar
from .workbench.revision import Revision
from .workbench.rule_file import ChangedOnDisk, RuleFile
from .workbench.score import Scorer, score_rules
from .workbench.session import Results, Session
from .workbench.starter import starter_rules

__all__ = [
    "Analysis",
    "Cancelled",
    "ChangedOnDisk",
    "CheckResult",
    "Constraints",
    "Keys",
    "MorphError",
    "Results",
    "Revision",
    "RuleError",
    "RuleFile",
    "RuleSet",
    "Scorer",
    "Session",
    "Span",
    "Spelling",
    "Vocabulary",
    "WordPair",
    "bundled_rules",
    "check_analysis",
    "check_rules",
    "compile_rules",
    "diff_analyses",
    "diff_rules",
    "explain_pair",
    "explain_pair_in",
    "explain_word",
    "explain_word_in",
    "judge_edit",
    "judge_pair",
    "language_code",
    "list_lemmas",
    "load_rules",
    "load_word_list",
    "parse_rules",
    "read_gold",
    "save_constraints",
    "score_rules",
    "snowball_stems",
    "starter_rules",
    "statement_usage",
    "textmate_grammar",
]
