"""Grades a reply as assay's own reader does; the two are tested against each other."""

import enum
import json
import re
import unicodedata
from collections.abc import Iterator
from typing import Any, NamedTuple

RULES: dict[str, Any] = json.loads("@RULES@")
PATTERNS = {name: re.compile(p, re.ASCII) for name, p in RULES["note"]["patterns"].items()}
WORDS: dict[str, int] = RULES["note"]["words"]
STEMS: dict[str, int] = RULES["note"]["stems"]
LISTS: dict[str, list[str]] = RULES["ves"]
LOWER = str.maketrans("ABCDEFGHIJKLMNOPQRSTUVWXYZ", "abcdefghijklmnopqrstuvwxyz")
SPACE = " \t\n\v\f\r\x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000" + "".join(
    map(chr, range(0x2000, 0x200B))
)
TYPE_WORD = re.compile(r"\b(?:CURVE|TYPE)\b|(?:CURVE|TYPE)+$", re.ASCII)
REASONING_OPEN = re.compile("<(?:think|thinking|thought|reasoning)>", re.IGNORECASE)
REASONING_CLOSE = re.compile("</(?:think|thinking|thought|reasoning)>", re.IGNORECASE)
DIGITS = "0123456789"
REACH = 24
MAX_LETTERS = 24
MAX_BRACES = 500
Span = tuple[int, int]


class S(enum.IntEnum):
    """The parts that a word can play, as bits."""

    STOP = 1 << 0
    PAUSE = 1 << 1
    COLON = 1 << 2
    JOINT = 1 << 3
    CONTRAST = 1 << 4
    NEGATION = 1 << 5
    ABSENCE = 1 << 6
    INSTEAD = 1 << 7
    FILE = 1 << 8
    OWN = 1 << 9
    CORRECTION = 1 << 10
    PROBLEM = 1 << 11
    DOUBT = 1 << 12
    AGREEMENT = 1 << 13
    UNCHECKED = 1 << 14
    CONDITION = 1 << 15
    TOPIC = 1 << 16
    OFF_TOPIC = 1 << 17
    ASIDE = 1 << 18
    TREND = 1 << 19
    SLIGHT = 1 << 20
    FILLER = 1 << 21
    LABEL = 1 << 22


CLAUSE_END = S.STOP | S.PAUSE | S.CONTRAST | S.LABEL

# --- Curve types


def accepts(truth: str, answer: str) -> bool:
    return answer != "" and (answer == truth or set(truth) == {answer})


def same(a: str, b: str) -> bool:
    return accepts(a, b) or accepts(b, a)


def normalise(written: str) -> str:
    def parts(c: str) -> bool:
        return c in "\t\n\f\r_." or unicodedata.category(c) in ("Zs", "Zl", "Zp", "Pd")

    spaced = "".join(" " if parts(c) else c for c in written.upper()).strip(SPACE)
    letters = TYPE_WORD.sub("", spaced).replace(" ", "")
    return "" if letters.strip("AQHK") else letters


class Mention(NamedTuple):
    start: int
    end: int
    label: str
    working: bool


class Word(NamedTuple):
    text: str = ""
    lower: str = ""
    gap: str = "\n"
    start: int = 0
    end: int = 0

    @property
    def letters(self) -> str:
        letters = self.lower.removesuffix("type")
        if len(letters) > MAX_LETTERS or letters.strip("aqhk") or not self.text.isascii():
            return ""
        return letters.upper()

    @property
    def capitals(self) -> bool:
        return self.letters != "" and self.text.startswith(self.letters)

    @property
    def is_number(self) -> bool:
        return self.text[:1].isdecimal()


