"""Whether a gadget meets a contract that its file need not claim."""

import time
from itertools import chain

from gadgetcheck.assembly.contracts import CONTRACT_NAMES, load_contract
from puzzles.files.contracts.contract import Contract
from puzzles.model.gadget import Claim, Gadget
from verify.answers import Limits
from verify.claims.checking import check_claim

SECONDS = 20


def shortfall(gadget: Gadget, contract: Contract) -> str | None:
    """Why it is not proved that the gadget meets the contract, or None if it is."""
    claim = Claim(contract.name, "meets", gadget.game(), subject=contract)
    checked = check_claim(gadget, claim, "bfs", Limits(deadline=time.monotonic() + SECONDS))
    if checked.interrupted:
        raise KeyboardInterrupt
    return None if checked.outcome.verdict == "proved" else str(checked.outcome.reason)


def contract_of(gadget: Gadget) -> Contract | None:
    """The first contract that the gadget claims to meet, or else the first of ours that it does."""
    claimed = (each.subject for each in gadget.claims if isinstance(each.subject, Contract))
    met = (each for each in map(load_contract, CONTRACT_NAMES) if shortfall(gadget, each) is None)
    return next(chain(claimed, met), None)
