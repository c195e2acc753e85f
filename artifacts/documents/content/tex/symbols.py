"""What TeX's commands stand for."""

from artifacts.documents.content.tex.formula import TEXT


def _table(pairs: str) -> dict[str, str]:
    words = pairs.split()
    return dict(zip(words[::2], words[1::2], strict=True))


LETTERS = _table(
    """alpha α beta β gamma γ delta δ epsilon ϵ varepsilon ε zeta ζ eta η theta θ vartheta ϑ iota ι kappa κ
    lambda λ mu μ nu ν xi ξ omicron ο pi π varpi ϖ rho ρ varrho ϱ sigma σ varsigma ς tau τ upsilon υ phi ϕ
    varphi φ chi χ psi ψ omega ω ell ℓ hbar ℏ imath ı jmath ȷ partial ∂"""
)
RELATIONS = _table(
    """le ≤ leq ≤ leqslant ⩽ leqq ≦ ge ≥ geq ≥ geqslant ⩾ geqq ≧ ne ≠ neq ≠ lt < gt > ll ≪ gg ≫ approx ≈ sim ∼
    simeq ≃ cong ≅ equiv ≡ propto ∝ doteq ≐ fallingdotseq ≒ triangleq ≜ coloneqq ≔ lesssim ≲ gtrsim ≳ asymp ≍
    prec ≺ succ ≻ preceq ⪯ succeq ⪰ nleq ≰ ngeq ≱ in ∈ notin ∉ ni ∋ subset ⊂ supset ⊃ subseteq ⊆ supseteq ⊇
    subsetneq ⊊ nsubseteq ⊈ mid ∣ nmid ∤ parallel ∥ perp ⊥ vdash ⊢ models ⊨ to → rightarrow → gets ← leftarrow ←
    leftrightarrow ↔ Rightarrow ⇒ Leftarrow ⇐ Leftrightarrow ⇔ implies ⟹ impliedby ⟸ iff ⟺ mapsto ↦
    longrightarrow ⟶ longleftarrow ⟵ longleftrightarrow ⟷ Longrightarrow ⟹ Longleftarrow ⟸ longmapsto ⟼
    Longleftrightarrow ⟺ rightleftharpoons ⇌ hookrightarrow ↪"""
)
OPERATORS = _table(
    """times × div ÷ cdot ⋅ pm ± mp ∓ ast ∗ star ⋆ circ ∘ bullet ∙ oplus ⊕ ominus ⊖ otimes ⊗ odot ⊙ cup ∪ cap ∩
    setminus ∖ land ∧ wedge ∧ lor ∨ vee ∨"""
)
FENCES = _table(
    """{ { } } lbrace { rbrace } lbrack [ rbrack ] langle ⟨ rangle ⟩ lfloor ⌊ rfloor ⌋ lceil ⌈ rceil ⌉ vert |
    lvert | rvert | | ‖ Vert ‖ lVert ‖ rVert ‖"""
)
SPACES = {",": "\u2009", ":": "\u2005", ">": "\u2005", ";": "\u2004", " ": " ", "\n": " ", "!": ""}
SPACES |= {
    "quad": "\u2003",
    "qquad": "\u2003\u2003",
    "enspace": "\u2002",
    "thinspace": "\u2009",
    "space": " ",
}
SIGNS = _table(
    """Gamma Γ Delta Δ Theta Θ Lambda Λ Xi Ξ Pi Π Sigma Σ Upsilon Υ Phi Φ Psi Ψ Omega Ω infty ∞ nabla ∇ forall ∀
    exists ∃ nexists ∄ neg ¬ lnot ¬ emptyset ∅ varnothing ∅ angle ∠ triangle △ square □ Box □ blacksquare ■
    degree ° textdegree ° prime ′ dagger † top ⊤ intercal ⊤ bot ⊥ aleph ℵ Re ℜ Im ℑ therefore ∴ because ∵ dots …
    ldots … dotsc … cdots ⋯ dotsb ⋯ vdots ⋮ ddots ⋱ uparrow ↑ downarrow ↓ nearrow ↗ searrow ↘ checkmark ✓ colon :
    % % $ $ & & # # _ _ yen ¥ textyen ¥ pounds £ euro € permil ‰ textperthousand ‰ S § backslash ∖"""
)

SUMS = _table("sum ∑ prod ∏ coprod ∐")
# LibreOffice cannot draw these as it draws a sum, so they are signs with limits.
LARGE = _table("bigcup ⋃ bigcap ⋂ bigvee ⋁ bigwedge ⋀ bigoplus ⨁ bigotimes ⨂")
SIGNS |= RELATIONS | OPERATORS | FENCES | SPACES | LARGE
INTEGRALS = _table("int ∫ iint ∬ iiint ∭ oint ∮")
# These take their subscript below them.
LIMITS = frozenset({"lim", "limsup", "liminf", "max", "min", "sup", "inf", "argmax", "argmin"})
FUNCTIONS = LIMITS | {
    *("sin", "cos", "tan", "cot", "sec", "csc", "arcsin", "arccos", "arctan", "sinh", "cosh", "tanh", "coth"),
    *("log", "ln", "lg", "exp", "det", "dim", "ker", "deg", "gcd", "arg", "hom", "Pr"),
}
ACCENTS = _table(
    """hat \u0302 widehat \u0302 tilde \u0303 widetilde \u0303 bar \u0305 vec \u20d7 overrightarrow \u20d7
    dot \u0307 ddot \u0308 check \u030c breve \u0306 acute \u0301 grave \u0300"""
)
STYLES = _table(
    """mathrm p mathbf b mathit i boldsymbol bi bm bi mathbb double-struck mathcal script mathscr script
    mathfrak fraktur mathsf sans-serif mathtt monospace"""
)
NUMBER_SETS = _table("C ℂ H ℍ N ℕ P ℙ Q ℚ R ℝ Z ℤ")
SWITCHES = _table("rm p bf b it i cal script")
WORDS = dict.fromkeys(("text", "textrm", "textnormal", "textsf", "texttt", "mbox"), TEXT)
WORDS |= {"textbf": f"{TEXT} b", "textit": f"{TEXT} i"}
# Office sizes and spaces a formula by itself.
IGNORED = frozenset(
    {"displaystyle", "textstyle", "scriptstyle", "nonumber", "notag", "limits", "nolimits", "hline"}
    | {"mathop", "mathbin", "mathrel", "mathord", "small", "large", "Large", "normalsize"}
)
SIZES = frozenset(size + side for size in ("big", "Big", "bigg", "Bigg") for side in ("", "l", "r", "m"))
# The fences of each, and how its columns are aligned.
MATRICES = {
    "matrix": ("", "", "c"),
    "smallmatrix": ("", "", "c"),
    "array": ("", "", "c"),
    "pmatrix": ("(", ")", "c"),
    "bmatrix": ("[", "]", "c"),
    "Bmatrix": ("{", "}", "c"),
    "vmatrix": ("|", "|", "c"),
    "Vmatrix": ("‖", "‖", "c"),
    "cases": ("{", "", "l"),
    "dcases": ("{", "", "l"),
    "rcases": ("", "}", "l"),
}
LINES = frozenset({"aligned", "align", "split", "gather", "gathered", "equation", "multline", "eqnarray"})
