"""The layout of the graph's outputs, which training, export and decoding agree on."""

# `scores` has a row per piece. Each tagger has three columns: outside, begin, inside.
JUDGED_TAGS = slice(0, 3)
MENTION_TAGS = slice(3, 6)
EVIDENCE_TAGS = slice(6, 9)
# A target's polarity is the mean of these columns over its words; evidence adds its own mean.
TARGET_POLARITY = slice(9, 12)
EVIDENCE_POLARITY = slice(12, 15)
# Read on the opening piece only: whether the sentence judges something that it does not name.
IMPLICIT = 15
SCORE_COLUMNS = 16

OUTSIDE, BEGIN, INSIDE = range(3)

# The opening piece stands for the sentence as a whole, and for the target of an implicit opinion.
WHOLE_SENTENCE = 0

# The most pieces of a sentence that the encoder sees at once.
MAX_PIECES = 128
