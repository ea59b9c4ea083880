"""What an expression is read against: the document's date, the times mentioned before it, and its clause's tense."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from spanwright.tasks.times.points import Point

PAST, FUTURE = -1, 1
STEPS = {"last": PAST, "previous": PAST, "next": FUTURE, "following": FUTURE}
_REACH = 200
_LONGEST = {"day": 1, "month": 31, "season": 91, "quarter": 91, "half": 182}
_SENTENCE_END = re.compile(r"(?<![A-Z][a-z])(?<![A-Z][a-z]{2})(?<!\b[A-Za-z])[.!?][\"'”’)]*\s+(?=[\"`“]*[A-Z])|\n\s*\n")
_OPENS = re.compile(r"\b(?:In|By|During|Throughout|Early|Late|From)\b[\w -]*$")
_VERB = re.compile(
    r"\b(?:(?P<future>will|won['’]t|shall|ll|going to|(?:is|are) to|payable|upcoming"
    r"|due(?! to)|due to (?:be|start|begin|end|open|meet)"
    r"|(?:re)?scheduled|expected|expects?|slated|planned|plans? (?:to|for)|set (?:for|to)|postponed|would|could|should"
    r"|must|expires?|begins|starts|opens|[Ss]ee you|[Ll]et['’]s|[Pp]lease|[Cc]an"
    r"|(?:am|is|are|(?<=['’])(?:m|re)) (?!being|\w*thing)[a-z]+ing|(?:is|are)(?= (?:on |in )?[A-Z]$)"
    r"|(?:moved|put off|delayed|extended|adjourned) (?:to|until))"
    r"|(?P<past>(?<!\bbe )(?<!\bgetting )[a-z]{2,}(?<!e)ed|agreed|was|were|had|did|said|told|began|came|went|took"
    r"|made|left|met|won|lost|fell|rose|gave|got|saw|found|held|sent"
    r"|sold|bought|spoke|wrote|became|broke|struck|shot|ran|led|flew|since))\b"
)
_GOVERNS = re.compile(rf"{_VERB.pattern}(?: [a-z]+)? (?:on|in) $")


@dataclass
class Context:
    """`now` is the document's date, and `last` the latest time that it mentioned. A narrative goes on from
    its `scene`, which a passing mention of another year doesn't move.

    `ahead` is the end of the range that the expression starts, as in "from March to June 2010".
    """

    text: str = ""
    now: Point | None = None
    is_narrative: bool = False
    is_day_first: bool | None = None
    last: Point | None = None
    scene: Point | None = None
    quarter: Point | None = None
    ahead: Point | None = None
    is_lost: bool = False
    """Whether the last date was one such as 01/02/2010, which "the next day" must not skip."""
    start: int = 0
    end: int = 0

    @property
    def base(self) -> Point | None:
        """What a date that leaves out its year or its week is near."""
        return self.ahead or (self.scene if self.is_narrative and self.scene else self.now)

    @property
    def follows_the(self) -> bool:
        """Say whether "the" is in the expression or just before it."""
        return "the" in self.text[max(self.start - 4, 0) : self.end].lower().split()

    def latest(self, grain: str) -> Point | None:
        """Return what "the next day" or "two months later" counts from."""
        if self.is_lost:
            return None
        return self.scene if self.is_narrative and not (self.last and self.last.tells(grain)) else self.last

    def mention(self, point: Point) -> None:
        self.last, self.is_lost, scene = point, False, self.scene
        if point.grain == "quarter" and self.now and abs((point.date - self.now.date).days) < 250:
            self.quarter = point
        if point.grain != "year":
            self.scene = point if point.tells("year") else scene
        elif (
            scene is None
            or (point.year != scene.year and _OPENS.search(self.text, max(self.start - 30, 0), self.start))
            or 0 < point.year - scene.year <= 2
            or scene.grain == "year"
        ):
            self.scene = point

    def tense(self) -> int:
        """Return that of the nearest verb before the expression in its sentence, or else after it, or else 0."""
        before = _SENTENCE_END.split(self.text[max(self.start - _REACH, 0) : self.start + 1])[-1]
        stop = _SENTENCE_END.search(self.text, self.end - 1, self.end + _REACH)
        after = self.text[self.end : stop.start() if stop else self.end + _REACH]
        verbs = list(_VERB.finditer(before))
        verb = verbs[-1] if verbs else _VERB.search(after)
        return 0 if verb is None else FUTURE if verb["future"] else PAST

    def _is_governed(self) -> bool:
        """Say whether the verb is right before the expression, as in "died on" and "will open in"."""
        before = self.text[max(self.start - 40, 0) : self.start]
        return before.endswith((" on ", " in ")) and bool(_GOVERNS.search(before))

    def yearly(self, in_year: Callable[[int], Point], pointer: str | None = None, weekday: int = 0) -> Point | None:
        """Choose the year of what comes once a year, or return None if nothing tells it."""
        base = self.now if pointer in ("last", "next", "this") else self.last if pointer else self.base
        if base is None or not base.tells("year"):
            return None
        if not base.tells("half") or pointer in ("this", "that"):
            return in_year(base.year + STEPS.get(pointer or "", 0))
        offers = []
        for year in range(base.year - 1, base.year + 2):
            with suppress(ValueError):  # 29 February
                offers.append(in_year(year))
        if weekday and not (offers := [each for each in offers if each.date.isoweekday() == weekday]):
            return None

        def days_to(offer: Point) -> int:
            holds = base.tells(offer.grain) and 0 <= (base.date - offer.date).days < _LONGEST[offer.grain]
            return 0 if holds or str(offer).startswith(str(base)) else (offer.date - base.date).days

        if pointer:
            sign = PAST if pointer in ("last", "previous") else FUTURE
            return min((each for each in offers if sign * days_to(each) > 0), key=lambda each: abs(days_to(each)))
        # The likeliest distance in days. The choice is the offer that is nearest to it.
        if self.ahead:
            centre = -180
        elif base is not self.now:
            centre = 15
        elif offers[0].grain in ("quarter", "half"):  # "Expects to report third-quarter earnings" looks back.
            centre = 30 if self.tense() == FUTURE else -110
        else:
            # A verb further off may belong to another clause, so a date that is near can outweigh it.
            centre = self.tense() * (182 if self._is_governed() else 140) or -30
        return min(offers, key=lambda each: abs(days_to(each) - centre))