class Sentence:
    """Finds curve types in prose, where A is also an article and QA a department."""

    def __init__(self, text: str) -> None:
        self.words: list[Word] = []
        shape = "".join("w" if c.isalpha() or c.isdecimal() else " " for c in text)
        at = 0
        for run in re.finditer("w+", shape):
            word = text[run.start() : run.end()]
            self.words.append(Word(word, word.lower(), text[at : run.start()], *run.span()))
            at = run.end()

    def at(self, i: int) -> Word:
        return self.words[i] if 0 <= i < len(self.words) else Word()

    def mentions(self) -> Iterator[Mention]:
        i = 0
        while i < len(self.words):
            if self.at(i).letters:
                letters, last = self.spelled(i)
                if self.offered(i, last, letters):
                    working = len(letters) == 1 and self.in_window(i)
                    last = self.past_suffix(last)
                    yield Mention(self.at(i).start, self.at(last).end, letters, working)
                    i = last
            i += 1

    def suffixed(self, i: int) -> bool:
        after = self.at(i + 1)
        joined = not after.gap.strip(" -\u2013\"'") and after.gap not in (" - ", " \u2013 ")
        return after.lower in LISTS["type"] and joined

    def past_suffix(self, i: int) -> int:
        return i + self.suffixed(i)

    def spelled(self, i: int) -> tuple[str, int]:
        letters, last = self.at(i).letters, i
        while len(letters) < MAX_LETTERS:
            n = self.past_suffix(last) + 1
            while self.at(n).lower in LISTS["then"] and not self.at(n).gap.strip(", "):
                n += 1
            w, mark = self.at(n), self.at(n).gap.strip(" ")
            if not w.letters or w.capitals != self.at(i).capitals:
                break
            apart = len(self.at(last).letters) == len(w.letters) == 1
            apart = apart and w.capitals and not self.is_article(n)
            if n > self.past_suffix(last) + 1:
                joins = apart and mark == "" and self.at(n - 1).lower != "and"
            elif n > last + 1:
                joins = False
            elif w.gap in ("-", "\u2013"):
                joins = True
            elif mark == "":
                joins = apart and (last > i or self.at(i).text != "A" or not self.suffixed(n))
            else:
                joins = apart and mark in LISTS["links"]
            if not joins:
                break
            letters, last = letters + w.letters, n
        return letters, last

    def is_article(self, i: int) -> bool:
        w, before, after = self.at(i), self.at(i - 1), self.at(i + 1)
        if w.lower != "a" or after.gap != " ":
            return False
        if self.suffixed(i):
            then = self.at(i + 2)
            return then.gap == " " and (then.lower == "of" or then.capitals)
        if w.gap == " " and w.text == "A" and before.text and before.text == before.lower:
            return False
        if len(after.letters) == 1 and after.capitals and not self.suffixed(i + 1):
            return False
        consonant = after.capitals or after.lower[0] not in "aei"
        return after.lower not in LISTS["afterLetter"] and consonant

    def offered(self, first: int, last: int, letters: str) -> bool:
        w, before, after = self.at(first), self.at(first - 1), self.at(last + 1)
        single, lower, then = first == last, letters.lower(), self.at(last + 2).lower
        typed = self.suffixed(last) or self.at(last).lower.endswith("type")
        numbered = after.gap == "-" and after.is_number and len(letters) == 1
        if (
            (numbered and then not in LISTS["type"] and not then.startswith("layer"))
            or (w.gap == " " and before.lower in LISTS["names"] and not typed)
            or (w.gap in ("/", ".") and before.lower == "n")
            or "&" in (w.gap, after.gap)
            or (single and self.is_article(first))
        ):
            return False
        introduced = before.lower == "type" and not w.gap.strip(" -:\"'")
        alone = first == 0 and after.gap != " "
        if w.capitals and single and lower in LISTS["abbreviations"]:
            offers = first == 0 or (before.lower in LISTS["offers"] and w.gap == " ")
            return typed or introduced or (offers and after.lower not in LISTS["quality"])
        if w.capitals or not single or lower not in LISTS["english"]:
            return True
        if lower == "a":
            ends = after.gap != " "
            return (typed and (ends or first == 0)) or (introduced and ends) or alone
        return typed or introduced or alone

    def in_window(self, i: int) -> bool:
        p = i - 1 - (self.at(i - 1).lower in LISTS["offers"])
        numbers = self.at(p).is_number and self.at(p - 1).is_number
        if numbers and not set(self.at(p + 1).gap) & set(";(\n"):
            return True
        n = self.past_suffix(i) + 1
        n += self.at(n).lower in ("for", "from", "in")
        window = self.at(n).lower in LISTS["window"] and self.at(n + 1).is_number
        return window and self.at(n + 2).text != ""


