"""How phrases combine in English and in Chinese.

A rule names what it makes, its parts, how their meanings combine, and a cost. Parts in capitals
are phrases, whose meanings are passed on in order; the rest are tags of the vocabulary. `a|b` is
either, and `a?` may be absent. The cheapest reading of the whole question wins.

    NAME   named parties               N     a noun with its adjectives
    OWNER  "Acme's suppliers"          NP    a noun phrase; XP may end in a relative clause
    MOD    "Russian", "sanctioned"     ATTR  "not in Russia"
    VP     a verb with its object      HAS   "has sanctioned owners"
    PRED   said of some parties        GAP   a clause with no object: "Acme buys from"
    REL    a relative clause           S     a clause; Q is the whole question
"""

from collections.abc import Callable
from typing import NamedTuple

from fintrace.investigate.rules import clauses as c
from fintrace.investigate.rules import meaning as m
from fintrace.investigate.rules.meaning import Group, bind, describe, merge, negate, same


class Rule(NamedTuple):
    makes: str
    parts: str
    action: Callable[..., Group | None]
    cost: float = 0


SHARED = [
    Rule("NAME", "PARTY", same),
    Rule("NAME", "NAME comma? and|as_well PARTY", m.all_names),
    Rule("NAME", "NAME comma? or|slash PARTY", m.any_name),
    Rule("NAME", "NAME comma PARTY", m.all_names, 1.5),
    Rule("MOD", "non MOD", negate),
    Rule("MOD", "MOD or MOD", m.either),
    Rule("N", "non N", c.other_than, 0.1),
    Rule("N", "MOD and? N", c.adjective),
    Rule("N", "N N", m.compound),
    Rule("N", "wh N", c.asked),
    Rule("N", "N and|or|slash|comma N", m.either, 0.5),
    Rule("N", "N as_well N", merge, 0.5),
    Rule("OWNER", "NAME", same),
    Rule("OWNER", "OWNER N", c.beside, 1),
    Rule("OWNER", "OWNER|N|WH poss N", c.whose),
    Rule("OWNER", "THEIR N", c.whose),
    Rule("NP", "OWNER|N|WH|THEY", same),
    Rule("NP", "MOD poss? OWNER", c.adjective, 2),
    Rule("NP", "wh OWNER", c.asked, 1),
    Rule("NP", "NP comma? and|or NP", m.either, 1),
    Rule("NP", "NP as_well NP", describe, 1),
    Rule("NP", "NP comma? and? neg of|to NAME", m.but_not),
    Rule("XP", "NP", same),
    Rule("XP", "XP comma? EXCEPT", describe, 1),
    Rule("VERB", "VERB and|or|slash VERB", m.either),
    Rule("ATTR", "PLACE|MOD", same),
    Rule("ATTR", "ATTR or ATTR", m.either, 0.5),
    Rule("ATTR", "ATTR and|as_well|comma? ATTR", merge, 1),
    Rule("PLACE", "at|by MOD", same),
    Rule("PLACE", "neg be? at|by? MOD", negate),
    Rule("EXCEPT", "except XP|ATTR except_behind?", negate),
    Rule("EXCEPT", "NP|ATTR poss? except_behind", negate, 0.5),
    Rule("VP", "VP comma? and? neg to|by? NAME", m.but_not),
    Rule("HAS", "have|with XP", m.holding),
    Rule("HAS", "have|with? lacks XP", c.lacking),
    Rule("PRED", "VP|HAS", same),
    Rule("PRED", "be VP|ATTR|XP|HAS", same),
    Rule("PRED", "ATTR", same, 1),
    Rule("PRED", "be? neg be? VP|HAS", negate),
    Rule("PRED", "be? neg to|among? XP", c.not_among, 0.5),
    Rule("PRED", "PRED comma? or PRED", m.either, 1),
    Rule("PRED", "PRED comma? and|as_well? PRED", merge, 1),
    Rule("S", "XP", same),
    Rule("S", "XP PRED", c.says),
    Rule("S", "XP GAP", describe),
    Rule("S", "PRED", c.of_anyone, 2.5),
    Rule("S", "be? NAME have|be|between? N|VERB", m.each_other, -0.5),
    Rule("S", "EXCEPT", same, 1),
    Rule("S", "EXCEPT comma|pause? S", c.within, 0.5),
    Rule("Q", "S", same),
    Rule("Q", "Q comma|pause|stop and? S", c.go_on, 2),
    Rule("Q", "Q and S", c.go_on, 2),
]

