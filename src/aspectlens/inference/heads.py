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

# The topic graph reads these outputs of the main one: an early layer's states, and the last's.
TOPIC_INPUTS = ["early_states", "states"]
# Its `topic_scores` have a row per piece. Salience is added to the piece's fit with every topic.
SALIENCE = 0
TOPIC_POLARITY = slice(1, 4)
TOPIC_TARGET_POLARITY = slice(4, 7)
TOPIC_SCORE_COLUMNS = 7
