from .compression import COMPRESSIONS, Compression, Unpacked, open_binary, unpacking
from .frequency import frequency_bands, load_word_list
from .gold import Inflection, Token, is_gold, read_all_forms, read_conllu, read_gold
from .languages import base_language
from .lists import WordList, read_counts, read_lexicon, read_pairs, read_words
from .output import replacing, write_text, writing_together
from .overwriting import OutputKind, check_distinct, check_output, first_bytes
from .ratings import read_ratings
from .saved_tables import is_saved_table
from .text import LONGEST_LINE, from_bytes, read_lines, read_text, to_bytes
from .word_sources import is_vector_heading, read_vector_keys

__all__ = [
    "COMPRESSIONS",
    "LONGEST_LINE",
    "Compression",
    "Inflection",
    "OutputKind",
    "Token",
    "Unpacked",
    "WordList",
    "base_language",
    "check_distinct",
    "check_output",
    "first_bytes",
    "frequency_bands",
    "from_bytes",
    "is_gold",
    "is_saved_table",
    "is_vector_heading",
    "load_word_list",
    "open_binary",
    "read_all_forms",
    "read_conllu",
    "read_counts",
    "read_gold",
    "read_lexicon",
    "read_lines",
    "read_pairs",
    "read_ratings",
    "read_text",
    "read_vector_keys",
    "read_words",
    "replacing",
    "to_bytes",
    "unpacking",
    "write_text",
    "writing_together",
]
