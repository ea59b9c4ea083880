"""The values of dates, from `plain` words. The first rule that matches them all gives the answer."""

import re
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache

from spanwright.tasks.times.context import FUTURE, PAST, STEPS, Context
from spanwright.tasks.times.lengths import AMOUNT, amounts
from spanwright.tasks.times.points import Point, easter
from spanwright.tasks.times.words import HOLIDAYS, MONTHS, SEASONS, WEEKDAYS

Found = re.Match[str]
Date = Point | str
"""A string is a value that is no place on the calendar, such as `XXXX-03` or `PAST_REF`."""
_Rule = Callable[[Found, Context], Date]
_RULES: list[tuple[re.Pattern[str], _Rule]] = []

_MONTH, _WEEKDAY = f"(?P<month>{'|'.join(MONTHS)})", f"(?P<weekday>{'|'.join(WEEKDAYS)})"
_ON_WEEKDAY = f"(?:{_WEEKDAY} )?"
_DAY = r"(?P<day>\d\d?)(?:th)?"
_POINTER = r"(?:(?P<pointer>last|next|this|that|previous|following) )?"
_YEAR = r"\d{1,4} (?:bc|ad)|ad \d{1,4}|\d{3,4}|'\d\d"
_OF_YEAR = rf"(?: (?:of |in )?(?P<year>{_YEAR}|(?:last|next|this|that|previous|following) year))?"
_GRAIN = r"(?P<grain>day|weekend|week|month|quarter|year|decade|century)"
_SYNONYMS = [
    (re.compile(rf"\b(?:{pattern})\b"), word)
    for pattern, word in (
        ("(?:this )?past(?= )", "last"),
        ("(?:this )?(?:up)?coming(?= )", "next"),
        ("(?:current|present)(?= (?!day))", "this"),
        ("(?:that |this )?same", "that"),
        ("prior(?= )|preceding", "previous"),
        ("subsequent", "following"),
        ("(?:fiscal|financial|calendar|full|fy) ", ""),
    )
]


def _rule(*patterns: str) -> Callable[[_Rule], _Rule]:
    def register(rule: _Rule) -> _Rule:
        _RULES.extend((re.compile(pattern), rule) for pattern in patterns)
        return rule

    return register


@lru_cache(maxsize=1 << 14)
def date_rule(words: str) -> Callable[[Context], Date] | None:
    """Return what reads these words, if they are a date. It raises ValueError for one that is impossible or unresolved."""
    for synonym, word in _SYNONYMS:
        words = synonym.sub(word, words)
    for pattern, rule in _RULES:
        if found := pattern.fullmatch(words):
            return lambda context: rule(found, context)
    return None


def _known(point: Point | None) -> Point:
    if point is None:
        raise ValueError("nothing to count from")
    return point


def _inner(words: str, context: Context) -> Point:
    rule = date_rule(words)
    point = rule and rule(context)
    return _known(point if isinstance(point, Point) else None)


def _full_year(digits: str, context: Context, is_past: bool = False) -> int:
    """Two digits are the year that is at most 15 after the document's, or in a narrative near the last one.

    What is past is at most in the year after the document's.
    """
    if len(digits) > 2:
        return int(digits)
    is_past = context.base is context.now and (is_past or context.tense() == PAST)
    latest = _known(context.base).year + (1 if is_past else 15)
    return latest - (latest - int(digits)) % 100


def _yearly(found: Found, context: Context, in_year: Callable[[int], Point]) -> Date:
    parts = found.groupdict()
    in_year(2000)  # A leap year, so this fails only for a day that no year has.
    weekday = WEEKDAYS.get(parts.get("weekday") or "", 0) if parts.get("day") else 0
    if year := parts.get("year"):
        return in_year(_inner(year, context).year)
    if point := context.yearly(in_year, parts.get("pointer"), weekday):
        return point
    if parts.get("pointer") or parts.get("feast") or parts.get("nth"):
        raise ValueError("nothing tells the year")
    return f"XXXX{str(in_year(2000))[4:]}"


@_rule(
    "(?:right |just )?now(?:adays)?|current(?:ly)?|present(?:ly| day)?|at present|these days|(?:this )?moment|to date"
)
def _present(found: Found, context: Context) -> Date:
    return "PRESENT_REF"


@_rule(
    "(?:recent |distant )?past|(?:more |most )?recent(?:ly)?|former(?:ly)?|previously|earlier|once|lately|long ago|time"
)
def _past(found: Found, context: Context) -> Date:
    return "PAST_REF"


@_rule("then|(?:that|this) (?:time|date|point)")
def _then(found: Found, context: Context) -> Date:
    return _known(context.last)