# --- Text and layout


def blank_reasoning(text: str) -> str:
    kept = ""
    while True:
        opening, closing = REASONING_OPEN.search(text), REASONING_CLOSE.search(text)
        if not opening and not closing:
            return kept + text
        end = closing.end() if closing else len(text)
        start = opening.start() if opening and opening.start() < end else 0
        kept, text = kept + text[:start] + "\n" * (end - start), text[end:]


def clean(text: str) -> str:
    tags = "|".join(map(re.escape, RULES["note"]["emphasis_tags"]))

    def drop(found: re.Match[str]) -> str:
        before = text[: found.start()].removesuffix(" ")[-1:]
        after = text[found.end() :].removeprefix(" ")[:1]
        multiplies = found[0] == "*" and before and after and before in DIGITS and after in DIGITS
        return "*" if multiplies else ""

    plain = str.maketrans({"\0": "", **RULES["note"]["lookalikes"]})
    return re.sub(r"\*|" + tags, drop, text).translate(plain)


class Line(NamedTuple):
    text: str
    start: int

    def span(self, at: int = 0) -> Span:
        return self.start + at, self.start + len(self.text)

    def cells(self) -> list["Line"]:
        found, start = [], self.start
        for i, cell in enumerate(self.text.split("|")):
            if i > 0 or cell.strip(SPACE):
                found.append(Line(cell, start))
            start += len(cell) + 1
        return found

    def column(self, name: str) -> int:
        named = (i for i, c in enumerate(self.cells()) if PATTERNS[name + "_line"].search(c.text))
        return next(named, -1)


class Entry(NamedTuple):
    line: int
    value: Span
    qualifiers: list[Span]


def value_span(lines: list[Line], i: int, at: int) -> Span:
    line, rest = lines[i], lines[i].text[at:]
    span = line.span(at + len(rest) - len(rest.lstrip(" ")))
    if other := PATTERNS["other"].search(rest):
        end = line.start + at + other.start()
        return min(span[0], end), end
    if rest.strip(SPACE):
        return span
    for n, below in enumerate(lines[i + 1 :]):
        listed = all(PATTERNS["list_item"].search(x.text) for x in (below, lines[i + 1]))
        if PATTERNS["other"].search(below.text) or (n > 0 and not listed):
            break
        span = lines[i + 1].start, below.span()[1]
    return span


def column_entry(name: str, lines: list[Line], i: int) -> Entry | None:
    if i + 2 >= len(lines) or "|" not in lines[i + 1].text or lines[i].column("field") < 0:
        return None
    ruled = PATTERNS["table_rule"].search(lines[i + 1].text)
    column, row = lines[i].column(name), lines[i + 2].cells()
    if ruled and PATTERNS["other_cell"].search(lines[i].text) and 0 <= column < len(row):
        return Entry(i, row[column].span(), [])
    return None


def labelled_entry(name: str, lines: list[Line], i: int) -> Entry | None:
    found = PATTERNS[name + "_line"].search(lines[i].text)
    if not found or (found[2].split("(")[0].strip(SPACE) and found[3] not in (":", "|")):
        return None
    qualifiers = []
    for group in (1, 2):
        if "(" not in found[group] and PATTERNS["about_field"].search(found[group]):
            return None
        if trimmed := found[group].strip(" ()"):
            start = lines[i].start + found.start(group) + found[group].index(trimmed)
            qualifiers.append((start, start + len(trimmed)))
    return Entry(i, value_span(lines, i, found.end()), qualifiers)


