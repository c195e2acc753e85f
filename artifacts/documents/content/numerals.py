"""Numbers as documents spell them. Contracts cite their clauses by number, so list numbers are text too."""

_ROMAN = "m 1000,cm 900,d 500,cd 400,c 100,xc 90,l 50,xl 40,x 10,ix 9,v 5,iv 4,i 1"
_CYCLES = {
    "ideographTraditional": "甲乙丙丁戊己庚辛壬癸",
    "ideographZodiac": "子丑寅卯辰巳午未申酉戌亥",
    "aiueo": "ｱｲｳｴｵｶｷｸｹｺｻｼｽｾｿﾀﾁﾂﾃﾄﾅﾆﾇﾈﾉﾊﾋﾌﾍﾎﾏﾐﾑﾒﾓﾔﾕﾖﾗﾘﾙﾚﾛﾜｦﾝ",
    "aiueoFullWidth": "アイウエオカキクケコサシスセソタチツテトナニヌネノハヒフヘホマミムメモヤユヨラリルレロワヲン",
    "irohaFullWidth": (
        "イロハニホヘトチリヌルヲワカヨタレソツネナラムウヰノオクヤマケフコエテアサキユメミシヱヒモセスン"
    ),
    "decimalEnclosedCircle": "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳",
    "decimalEnclosedCircleChinese": "①②③④⑤⑥⑦⑧⑨⑩",
}
_DIGITS = "〇一二三四五六七八九"
_LEGAL = {
    "ideographLegalTraditional": "零壹貳參肆伍陸柒捌玖拾",
    "chineseLegalSimplified": "零壹贰叁肆伍陆柒捌玖拾",
}
_SUPERSCRIPTS = str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")

_PLAIN = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻", "0123456789+-")


def raised(text: str, *, after: str) -> str:
    """Superscript `text`. Written plainly after a digit, it would make 10³ read as 103."""
    return text.translate(_SUPERSCRIPTS) if after[-1:].isdigit() or after.endswith("⁻") else text


def lowered(text: str) -> str | None:
    """What to store in a superscript so that it shows as `text`. None if `text` is no superscript."""
    plain = text.translate(_PLAIN)
    return plain if plain != text and not any(map(str.isdecimal, text)) else None


def numeral(number: int, style: str) -> str:
    """`number` in one of WordprocessingML's number formats. In any other, as plain digits."""
    if style == "none":
        return ""
    if not 0 < number < 4000:
        return str(number)
    if style in ("lowerLetter", "upperLetter"):
        laps, letter = divmod(number - 1, 26)
        return chr(ord("a" if style == "lowerLetter" else "A") + letter) * (laps + 1)
    if style in ("lowerRoman", "upperRoman"):
        return _roman(number) if style == "lowerRoman" else _roman(number).upper()
    if number <= len(_CYCLES.get(style, "")):
        return _CYCLES[style][number - 1]
    if number < 100 and (style in _LEGAL or "Counting" in style):
        digits = _LEGAL.get(style, _DIGITS + "十")
        tens, ones = divmod(number, 10)
        return (
            (digits[tens] if tens > 1 else "") + (digits[10] if tens else "") + (digits[ones] if ones else "")
        )
    if "Digital" in style:
        return "".join(_DIGITS[int(digit)] for digit in str(number))
    if style.startswith("decimalFullWidth"):
        return "".join(chr(ord("０") + int(digit)) for digit in str(number))
    return f"{number:02}" if style == "decimalZero" else str(number)


def _roman(number: int) -> str:
    text = ""
    for letters, value in map(str.split, _ROMAN.split(",")):
        count, number = divmod(number, int(value))
        text += letters * count
    return text