@_rule("(?:near |foreseeable |distant )?future|soon|later|(?:near|short|long) term|some ?day")
def _future(found: Found, context: Context) -> Date:
    return "FUTURE_REF"


@_rule(r"(?:year )?(?P<digits>\d{1,4}) (?:bc|ad)", r"(?:year )?(?:ad (?=\d)|(?=\d{3}))(?P<digits>\d{1,4})")
def _year(found: Found, context: Context) -> Date:
    year = int(found["digits"])
    if not year:
        raise ValueError("there is no year 0")
    is_going_on_bc = "ad" not in found[0] and year < 1000 and context.last and context.last.year < 1
    return Point.of(1 - year if found[0].endswith("bc") or is_going_on_bc else year)


@_rule(r"'(?P<digits>\d\d)")
def _short_year(found: Found, context: Context) -> Date:
    return Point.of(_full_year(found["digits"], context))


@_rule(r"(?P<digits>\d?\d?\d0)s(?P<bc> bc)?")
def _decade(found: Found, context: Context) -> Date:
    if found["bc"]:
        return Point.of(1 - int(found["digits"]), grain="decade")
    if len(found["digits"]) == 2 and not context.base:
        return f"XX{found['digits'][0]}"
    return Point.of(_full_year(found["digits"], context, context.tense() != FUTURE), grain="decade")


@_rule(r"(?P<number>[1-9]\d?)th century(?: ad)?(?P<bc> bc)?")
def _century(found: Found, context: Context) -> Date:
    middle = 100 * int(found["number"]) - 50
    return Point.of(-middle if found["bc"] else middle, grain="century")


@_rule(r"(?P<year>\d{4})([/.-])(?P<month>\d\d?)\2(?P<day>\d\d?)", r"(?P<year>\d{4})(?P<month>[01]\d)(?P<day>[0-3]\d)")
def _year_first(found: Found, context: Context) -> Date:
    return Point.of(int(found["year"]), int(found["month"]), int(found["day"]))


@_rule(r"(?P<year>\d{4})-(?P<month>\d\d)", r"(?P<month>\d\d?)/(?P<year>\d{4})")
def _numbered_month(found: Found, context: Context) -> Date:
    if "-" in found[0] and 0 < int(found["month"]) - int(found["year"]) % 100 <= 1:
        raise ValueError("2010-11 may be two years")
    return Point.of(int(found["year"]), int(found["month"]))


@_rule(rf"{_ON_WEEKDAY}(?P<first>\d\d?)(?P<mark>[/.-])(?P<second>\d\d?)(?P=mark)(?P<year>\d\d|\d{{4}})")
def _year_last(found: Found, context: Context) -> Date:
    """Where either number could be the month, the document's other dates or its own date must say which is."""
    first, second, year = int(found["first"]), int(found["second"]), _full_year(found["year"], context)
    if max(first, second) > 12 or first == second:
        return Point.of(year, min(first, second), max(first, second))
    readings = {False: Point.of(year, first, second), True: Point.of(year, second, first)}
    if context.now in readings.values():
        return _known(context.now)
    is_day_first = True if found["mark"] == "." else context.is_day_first
    return _known(None if is_day_first is None else readings[is_day_first])


@_rule(
    rf"{_POINTER}{_ON_WEEKDAY}{_MONTH}(?: {_DAY}(?: (?:to|and) \d\d?(?:th)?)?)?{_OF_YEAR}",
    rf"{_POINTER}{_ON_WEEKDAY}{_DAY}(?: (?:to|and) \d\d?(?:th)?)?(?: day)?(?: of)? {_MONTH}{_OF_YEAR}",
    rf"(?P<year>\d{{4}}) {_MONTH}(?: {_DAY})?",
)
def _named_month(found: Found, context: Context) -> Date:
    month, day = MONTHS[found["month"]], int(found["day"]) if found["day"] else None
    return _yearly(found, context, lambda year: Point.of(year, month, day))


@_rule(rf"{_DAY} {_MONTH} (?P<digits>\d\d)")
def _short_date(found: Found, context: Context) -> Date:
    return Point.of(_full_year(found["digits"], context), MONTHS[found["month"]], int(found["day"]))