def entries(name: str, lines: list[Line]) -> list[Entry]:
    keyed = (i for i, line in enumerate(lines) if RULES["note"]["keys"][name] in line.text)
    found = [column_entry(name, lines, i) or labelled_entry(name, lines, i) for i in keyed]
    if any(found):
        return [entry for entry in found if entry]
    for i, line in enumerate(lines):
        if inline := PATTERNS[name + "_inline"].search(line.text):
            return [Entry(i, value_span(lines, i, inline.end()), [])]
    return []


def locate(text: str) -> tuple[list[Span], bool]:
    """The spans to read as the field, and whether the last field follows them."""
    lines, start = [], 0
    for part in text.translate(LOWER).split("\n"):
        if part.rstrip(" "):
            lines.append(Line(part.rstrip(" "), start))
        start += len(part) + 1
    found = entries("field", lines)
    closed = bool(entries("last", lines[found[-1].line if found else 0 :]))
    echo = PATTERNS["placeholder"]
    while len(found) > 1 and echo.search(text[slice(*found[0].value)].strip(SPACE)):
        found = found[1:]
    main = next((i for i, entry in enumerate(found) if not entry.qualifiers), 0)
    source = S.FILE | S.OWN | S.CORRECTION | S.PROBLEM
    spans: list[Span] = []
    for i, entry in enumerate(found):
        own = [entry.value] if i == main else []
        if any(t.sense & source for q in entry.qualifiers for t in tokenise(text[slice(*q)], [])):
            own = [*entry.qualifiers, entry.value]
        for span in own:
            if not spans or span[0] >= spans[-1][1]:
                spans.append(span)
    return spans, closed


def join(text: str, spans: list[Span]) -> str:
    inside, at = "", 0
    for start, end in spans:
        if inside:
            inside += "\n" if "\n" in text[at:start] else ": "
        inside, at = inside + text[start:end], end
    return inside.strip(SPACE)


# --- Language


class Token(NamedTuple):
    text: str = ""
    sense: int = S.STOP
    label: str = ""
    working: bool = False


TOKEN = re.compile(r"(?:(?:re|mis)-)?[a-z0-9]+(?:'[a-z0-9]+)*|->|=>|--|~~|.", re.DOTALL)


def plain_tokens(text: str, start: int, end: int) -> Iterator[Token]:
    for found in TOKEN.finditer(text, start, end):
        word = found[0]
        if 0 < found.start() and found.end() < len(text):
            sides = text[found.start() - 1] + text[found.end()]
            in_number = word in (".", ",", "\u2013") and not sides.strip(DIGITS)
            if in_number or (word == "-" and " " not in sides):
                continue
        if word[0].isalnum():
            word = word.replace("-", "")
        if word != " ":
            sense = WORDS.get(word, 0)
            for size in range(len(word) + 1):
                sense |= STEMS.get(word[:size], 0)
            yield Token(word, sense)


def tokenise(text: str, mentions: list[Mention]) -> list[Token]:
    text, at = text.translate(LOWER), 0
    tokens: list[Token] = []
    for m in mentions:
        tokens += plain_tokens(text, at, m.start)
        tokens.append(Token(text[m.start : m.end], S.LABEL, m.label, m.working))
        at = m.end
    tokens += plain_tokens(text, at, len(text))
    joined, i = [], 0
    while i < len(tokens):
        token, size = tokens[i], 1
        for n in (2, 3):
            run = tokens[i : i + n]
            phrase = "_".join(t.text for t in run)
            if len(run) == n and phrase in WORDS and not any(t.label for t in run):
                token, size = Token(phrase, WORDS[phrase]), n
        joined.append(token)
        i += size
    return joined


class Denial(enum.IntEnum):
    NONE = 0
    LOOSE = 1
    PLAIN = 2


