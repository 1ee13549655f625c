"""The certificate of a `builds`: the theorem, its links written out, and each link's evidence."""

from collections.abc import Mapping, Sequence
from typing import Any

from puzzles.errors import quoted
from puzzles.text.documents import write_document
from verify.answers import Stopped
from verify.certificates.corrections import MEANING
from verify.certificates.drawings import drawings_of
from verify.certificates.folders import FORMAT, PUZZLE, Files, Rejected
from verify.certificates.formulas import ENCODING
from verify.certificates.models import MODEL, model_file
from verify.certificates.rechecking import Saved
from verify.certificates.writing import Certificate
from verify.claims import verdicts
from verify.claims.chains import follow
from verify.claims.plans import plan
from verify.claims.theorems import Link, Theorem, read_theorem

BUILDS = "builds"


def for_theorem(
    theorem: Theorem, links: Sequence[tuple[Link, Certificate]], fields: Mapping[str, Any]
) -> Certificate:
    """Each link comes with the certificate of its claim."""
    document = {"name": fields["claim"], **theorem.data()}
    files: Files = {}
    for number, ((lemma, gadget, claim, _), certificate) in enumerate(links, 1):
        written = {"lemma": lemma, "claim": claim.name, "gadget": gadget.document}
        document.setdefault("links", []).append(written)
        own = {n: text for n, text in certificate.files.items() if n not in (PUZZLE, MODEL)}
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
    files |= for_the_checker(document, theorem, [link for link, _ in links])
    return Certificate(manifest, files | {PUZZLE: write_document(document)}, missing)


def for_the_checker(document: Mapping[str, Any], theorem: Theorem, links: Sequence[Link]) -> Files:
    drawings = drawings_of(link.gadget for link in links) if theorem.planar else {}
    return model_file(document) | drawings


def _prefix(number: int) -> str:
    return f"link{number}-"


def read_chain(saved: Saved) -> tuple[str, Theorem, list[Link]]:
    """The theorem's name, what it states, and its links. None of it is checked yet."""
    document, links = saved.document, []
    document.allow(("format", "name", "planar", BUILDS, "from", "links"))
    for table in document.tables("links"):
        table.allow(("lemma", "claim", "gadget"))
        gadget, name = saved.read_gadget(table.table("gadget")), table.need("claim", str)
        claims = (claim for claim in gadget.claims if claim.kind == "simulates")
        if (claim := next((each for each in claims if each.name == name), None)) is None:
            raise Rejected(f"a link has no simulates claim {quoted(name)}")
        links.append(Link(table.need("lemma", str), gadget, claim))
    return document.need("name", str), read_theorem(document, saved.read_gadget), links


def confirm_theorem(saved: Saved) -> tuple[dict[str, str], str]:
    """The answer that the evidence gives, and what it says. The chain is followed afresh."""
    name, theorem, links = read_chain(saved)
    if len(saved.records) != len(links):
        raise Rejected("it does not have one record of evidence for each link")
    for number, (link, record) in enumerate(zip(links, saved.records, strict=True), 1):
        record.allow(("queries",))
        _confirm_link(saved.part(_prefix(number), record.tables("queries")), link)
    chain = follow(theorem, [(link, None) for link in links], saved.limits, _unnamed)
    if chain.gap:
        raise Rejected(f"the links make no chain: {chain.gap}")
    answer = {"claim": name, "verdict": "proved", "scope": chain.scope}
    return answer, f"{name}: proved ({theorem}; {chain.scope})"


def _confirm_link(saved: Saved, link: Link) -> None:
    planned, which = plan(link.gadget, link.claim, saved.limits), quoted(link.lemma)
    try:
        answers = saved.answers([task.query for task in planned.tasks])
    except Rejected as flaw:
        raise Rejected(f"the link {which}: {flaw}") from None
    if verdicts.of_claim(planned, answers, None).verdict != "proved":
        if any("missing" in record for record in saved.records):
            raise Stopped(f"the certificate says that it lacks evidence for the link {which}")
        raise Rejected(f"the evidence does not prove the link {which}")


def _unnamed(*_: object) -> str:
    return "a machine"
