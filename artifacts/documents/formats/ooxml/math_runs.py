"""Cuts a formula into runs that LibreOffice draws as Office does.

LibreOffice reads the text of an equation as its own formula language. There `|` means "or", the letters i and n
are a keyword, and a sign that lacks an operand is an error. None of what prevents that shows in Office.
"""

import re
from collections.abc import Iterator
from itertools import groupby

from artifacts.documents.content.tex.formula import TEXT, Layout, Row, Run
from artifacts.documents.content.tex.grouping import OPERATOR_SIGNS, RELATION_SIGNS

BLANK = Run("\u200b", TEXT)

_BINARY = RELATION_SIGNS | OPERATOR_SIGNS | {"/", "¬"}
_UNARY = frozenset("+−±∓¬")
_PLAIN = re.compile(r"[\d.,]+")
_KEYWORDS = """abs acute aleph alignb alignc alignl alignm alignr alignt and approx aqua arccos arccot arcosh arcoth
    arcsin arctan arsinh artanh backepsilon bar binom black blue bold boper breve cdot check circ circle color coprod
    coral cos cosh cot coth crimson csub csup cyan dddot ddot def div divides dlarrow dlrarrow dot dotsaxis dotsdiag
    dotsdown dotslow dotsup dotsvert downarrow drarrow emptyset equiv evaluate exists exp fact fixed font forall
    fourier frac from fuchsia func ge geslant gg grave gray green gt harpoon hat hbar hex iiint iint im in indigo
    infinity infty int intd intersection it ital italic lambdabar langle laplace lbrace lceil ldbracket ldline le left
    leftarrow leslant lfloor lim lime liminf limsup lint ll lline llint lllint ln log lsub lsup lt magenta maroon
    matrix midnight minusplus mline nabla navy nbold ndivides neg neq newline ni nitalic none nospace notexists notin
    nprec nroot nsubset nsubseteq nsucc nsupset nsupseteq odivide odot olive ominus oper oplus or orange ortho otimes
    over overbrace overline overstrike owns parallel partial phantom plusminus prec preccurlyeq precsim prod prop
    purple rangle rbrace rceil rdbracket rdline re red rfloor rgb rgba right rightarrow rline rsub rsup sans serif
    setc setminus setn setq setquotient setr setz silver sim simeq sin sinh size slash sqrt stack sub subset subseteq
    succ succcurlyeq succsim sum sup supset supseteq tan tanh teal tilde times to toward transl transr underbrace
    underline union uoper uparrow vec violet white widebslash widehat wideslash widetilde widevec wp yellow"""
_RESERVED = frozenset(_KEYWORDS.split())


def is_literal(run: Run) -> bool:
    """Whether it has to be marked as meaning only itself."""
    return (
        bool(run.style)
        and run.text not in _BINARY
        and not _PLAIN.fullmatch(run.text)
        and run.style[-1] != "i"
    )


def in_runs(row: Row) -> Iterator[Run | Layout]:
    match row:
        case [Run(text)] if text in _BINARY:
            yield Run(text, TEXT)
            return
    lacks_operand = True
    for _, group in groupby(row, _kind):
        nodes = list(group)
        if isinstance(first := nodes[0], Layout):
            yield from nodes
        elif not (text := "".join(node.text for node in nodes if isinstance(node, Run))):
            continue
        elif _kind(first) == "sign":
            for sign in text:
                yield from [BLANK] * (lacks_operand and sign not in _UNARY)
                yield Run(sign, first.style)
                lacks_operand = True
            continue
        elif first.is_words or text.isspace() or not first.text.isalnum():
            style = TEXT if text.isspace() and not first.is_words else first.style
            text = re.sub(r'(?<!\S)"(?=\S)', "“", text).replace('"', "”")
            # It would print a backslash before a brace that is marked in any way.
            yield from (Run(each, "" if each in "{}" else style) for each in re.split("([{}])", text) if each)
        else:
            is_reserved = text.lower() in _RESERVED and not is_literal(Run(text, first.style))
            yield from (Run(each, first.style) for each in (text if is_reserved else [text]))
        lacks_operand = False
    if lacks_operand and row:
        yield BLANK


def _kind(node: Run | Layout) -> object:
    if isinstance(node, Layout):
        return None
    if node.is_words:
        return node.style
    return (
        "sign"
        if node.text in _BINARY
        else (node.style, node.text.isalpha(), bool(_PLAIN.fullmatch(node.text)), node.text.isspace())
    )
