"""The certificate of a `builds`: the theorem, its links written out, and each link's evidence."""

from collections.abc import Mapping, Sequence
from typing import Any

from puzzles.text.documents import write_document
from verify.certificates.corrections import MEANING
from verify.certificates.folders import FORMAT, PUZZLE
from verify.certificates.formulas import ENCODING
from verify.certificates.writing import Certificate
from verify.claims.theorems import Link, Theorem

BUILDS = "builds"


def for_theorem(
    theorem: Theorem, links: Sequence[tuple[Link, Certificate]], fields: Mapping[str, Any]
) -> Certificate:
    """Each link comes with the certificate of its claim."""
    document = {"name": fields["claim"], **theorem.data()}
    files = {}
    for number, ((lemma, gadget, claim, _), certificate) in enumerate(links, 1):
        written = {"lemma": lemma, "claim": claim.name, "gadget": gadget.document}
        document.setdefault("links", []).append(written)
        own = {name: text for name, text in certificate.files.items() if name != PUZZLE}
        files |= {_prefix(number) + name: text for name, text in own.items()}
    manifest = {
        "format": FORMAT,
        "command": BUILDS,
        "answer": {key: fields[key] for key in ("claim", "verdict", "scope")},
        "encoding": ENCODING,
        "meaning": MEANING,
        "evidence": [{"queries": certificate.manifest["evidence"]} for _, certificate in links],
    }
    missing = next((each.missing for _, each in links if each.missing), None)
    return Certificate(manifest, files | {PUZZLE: write_document(document)}, missing)


def _prefix(number: int) -> str:
    return f"link{number}-"