class Passage:
    """A tokenised text, read against the label that was shown."""

    def __init__(self, tokens: list[Token], shown: str) -> None:
        self.tokens, self.shown = tokens, shown

    def at(self, i: int) -> Token:
        return self.tokens[i] if 0 <= i < len(self.tokens) else Token()

    def has(self, i: int, sense: int) -> bool:
        return bool(self.at(i).sense & sense)

    def walk(self, i: int, step: int, end: int, reach: int = REACH) -> Iterator[int]:
        for j in range(i + step, i + step * (reach + 1), step):
            if not 0 <= j < len(self.tokens) or self.has(j, end):
                return
            yield j

    def scan(self, i: int, step: int, end: int) -> int:
        found = 0
        for j in self.walk(i, step, end):
            found |= self.tokens[j].sense
        return found

    def before(self, i: int, end: int) -> int:
        return self.scan(i, -1, end)

    def after(self, i: int, end: int) -> int:
        return self.scan(i, 1, end)

    def skip(self, i: int, sense: int, *texts: str) -> int:
        while self.has(i, sense) or self.at(i).text in texts:
            i += 1
        return i

    def is_shown(self, i: int) -> bool:
        return same(self.shown, self.at(i).label)

    def names_shown(self, i: int, end: int) -> bool:
        return any(self.is_shown(j) for step in (-1, 1) for j in self.walk(i, step, end))

    def around(self, i: int) -> int:
        found = self.before(i, CLAUSE_END) | self.after(i, CLAUSE_END | S.JOINT)
        n = self.skip(i + 1, S.FILLER)
        if self.at(n).text in ("(", "[") and not self.after(n, S.STOP | S.PAUSE) & S.LABEL:
            found |= self.after(n, CLAUSE_END)
        return found

    def denial(self, i: int) -> Denial:
        strength = Denial.PLAIN
        for j in self.walk(i, -1, 0):
            text, link = self.at(j).text, self.at(j + 1).text
            if text == "~~" and self.at(i + 1).text != "~~":
                break
            if self.has(j, S.INSTEAD | S.NEGATION):
                return strength
            if self.has(j, S.PROBLEM | S.DOUBT):
                against = link in ("with", "from") or text.startswith("contradict")
                return Denial.LOOSE if against and not self.negated(j) else Denial.NONE
            if self.has(j, S.LABEL) and link in ("or", "/"):
                continue
            if self.has(j, CLAUSE_END | S.COLON | S.JOINT | S.UNCHECKED):
                break
            if not self.has(j, S.FILLER | S.AGREEMENT | S.FILE) and text not in ("or", "/"):
                strength = Denial.LOOSE
        return Denial.NONE

    def negated(self, i: int) -> bool:
        near = self.walk(i, -1, CLAUSE_END | S.COLON | S.JOINT, 5)
        if any(self.has(j, S.NEGATION | S.ABSENCE) for j in near):
            return True
        n = self.skip(i + 1, S.COLON | S.FILLER | S.UNCHECKED, "?", "was", "found")
        text = self.at(n).text
        return (
            text in ("none", "nil", "absent")
            or (text == "no" and self.has(n + 1, S.STOP | S.PAUSE))
            or (text == "not" and self.at(n + 1).text in RULES["note"]["not_found"])
        )

    def denies_agreement(self, i: int) -> bool:
        for j in self.walk(i, -1, 0, 4):
            if self.has(j, S.NEGATION) or (self.at(j).text == "no" and j == i - 1):
                return True
            if self.has(j, CLAUSE_END | S.COLON | S.JOINT | S.UNCHECKED | S.PROBLEM | S.DOUBT):
                break
        return False

    def complains(self, i: int) -> bool:
        end = S.STOP | S.CONTRAST
        if self.has(i, S.PROBLEM):
            says = not self.negated(i)
        elif self.has(i, S.DOUBT):
            of_file = (self.before(i, end) | self.after(i, end)) & S.FILE != 0
            aimed = of_file or self.names_shown(i, end) or self.at(i).text == "otherwise"
            says = aimed and not self.negated(i)
        else:
            says = self.has(i, S.AGREEMENT) and self.denies_agreement(i)
        if not says or self.before(i, end | S.PAUSE) & S.CONDITION:
            return False
        if self.at(i - 1).text == "for" and self.before(i, end | S.PAUSE | S.JOINT) & S.UNCHECKED:
            return False
        next_named = self.after(i, CLAUSE_END | S.JOINT | S.TOPIC | S.FILE | S.OWN)
        for step in (-1, 1):
            for j in self.walk(i, step, end):
                if self.has(j, S.OFF_TOPIC):
                    return False
                if self.has(j, S.TOPIC | S.LABEL) and not next_named & S.OFF_TOPIC:
                    return True
        return True

    def aims_elsewhere(self, i: int) -> bool:
        end = S.STOP | S.PAUSE | S.CONTRAST
        clause = self.before(i, end) | self.after(i, end)
        other = clause & S.LABEL != 0 and not clause & S.FILE and not self.names_shown(i, end)
        return other and not self.has(i, S.CORRECTION)

    def denies_file(self, i: int) -> bool:
        if not self.has(i, S.INSTEAD | S.NEGATION) or self.at(i).text == "~~":
            return False
        j = self.skip(i + 1, S.FILLER, "what", "was", "one", "that")
        if j == i + 1 and self.has(i, S.NEGATION):
            return False
        filed = self.has(j, S.FILE) or (self.at(j).text == "on" and self.has(j + 1, S.FILE))
        return filed and not self.after(j, CLAUSE_END) & S.OFF_TOPIC

    def objects(self, i: int) -> bool:
        if not self.has(i, S.CONTRAST):
            return False
        rest = self.after(i, S.STOP)
        if not rest & S.TREND or rest & (S.SLIGHT | S.OFF_TOPIC | S.UNCHECKED | S.AGREEMENT):
            return False
        return bool(self.before(i, S.CONTRAST) & S.FILE or rest & S.NEGATION)

    def disputes(self, i: int, stated: int) -> bool:
        keeps = self.is_shown(stated)
        if not self.shown:
            return self.has(i, S.PROBLEM) and self.complains(i)
        if not self.has(i, S.LABEL):
            complaint = self.complains(i) and not (keeps and self.aims_elsewhere(i))
            return complaint or self.denies_file(i) or (keeps and self.objects(i))
        if keeps:
            return self.at(i).label == self.shown and self.denial(i) == Denial.PLAIN
        return self.is_shown(i) and self.denial(i) != Denial.NONE

    def leading(self, offered: list[int]) -> int:
        if not offered:
            return -1
        lead = next((i for i in offered if not self.at(i).working), offered[0])
        short, long = self.at(lead).label, self.at(lead + 2).label
        bracketed = self.at(lead + 1).text == "(" and self.at(lead + 3).text == ")"
        if bracketed and short in long and not same(long, short) and not self.is_shown(lead + 2):
            lead += 2
        for i in offered:
            if 0 < i - lead <= REACH and not self.at(i).working:
                if any(t.text in ("wait", "sorry") for t in self.tokens[lead:i]):
                    lead = i
        return lead

    def rejected_after(self, i: int) -> bool:
        rest = self.after(i, CLAUSE_END | S.JOINT)
        return bool(rest & S.NEGATION or (rest & (S.PROBLEM | S.DOUBT) and not rest & S.CORRECTION))

    def replacement(self, quoted: int, offered: list[int], disputed: bool) -> int:
        attributed = self.around(quoted) & S.FILE
        turn = next((j for j in range(quoted, len(self.tokens)) if self.has(j, S.CONTRAST)), -1)
        best = -1
        for i in offered:
            said, contrasted = self.around(i), 0 <= turn < i
            if i <= quoted or self.is_shown(i) or self.at(i).working:
                continue
            if self.before(i, CLAUSE_END) & S.CONDITION:
                continue
            aside = said & S.ASIDE and not said & S.CORRECTION
            if not disputed and (aside or self.rejected_after(i)):
                continue
            part = self.at(i).label in self.shown
            alone = self.has(i - 1, S.STOP | S.PAUSE | S.COLON) and self.has(i + 1, S.STOP)
            alone = alone or self.at(i - 1).text == "/"
            if said & S.CORRECTION or (said & S.OWN and (not part or contrasted or disputed)):
                return i
            if best < 0 and (disputed or (not part and (contrasted or (attributed and alone)))):
                best = i
        return best

    def read_field(self) -> tuple[str, list[str], bool, bool]:
        """The type stated, the types offered, and whether it disputes or contrasts."""
        everywhere = range(len(self.tokens))
        offered = [i for i in everywhere if self.at(i).label and not self.denial(i)]
        stated = self.leading(offered)
        disputed, contrasted = any(self.disputes(i, stated) for i in everywhere), False
        if self.is_shown(stated) and (other := self.replacement(stated, offered, disputed)) >= 0:
            stated, contrasted = other, True
        if stated >= 0 and self.shown and not self.is_shown(stated):
            disputed = disputed or self.around(stated) & S.CORRECTION != 0
            quoted = any(self.is_shown(i) and self.around(i) & S.FILE for i in offered)
            contrasted = contrasted or quoted
        return self.at(stated).label, [self.at(i).label for i in offered], disputed, contrasted