@_rule(rf"{_ON_WEEKDAY}{_DAY}")
def _day_of_month(found: Found, context: Context) -> Date:
    """A bare number is a day only as the start of a range. A weekday or the tense may tell of a month nearby."""
    near = context.last if context.last and context.last.tells("month") else context.base
    month = _known(context.ahead or (None if found[0].isdecimal() else near)).moved(0, "month")
    day, steps = int(found["day"]), [0]
    if near and near is context.now and near.tells("day") and not context.ahead:
        tense = context.tense()
        steps = [tense if tense * (day - near.date.day) < 0 else 0]
    for step in (*steps, 0, -1, 1) if found["weekday"] else steps:
        first = Point(month.moved(step, "month").date, "day")
        point = first.moved(day - 1, "day")
        if point.date.day == day and WEEKDAYS.get(found["weekday"]) in (None, point.date.isoweekday()):
            return point
    raise ValueError("no month nearby has that day")


@_rule(rf"(?P<nth>[1-4]th|last) {_WEEKDAY} (?:of|in) {_MONTH}{_OF_YEAR}")
def _weekday_of_month(found: Found, context: Context) -> Date:
    def in_year(year: int) -> Point:
        month, is_last = Point.of(year, MONTHS[found["month"]]), found["nth"] == "last"
        first = Point(month.moved(is_last, "month").date, "day")
        return first.on_weekday(WEEKDAYS[found["weekday"]], -7 if is_last else 7 * (int(found["nth"][0]) - 1))

    return _yearly(found, context, in_year)


@_rule(r"(?P<day>\d\d?)th of (?P<month>\w+ month)")
def _day_of_other_month(found: Found, context: Context) -> Date:
    month = _inner(found["month"], context)
    return Point.of(month.year, month.date.month, int(found["day"]))


@_rule(rf"{_POINTER}(?P<season>{'|'.join(SEASONS)}){_OF_YEAR}", rf"(?P<year>\d{{4}}) (?P<season>{'|'.join(SEASONS)})")
def _season(found: Found, context: Context) -> Date:
    month, now = SEASONS[found["season"]], context.now
    if month == 12 and found.groupdict().get("pointer") == "this" and now and now.tells("month") and now.date.month < 5:
        return Point.of(now.year - 1, month, grain="season")
    return _yearly(found, context, lambda year: Point.of(year, month, grain="season"))


@_rule(
    rf"(?P<number>[1-4]th|last|final|latter) (?P<grain>quarter|half)(?=.)(?: of year)?{_OF_YEAR}",
    r"(?:(?P<year>\d{4}|\w+ year|year (?:ago|earlier)) )?(?P<number>[1-4]th) (?P<grain>quarter|half)",
    rf"(?P<grain>q) (?P<number>[1-4]){_OF_YEAR}",
)
def _part_of_year(found: Found, context: Context) -> Date:
    grain, months = ("half", 6) if found["grain"] == "half" else ("quarter", 3)
    first = 1 + months * (int(found["number"][0]) - 1) if found["number"][0].isdecimal() else 13 - months
    return _yearly(found, context, lambda year: Point.of(year, first, grain=grain))


@_rule(
    r"(?:latest |comparable |corresponding |that )?(?:(?P<before>year (?:ago|earlier))|(?P<year>\d{4})) (?:quarter|period)",
    r"(?:latest|comparable|corresponding|that) (?:quarter|period) (?P<before>a year (?:ago|earlier)|last year)",
    r"(?:latest )?quarter|latest period|(?P<before>last year) quarter",
)
def _reported_quarter(found: Found, context: Context) -> Date:
    """A company reports on the quarter that has just ended, and compares it with the same one of another year."""
    parts, quarter = found.groupdict(), context.quarter or _known(context.now).moved(-1, "quarter")
    years = int(parts["year"]) - quarter.year if parts.get("year") else -1 if parts.get("before") else 0
    return quarter.moved(4 * years, "quarter")


@_rule(
    rf"{_POINTER}(?:(?P<fixed>{'|'.join(HOLIDAYS)})|"
    rf"(?P<feast>easter(?: monday)?|good friday|thanksgiving)(?: day| sunday)?){_OF_YEAR}"
)
def _holiday(found: Found, context: Context) -> Date:
    def in_year(year: int) -> Point:
        if found["feast"] == "thanksgiving":
            return Point.of(year, 11, 22).on_weekday(4, 0)
        if found["feast"]:
            return easter(year).moved({"easter": 0, "easter monday": 1, "good friday": -2}[found["feast"]], "day")
        return Point.of(year, *HOLIDAYS[found["fixed"]])

    return _yearly(found, context, in_year)