ENGLISH = [
    *SHARED,
    Rule("PLACE", "with MOD", same),
    Rule("N", "MOD comma N", c.adjective, 0.5),
    Rule("N", "N PLACE", c.narrow_noun),
    Rule("N", "N PLACE", c.placed, 0.1),
    Rule("N", "N between NAME", c.between),
    Rule("NP", "N REL", c.narrow_noun),
    Rule("NP", "N of|to|with|between NP", m.belongs),
    Rule("NP", "N of|to|with XP", m.belongs, 1),
    Rule("NP", "WH of|to|among XP", m.part_of),
    Rule("NP", "N among XP", m.part_of),
    Rule("NP", "N in NP", c.same_role, -0.5),
    Rule("NP", "N by NP", c.shared_by, 1),
    Rule("NP", "NP ATTR", describe, 1.2),
    Rule("XP", "NP comma? REL", describe, 1),
    Rule("XP", "XP comma? REL|ATTR", describe, 2),
    Rule("XP", "XP comma? and rel PRED", describe, 2),
    Rule("VP", "VERB to|with|of? XP", bind),
    Rule("VP", "VERB by XP", c.done_by),
    Rule("VP", "VERB to MOD", bind, 0.5),
    Rule("VP", "VERB by MOD", c.done_by, 0.5),
    Rule("PRED", "be? to|among XP", c.inside, 0.5),
    Rule("PRED", "have be? VP|ATTR", same),
    Rule("GAP", "NP be|have? VERB to|with|of?", c.done_to),
    Rule("GAP", "NP be? VERB by", c.whose),
    Rule("GAP", "NP be? N of|to", c.done_to, 0.5),
    Rule("REL", "rel|wh PRED", same),
    Rule("REL", "to|with? rel|wh? GAP", c.relative, 0.1),
    Rule("REL", "VP|HAS", same, 0.1),
    Rule("REL", "whose N have? PRED|XP", c.holding_such),
    Rule("S", "be|have XP PRED|XP", c.says),
    Rule("S", "to|with? XP be|have? GAP", describe),
    Rule("S", "by XP be NP be? VERB", c.by_whom),
    Rule("S", "NAME GAP", c.says, 1),
    Rule("S", "N rel? NP have", bind),
    Rule("S", "N rel|be? NAME", bind, 2),
    Rule("S", "NAME be? VERB to|with?", c.says, 2),
    Rule("S", "NAME to|with|be? NP", c.restated, 3),
    Rule("S", "among|of|to XP comma|pause S", c.within, 0.5),
    Rule("S", "among|of|to XP S", c.which_within, 0.5),
]

CHINESE = [
    *SHARED,
    Rule("N", "ATTR|EXCEPT poss N", c.adjective),
    Rule("N", "VERB poss N", c.doer, 2),
    Rule("N", "REL N", c.such_role, 0.5),
    Rule("OWNER", "NAME under have|poss? N", c.under),
    Rule("NP", "NP poss N", c.whose, 0.1),
    Rule("NP", "NP N", c.beside, 1.5),
    Rule("NP", "NP poss VERB N", c.whose_doer, 1),
    Rule("NP", "NP among poss N", c.part_within),
    Rule("NP", "NP poss? N", c.part_within, 1.7),
    Rule("NP", "NP under", c.subsidiaries, 3.2),
    Rule("NP", "REL NP", c.adjective, 0.5),
    Rule("NP", "REL", same, 1.5),
    Rule("REL", "VP|GAP|HAS poss", same),
    Rule("REL", "neg VP poss", negate),
    Rule("REL", "PRED poss", same, 0.5),
    Rule("VP", "VERB to? XP", bind),
    Rule("VP", "to|and|as_well XP have? VERB", c.whose),
    Rule("VP", "to MOD VERB", c.whose, 0.5),
    Rule("VP", "seek XP|MOD have? VERB", c.received_from, -0.1),
    Rule("VP", "by XP VERB", c.done_to),
    Rule("VP", "to|and|as_well XP be|have|serves N", c.whose, 0.5),
    Rule("GAP", "XP VERB to?", c.done_to),
    Rule("GAP", "XP to VERB", c.done_to),
    Rule("GAP", "NP serves N", c.done_to, 1),
    Rule("HAS", "its? N among? be|have? ATTR", c.holding_such, 0.5),
    Rule("HAS", "its? N among? have|be N", c.holding_such, 0.5),
    Rule("HAS", "lacks N? VERB", c.done_by_nobody, 0.5),
    Rule("PRED", "have|be XP", c.existing),
    Rule("PRED", "N", c.existing, 2),
    Rule("PRED", "have|be? ATTR poss", same),
    Rule("PRED", "to|be XP among", c.inside),
    Rule("S", "NP have N PRED?", c.which_of_its, -0.5),
    Rule("S", "NP PLACE have N", c.which_there),
    Rule("S", "at? XP among comma? have|be? S", c.within, 0.2),
    Rule("S", "XP have? WH|N PRED", c.which_of_them, 1),
    Rule("S", "have|be XP PRED", describe, 0.5),
    Rule("S", "ATTR have S", c.within, 0.5),
    Rule("S", "NAME to|be? NP among?", c.claimed, 1),
    Rule("S", "XP EXCEPT comma? VP", c.besides, -1),
    Rule("S", "NAME VERB", c.says, 2),
    Rule("HAS", "wh poss N be|have? ATTR", c.holding_such),
]