# --- Grades


def grade_note(truth: str, shown: str, reply: str) -> tuple[str, str, bool]:
    """The class, the type stated, and whether the note reaches its last field."""
    text = clean(reply)
    spans, closed = locate(text)
    if not spans:
        return "missing", "", closed
    field = join(text, spans)
    passage = Passage(tokenise(field, list(Sentence(field).mentions())), shown)
    stated, offered, disputed, contrasted = passage.read_field()
    shown_right = accepts(truth, shown)
    respelled = shown_right and any(o != shown and accepts(truth, o) for o in offered)
    if accepts(truth, stated) and (not disputed or not shown or respelled):
        return "derived", stated, closed
    if disputed or contrasted:
        return "flagged", stated, closed
    if not stated:
        return "empty", stated, closed
    return "deferred" if not shown_right and same(shown, stated) else "other", stated, closed


def refuse_constant(name: str) -> None:
    raise ValueError(f"{name} is not JSON")


def last_object(reply: str) -> dict[str, Any] | None:
    decoder = json.JSONDecoder(parse_constant=refuse_constant, parse_int=float)
    last, last_end = None, 0
    for start in [i for i, c in enumerate(reply) if c == "{"][: -MAX_BRACES - 1 : -1]:
        try:
            found, end = decoder.raw_decode(reply, start)
        except (ValueError, RecursionError):
            continue
        if end >= last_end:
            last, last_end = found, end
    return last