@_rule(rf"{_POINTER}{_WEEKDAY}")
def _weekday(found: Found, context: Context) -> Date:
    weekday, pointer = WEEKDAYS[found["weekday"]], found["pointer"]
    base = context.now if pointer in ("last", "next", "this") else context.last if pointer else context.base
    if not (pointer or (base and base.tells("day"))):
        return f"XXXX-WXX-{weekday}"
    if pointer in STEPS:
        # Yesterday and tomorrow go by those names.
        earliest = {"last": -8, "previous": -7, "following": 1, "next": 2}[pointer]
    elif base is not context.now:
        earliest = -3
    else:
        tense = context.tense()
        earliest = 0 if tense == FUTURE or (pointer and not tense) else -6
    return _known(base).on_weekday(weekday, earliest)


@_rule(rf"{_WEEKDAY} (?:of )?(?P<week>\w+ week)", rf"(?P<week>\w+ week) (?:on )?{_WEEKDAY}")
def _day_of_week(found: Found, context: Context) -> Date:
    day = Point(_inner(found["week"], context).date, "day")
    return day.moved(WEEKDAYS[found["weekday"]] - day.date.isoweekday(), "day")


@_rule("today|yesterday|tomorrow")
def _near_day(found: Found, context: Context) -> Date:
    return _known(context.now).moved({"yesterday": -1, "tomorrow": 1}.get(found[0], 0), "day")


@_rule(rf"(?P<pointer>last|next|this|that|previous|following) {_GRAIN}", rf"{_GRAIN} (?P<pointer>before|after)")
def _pointed(found: Found, context: Context) -> Date:
    pointer, grain = found["pointer"], found["grain"]
    # "The next day", and in a narrative "the next year", follow what was last mentioned.
    goes_on = pointer == "next" and (grain == "day" or (context.is_narrative and context.follows_the))
    base = _known(context.now if pointer in ("last", "next", "this") and not goes_on else context.latest(grain))
    return base.moved((STEPS | {"before": -1, "after": 1}).get(pointer, 0), grain)


@_rule(rf"{_GRAIN} (?P<way>before last|after next)")
def _two_away(found: Found, context: Context) -> Date:
    return _known(context.now).moved(-2 if found["way"] == "before last" else 2, found["grain"])


@_rule(rf"(?:latest )?{_GRAIN}(?: end)?")
def _current(found: Found, context: Context) -> Date:
    base = _known(context.base)
    is_over = found["grain"] == "weekend" and base.date.isoweekday() < 6 and context.tense() != FUTURE
    return base.moved(-is_over, found["grain"])


@_rule(r"week (?:of|ending|ended|beginning) (?P<day>.+)")
def _week_of(found: Found, context: Context) -> Date:
    return _inner(found["day"], context).moved(0, "week")


def _in_one_unit(words: str) -> tuple[str, Fraction | None]:
    match list((amounts(words) or {}).items()):
        case [only]:
            return only
        case [("year", Fraction() as years), ("month", Fraction() as months)]:
            return "month", 12 * years + months
        case [("week", Fraction() as weeks), ("day", Fraction() as days)]:
            return "day", 7 * weeks + days
    raise ValueError("the units don't add up")


@_rule(
    rf"(?P<amount>{AMOUNT}(?: and a half|(?: and)? {AMOUNT})?)(?: or so)? "
    r"(?P<way>ago|earlier|before|previously|later|after(?:wards?)?|hence)",
    rf"(?P<amount>{AMOUNT}) (?P<way>before|after|from) (?P<origin>now|today|tomorrow|yesterday|.*(?:{_MONTH}|{_WEEKDAY}).*)",
    rf"(?P<way>in) (?P<amount>{AMOUNT})(?: time)?",
)
def _counted(found: Found, context: Context) -> Date:
    way, origin = found["way"], found.groupdict().get("origin")
    sign = -1 if way in ("ago", "earlier", "before", "previously") else 1
    unit, count = _in_one_unit(found["amount"])
    if count is None:
        return "PAST_REF" if sign < 0 else "FUTURE_REF"
    if context.quarter and unit == "year" and sign * count == -1 and not origin and not context.is_narrative:
        return context.quarter.moved(-4, "quarter")
    if origin and origin != "now":
        base: Point | None = _inner(origin, context)
    elif origin or way in ("ago", "in", "hence") or (unit == "year" and way == "earlier" and not context.is_narrative):
        base = context.now
    else:
        base = context.latest(unit if unit in ("day", "week", "month") else "year")
    factor, unit = {"fortnight": (2, "week"), "decade": (10, "year"), "century": (100, "year")}.get(unit, (1, unit))
    if unit == "week" and origin not in (None, "now"):
        factor, unit = 7 * factor, "day"
    elif unit == "year" and count * factor % 1:
        factor, unit = 12 * factor, "month"
    elif unit in ("hour", "minute", "second"):
        raise ValueError("a date has no time of day to count from")
    return _known(base).moved(sign * round(count * factor), unit)
