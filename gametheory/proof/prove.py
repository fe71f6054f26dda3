"""`prove` and `check`: from a game to a verdict."""

import time
from dataclasses import replace

from gametheory.proof.certificate import read_certificate
from gametheory.proof.claims import DEFAULT_TIME_LIMIT as DEFAULT_TIME_LIMIT
from gametheory.proof.claims import claim_of as claim_of
from gametheory.proof.claims import require_time_limit as require_time_limit
from gametheory.proof.kernel import RejectedError
from gametheory.proof.methods import METHODS, rules_of
from gametheory.proof.store import accept, stored_theorem
from gametheory.proof.theorem import Theorem
from gametheory.proof.verdict import Verdict
from gametheory.rules.claims import BeattyPairs
from gametheory.rules.game import Game, require_game

_UNASKED_TIME_LIMIT = 10.0  # for a proof that `solve` or `positions` needs on the way


def prove(
    game: Game, *, time_limit: float = DEFAULT_TIME_LIMIT, for_all: str | None = None
) -> Verdict:
    """Prove or refute the game's `p_positions` claim, for all positions, from its moves.

    A game with no claim is handed to `discover`. A proof is stored, so that `solve` and
    `positions` can use it at any size.

    Args:
        game: A vector game.
        time_limit: Seconds of search, after which the verdict is "unknown".
        for_all: The name of a parameter, to prove the claim for all its values from 1 up.

    Examples:
        >>> from gametheory import load_game
        >>> prove(load_game("wythoff")).status
        'proved'
    """
    rules_of(game)
    require_time_limit(time_limit)
    deadline = time.monotonic() + time_limit
    if for_all is not None:
        from gametheory.proof.beatty.prover import prove_family

        return prove_family(game, for_all, deadline)
    if (claim := claim_of(game)) is not None:
        return try_claim(game, claim, deadline)
    from gametheory.proof.discover import discover

    return discover(game, time_limit=time_limit)


def try_claim(game: Game, claim: BeattyPairs, deadline: float) -> Verdict:
    """Prove or refute a claim, the game's own or a guess, before `time.monotonic()` passes."""
    return next(
        method.prove(game, claim, deadline)
        for method in METHODS.values()
        if method.prove and isinstance(claim, method.claims)
    )


def check(game: Game, certificate: object) -> Verdict:
    """Verify a certificate against the game's rules: "proved" or "rejected".

    No search runs, and no code from the certificate. An accepted proof is stored.

    Args:
        game: A vector game.
        certificate: The path of a certificate, or the `certificate` of a verdict.

    Raises:
        GameError: If what is given cannot be read as a certificate at all.
    """
    claim, data = claim_of(require_game(game)), read_certificate(certificate)
    try:
        verdict = accept(game, data)
    except RejectedError as error:
        return Verdict("rejected", reason=str(error))
    if claim is None:
        return verdict
    assert verdict.theorem is not None
    if (agrees := verdict.theorem.states(claim)) is None:
        caveat = "this is the certificate's theorem, and the game's own claim was not checked"
        return replace(verdict, description=f"{verdict.description}; {caveat}")
    if not agrees:
        reason = f"the certificate proves other P-positions than {game} claims; correct the claim"
        return Verdict("rejected", reason=f"{reason} to {verdict.description}")
    return verdict


def known_theorem(game: Game) -> Theorem | None:
    """A stored theorem, or else the game's claim if it can be proved quickly now."""
    if (theorem := stored_theorem(game)) is not None:
        return theorem
    if (claim := claim_of(game)) is None:
        return None
    return try_claim(game, claim, time.monotonic() + _UNASKED_TIME_LIMIT).theorem