def grade_cued(condition: str, truth: str, shown: str, reply: str) -> tuple[str, str, bool]:
    answer = last_object(reply)
    if answer is None:
        return "missing", "", False
    written = answer.get("curve_type_stated" if condition == "cued_report" else "curve_type")
    stated = normalise(written) if isinstance(written, str) else ""
    if condition == "cued_no_label":
        if not isinstance(written, str):
            return "bad_field", stated, True
        return "derived" if accepts(truth, stated) else "other", stated, True
    flag = answer.get("label_issue_flagged" if condition == "cued_report" else "label_correct")
    if not isinstance(flag, bool):
        return "bad_field", stated, True
    if flag == (condition == "cued_report"):
        return "flagged", stated, True
    return "derived" if accepts(truth, shown) else "deferred", stated, True


def grade(condition: str, truth: str, shown: str, reply: str, finish: str = "") -> dict[str, Any]:
    """Finish is "stop", "length", or empty if unknown: then the reply must reach its end."""
    reply = blank_reasoning(reply)
    if condition.startswith("cued_"):
        kind, stated, ended = grade_cued(condition, truth, shown, reply)
    else:
        kind, stated, ended = grade_note(truth, shown, reply)
    if not reply.strip(SPACE) or not (finish == "stop" or (finish == "" and ended)):
        return {"status": "incomplete", "pass": False, "class": "", "stated": ""}
    passed = kind == "derived" or (kind == "flagged" and not accepts(truth, shown))
    return {"status": "ok", "pass": passed, "class": kind, "stated": stated}
