"""These are the alignment models as a textbook would write them, in plain numpy.

Read `ibm1`, `m_step` and `em` first, then `ibm2`, `hmm` and `ibm3`.

A model has a direction: each of the m *produced* words of a pair picks one of the l *given* words, or NULL.
A pair's matrices are (l + 1, m), with a column j for each produced word, and a row i for each given word
after row 0, which is NULL. Tables of the whole vocabulary have the same form, so word id w is row w + 1.
In a model without NULL, row 0 is zero.
"""

from explorer.engine.alignment.models.hmm import Hmm
from explorer.engine.alignment.models.ibm1 import Ibm1
from explorer.engine.alignment.models.ibm2 import Ibm2
from explorer.engine.alignment.models.ibm3 import Ibm3

# By their names in options and files. Those in `model.COMPILED` can also be trained on a large corpus.
MODELS: dict[str, type[Ibm1]] = {"ibm1": Ibm1, "ibm2": Ibm2, "hmm": Hmm, "ibm3": Ibm3}
