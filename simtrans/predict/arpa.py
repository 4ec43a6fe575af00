"""Loading ARPA files into KenLM."""

from pathlib import Path

import kenlm


def load_arpa(path: Path) -> kenlm.Model:
    """Load a model without KenLM's progress bar and its advice to build a binary file."""
    config = kenlm.Config()
    config.show_progress = False
    config.arpa_complain = kenlm.ARPALoadComplain.NONE
    return kenlm.Model(str(path), config)
