from .cells import Row
from .compression import COMPRESSIONS, Compression, Unpacked, open_binary, unpacking
from .frequency import frequency_bands, load_word_list
from .gold import Inflection, Token, is_gold, read_conllu, read_gold
from .headings import cell_at, named, plain_name
from .languages import base_language
from .lists import WordList, is_saved_table, read_counts, read_lexicon, read_pairs, read_words
from .numbers import RATING, is_missing
from .output import check_output, replacing, write_text
from .tables import Table, columns_text, counted, read_table
from .text import LONGEST_LINE, from_bytes, read_lines, read_text, to_bytes

__all__ = [
    "COMPRESSIONS",
    "LONGEST_LINE",
    "RATING",
    "Compression",
    "Inflection",
    "Row",
    "Table",
    "Token",
    "Unpacked",
    "WordList",
    "base_language",
    "cell_at",
    "check_output",
    "columns_text",
    "counted",
    "frequency_bands",
    "from_bytes",
    "is_gold",
    "is_missing",
    "is_saved_table",
    "load_word_list",
    "named",
    "open_binary",
    "plain_name",
    "read_conllu",
    "read_counts",
    "read_gold",
    "read_lexicon",
    "read_lines",
    "read_pairs",
    "read_table",
    "read_text",
    "read_words",
    "replacing",
    "to_bytes",
    "unpacking",
    "write_text",
]
